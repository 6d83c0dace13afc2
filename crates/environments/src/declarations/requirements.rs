//! Single requirements, and what the name of a list of them says.

use std::sync::LazyLock;

use regex::Regex;

/// What a list of requirements is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Running,
    Tests,
    Other,
}

impl Purpose {
    /// Judges by the words in the name of an extra, a group or a file.
    pub(crate) fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let words = Vec::from_iter(name.split(|it: char| !it.is_ascii_alphabetic()));
        let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
        let plain = [
            "",
            "requirements",
            "requires",
            "install",
            "txt",
            "in",
            "pip",
            "base",
            "common",
            "main",
            "prod",
            "production",
        ];
        match () {
            () if has(&["doc", "docs", "lint", "min", "minimal", "lowest", "typing"]) => {
                Self::Other
            }
            () if has(&[
                "test",
                "tests",
                "testing",
                "pytest",
                "unittest",
                "dev",
                "devel",
                "develop",
                "development",
                "ci",
            ]) =>
            {
                Self::Tests
            }
            () if words.iter().all(|word| plain.contains(word)) => Self::Running,
            () => Self::Other,
        }
    }
}

/// Whether a path speaks of requirements, which `requests.txt` and `frequency.txt` do not.
pub(super) fn is_named_as_list(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut words = path.split(|it: char| !it.is_ascii_alphabetic());
    let is_short = |word: &str| word.ends_with("req") && !word.ends_with("freq");
    words.any(|it| it.contains("requir") || is_short(it.trim_end_matches('s')))
}

/// Whether a text is for pip. In a script or in prose, a word on a line of its own is anyone's package.
pub(super) fn reads_as_list(text: &str) -> bool {
    let lines = text.lines().map(str::trim);
    let is_place = |word: &str| word.contains(['/', '@']) || word.ends_with(".whl");
    let is_plain = |line: &&str| {
        let first = line.split_whitespace().next();
        first.is_some_and(|it| !it.starts_with(['#', '-', '.']) && !is_place(it))
    };
    let (known, others): (Vec<_>, Vec<_>) =
        lines.filter(is_plain).partition(|it| requirement_in(it).is_some());
    !text.starts_with("#!") && others.len() <= known.len().div_ceil(4)
}

/// The normalised name at the start of a requirement.
pub(crate) fn name_of(requirement: &str) -> String {
    let end = requirement.find(|it: char| !it.is_ascii_alphanumeric() && !"-_.".contains(it));
    requirement[..end.unwrap_or(requirement.len())].to_lowercase().replace(['_', '.'], "-")
}

/// Well-known modules whose packages have other names. They only help to find one that is declared.
#[rustfmt::skip]
const OTHER_NAMES: [(&str, &str); 7] = [
    ("bio", "biopython"), ("bs4", "beautifulsoup4"), ("cv2", "opencv-python"), ("git", "gitpython"),
    ("pil", "pillow"), ("skimage", "scikit-image"), ("sklearn", "scikit-learn"),
];

/// Whether a requirement has the name of a module, as `PyYAML` has that of `yaml`.
pub(crate) fn is_named_for(module: &str, requirement: &str) -> bool {
    let [module, name] = [module, requirement].map(name_of);
    ["", "py", "python-"].iter().any(|start| name.strip_prefix(start) == Some(&module))
        || OTHER_NAMES.contains(&(&module, &name))
}

/// Whether a requirement has the name of a module, also without its hyphens or as one of its words.
pub(crate) fn is_like(module: &str, requirement: &str) -> bool {
    is_named_for(module, requirement)
        || is_named_for(module, &name_of(requirement).replace('-', ""))
        || name_of(requirement).split('-').any(|word| is_named_for(module, word))
}

/// Whether it lints, documents or publishes, or changes how pytest runs. Tests seldom import these,
/// and they are slow to install and often in conflict.
pub(crate) fn is_tool(requirement: &str) -> bool {
    static TOOLS: LazyLock<Regex> = LazyLock::new(|| {
        let words = "autopep8|bandit|black|build|bump2version|bumpversion|check-manifest|codecov|codespell|commitizen|\
            cov|coverage|coveralls|doc8|flake8|furo|ipdb|ipykernel|ipython|isort|jupyter|jupyterlab|mkdocs|mkdocstrings|\
            mypy|myst|nbsphinx|notebook|nox|pdoc|pep8|pip|pre-commit|pycodestyle|pydocstyle|pyflakes|pyinstaller|pylint|pyright|\
            pytype|random-order|randomly|rerunfailures|ruff|safety|sphinx|sphinxcontrib|stubs|sugar|towncrier|tox|twine|ty|types|uv|\
            virtualenv|xdist|yapf";
        Regex::new(&format!("(^|-)({words})(-|$)")).expect("the pattern is valid")
    });
    TOOLS.is_match(&name_of(requirement))
}

/// The requirement in a line, without its comment and its hashes. Options, paths and bare URLs give none.
pub(super) fn requirement_in(line: &str) -> Option<String> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[A-Za-z0-9][\w.-]*\s*(\[[^\]]*\])?\s*(@\s*(git\+)?https://\S+\s*|[(<>=!~][\w\s.*,+()<>=!~-]*)?(;.*)?$")
            .expect("the pattern is valid")
    });
    let line = line.split(" #").next()?.split(" --").next()?.trim_end_matches('\\').trim();
    let is_file = [".txt", ".whl", ".gz", ".zip", ".in"].iter().any(|it| line.ends_with(it))
        && !line.contains('@');
    (FORM.is_match(line) && !is_file).then(|| line.to_owned())
}

/// A requirement in Poetry's or Pipenv's notation, in the standard one.
pub(super) fn from_table(name: &str, value: &toml::Value) -> Option<String> {
    let value = value.as_array().and_then(|all| all.last()).unwrap_or(value);
    if ["git", "path", "url"].iter().any(|key| value.get(key).is_some()) {
        return None;
    }
    let version = value.get("version").unwrap_or(value).as_str().unwrap_or("*").trim();
    let extras = Vec::from_iter(
        value
            .get("extras")
            .and_then(|it| it.as_array())
            .into_iter()
            .flatten()
            .filter_map(|it| it.as_str()),
    );
    let extras = if extras.is_empty() { String::new() } else { format!("[{}]", extras.join(",")) };
    let range = match version.split_at_checked(1) {
        _ if version == "*" || version.contains('|') => String::new(),
        Some(("^", least)) => {
            let kept = least.split('.').position(|it| it != "0").map_or(1, |at| at + 1);
            format!(">={least},=={}.*", Vec::from_iter(least.split('.').take(kept)).join("."))
        }
        Some(("~", least)) if !least.starts_with('=') => {
            format!(">={least},=={}.*", Vec::from_iter(least.split('.').take(2)).join("."))
        }
        _ if version.starts_with(|it: char| it.is_ascii_digit()) => format!("=={version}"),
        _ => version.to_owned(),
    };
    requirement_in(&format!("{name}{extras}{range}")).or_else(|| requirement_in(name))
}
