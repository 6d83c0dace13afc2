use super::Declarations;

fn read(files: &[(&str, &str)]) -> Declarations {
    assert!(files.iter().all(|it| Declarations::is_read(it.0)));
    Declarations::read(
        &files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect(),
    )
}

#[test]
fn test_dependencies_are_found_wherever_projects_declare_them() {
    for files in [
        &[("setup.py", "setup(tests_require=[\n  'mock>=1',  # 'not'\n  \"flake8\"])")][..],
        &[("setup.cfg", "[options]\ntests_require =\n    mock>=1\n")],
        &[
            (
                "tox.ini",
                "[testenv]\ndeps =\n  -r{toxinidir}/req/a.txt\n  py27: six\n[testenv:docs]\ndeps = x",
            ),
            ("req/a.txt", "mock>=1 # why"),
        ],
        &[
            ("requirements/dev.txt", "-r ../requirements-b.txt\r\n--index-url https://x\r\n"),
            ("requirements-b.txt", "mock>=1 \\\n --hash=x"),
        ],
        &[(
            "pyproject.toml",
            "[dependency-groups]\ndev = [{include-group = 'a'}]\na = ['mock>=1']\ndocs = ['x']",
        )],
        &[("pyproject.toml", "[tool.poetry.group.test.dependencies]\nmock = {version = '>=1'}")],
        &[("pyproject.toml", "[tool.hatch.envs.default]\ndependencies = ['mock>=1']")],
        &[("development.txt", "mock>=1")],
        &[("dev_requirements", "mock>=1")],
        &[("Pipfile", "[dev-packages]\nmock = '>=1'")],
    ] {
        assert_eq!(Vec::from_iter(read(files).for_tests), ["mock>=1"], "{files:?}");
    }
}

#[test]
fn poetrys_ranges_become_standard_ones() {
    let found = read(&[(
        "pyproject.toml",
        "[tool.poetry.dependencies]\npython = '>=3.9,<3.12'\na = '^1.2'\nb = '^0.3.1'\nc = '~2.1.4'\nd = '2'\ne = {git = 'x'}",
    )]);
    assert_eq!(found.minors(), 9..=11);
    assert_eq!(
        Vec::from_iter(found.for_running),
        ["a>=1.2,==1.*", "b>=0.3.1,==0.3.*", "c>=2.1.4,==2.1.*", "d==2"]
    );
}

#[test]
fn djangos_settings_are_those_for_tests() {
    let module =
        |files| read(files).variables.get("DJANGO_SETTINGS_MODULE").cloned().unwrap_or_default();
    let manage = ("manage.py", "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'site.settings')");
    let (with_flag, unnamed) = (
        [manage, ("tox.ini", "commands = django-admin test --settings=t.s")],
        [("tests/settings.py", "INSTALLED_APPS = []")],
    );
    assert_eq!(
        [&[manage][..], &with_flag, &unnamed].map(module),
        ["site.settings", "t.s", "tests.settings"]
    );
}

#[test]
fn a_message_about_another_programs_flag_names_no_settings() {
    assert!(read(&[("conftest.py", "warn('--ds and --other are missing')")]).variables.is_empty());
}

#[test]
fn a_folder_with_a_project_of_its_own_is_read() {
    let found = read(&[("api/setup.py", "setup(name='My_Api', install_requires=['flask'])")]);
    assert!(!found.is_package && found.for_running.is_empty());
    let sets = [found.others, found.subprojects, found.subproject_names];
    assert_eq!(sets.map(Vec::from_iter), [["flask"], ["api/"], ["my-api"]]);
}

#[test]
fn prose_and_conda_only_mention_packages() {
    let found = read(&[
        ("README.md", "Run `pip install -U a` and then --settings=site.settings\n- b"),
        ("Dockerfile", "RUN pip3 install c==1 \\\n  d && e"),
        ("ci/environment.yml", "dependencies:\n  - conda-forge::f=1.2\n  - pip:\n    - g>=2"),
    ]);
    assert!(found.others.is_empty() && found.variables.is_empty());
    assert_eq!(Vec::from_iter(found.mentioned), ["a", "c", "d", "f", "g", "pip"]);
}

#[test]
fn prose_in_a_workflow_names_no_package() {
    let steps = "# See that pip install works\n- name: Run pip install twice\n  \
                 run: echo 'Now pip install them' && pip install a";
    assert_eq!(Vec::from_iter(read(&[(".github/workflows/ci.yml", steps)]).others), ["a"]);
}

#[test]
fn a_script_a_table_of_words_or_prose_is_no_list() {
    for path in ["frequency.txt", "word_freqs.txt", "data/requests.txt"] {
        assert!(!Declarations::is_read(path), "{path}");
    }
    for file in [
        ("bin/update_requirements", "#!/bin/sh\nwhile true; do\nbreak\ndone"),
        (
            "requirements.txt",
            "Notes\n\nYou need a compiler,\nand a lot of\npatience\nto get it all.",
        ),
    ] {
        assert_eq!(read(&[file]), Declarations::default(), "{file:?}");
    }
    let list = "a\ngit+https://example.org/b\nvendor/c\nd-1-py3-none-any.whl\nlibs/e\n-e .";
    for name in ["test-reqs.txt", "test_requirments.txt"] {
        assert_eq!(Vec::from_iter(read(&[(name, list)]).for_tests), ["a"]);
    }
}

#[test]
fn lists_and_groups_that_include_themselves_are_read_once() {
    let list = "-r requirements-test.txt\n".repeat(5000) + "a";
    let group =
        format!("[dependency-groups]\ndev = [{}'b']", "{include-group = 'dev'},".repeat(5000));
    let found = read(&[("requirements-test.txt", &list), ("pyproject.toml", &group)]);
    assert_eq!(Vec::from_iter(found.for_tests), ["a", "b"]);
}

#[test]
fn extras_are_known_without_building_the_package() {
    for file in [
        ("api/setup.cfg", "[options.extras_require]\nweb =\n    a[b]>=1\n    c\n"),
        ("api/setup.py", "setup(extras_require={'web': ['a[b]>=1',  # 'd'\n], \"x\": ['c']})"),
    ] {
        assert_eq!(Vec::from_iter(read(&[file]).others), ["a[b]>=1", "c"], "{file:?}");
    }
}

#[test]
fn a_new_version_of_the_project_declares_the_same() {
    let [old, new] = ["1", "2"]
        .map(|it| read(&[("setup.py", &format!("setup(\n version='{it}',\n name='a')"))]));
    assert_eq!(old, new);
}
