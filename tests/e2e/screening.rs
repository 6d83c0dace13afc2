//! Licences and credentials that only a whole repository or a whole file gives away.

use serde_json::json;

use crate::support::{Dataset, Sandbox, docstring, function, secret};

const MIT: &str = include_str!("../../crates/sample/data/license.txt");

#[test]
fn a_licence_is_read_behind_a_link_and_a_circle_of_links_ends() {
    let sandbox = Sandbox::with(&[("a", 1)]);
    sandbox.repo("a").commit(&[("docs/terms.txt", MIT)]);
    let link = |path: &str, to: &str| format!("M 120000 inline {path}\ndata {}\n{to}\n", to.len());
    let links = [
        link("LICENSE", "./pkg/terms"),
        link("pkg/terms", "../docs/terms.txt"),
        link("COPYING", "COPYING"),
    ];
    sandbox.repo("a").import(&[links.concat().into_bytes()]);
    assert_eq!(sandbox.build("a").repository("a")["license"], "MIT");
}

#[test]
fn a_disputed_licence_is_never_admitted() {
    let sandbox = Sandbox::with(&[("a", 1)]);
    let declared = "[project]\nlicense = 'GPL-3.0-only'\n";
    sandbox.repo("a").commit(&[("LICENSE", MIT), ("pyproject.toml", declared)]);
    sandbox.recipe("repos = 'a'\nallow_licenses = ['MIT', 'GPL-3.0-only', 'unknown']");
    let dataset = sandbox.build("");
    dataset.run.says("hold MIT, but pyproject.toml declares GPL-3.0-only");
    assert_eq!(dataset.rows("").len(), 0);
}

#[test]
fn a_folder_with_closed_terms_gives_nothing_even_once_it_has_moved() {
    let sandbox = Sandbox::new();
    let (closed, code) =
        ("Only paying customers may use this.", "def seats():\n    return 'paid for'\n");
    let test = |name: &str| {
        format!("from ee.a import seats\ndef test_it():\n    assert seats() == '{name}'\n")
    };
    let repo = sandbox.repo("a");
    repo.commit(&[
        ("LICENSE", MIT),
        ("test_a.py", &test("open")),
        ("ee/a.py", code),
        ("ee/LICENSE", closed),
    ]);
    repo.commit(&[("ee/test_b.py", test("paid for"))]);
    repo.import(&[b"R ee enterprise\n".to_vec()]);
    let build = |keys: &str| {
        sandbox.recipe(&format!("repos = 'a'\ncontext = true\n{keys}"));
        sandbox.build("")
    };
    let publishes = |dataset: &Dataset| {
        dataset.rows("").iter().any(|it| format!("{it:?}").contains("paid for"))
    };
    let dataset = build("");
    assert!(publishes(&dataset));
    assert_eq!(dataset.repository("a")["folder_licenses"]["enterprise"], "unknown");
    let dataset = build("allow_licenses = 'MIT'");
    assert!(!publishes(&dataset) && dataset.rows("qna").len() == 1);
    assert_eq!(dataset.repository("a")["excluded_folders"].to_string(), r#"["ee","enterprise"]"#);
}

#[test]
fn a_key_is_removed_wherever_its_first_line_is_cut_off() {
    let sandbox = Sandbox::new();
    let lines = Vec::from_iter((64..76).map(secret));
    let key = format!(
        "KEY = \"\"\"-----BEGIN {0}-----\n{1}\n-----END {0}-----\"\"\"\n",
        "PRIVATE KEY",
        lines.join("\n")
    );
    let test = |name: &str| {
        format!("from conf import KEY\ndef test_{name}():\n    assert KEY == '{name} value'\n")
    };
    let long = key.clone() + &"x = 1\n".repeat(590) + &test("long");
    let repo = sandbox.repo("a");
    repo.commit(&[("conf.py", &key), ("test_long.py", &long), ("test_a.py", &test("a"))]);
    repo.commit(&[("conf.py", key.replace(&lines[5], &secret(80))), ("test_b.py", test("b"))]);
    let tables_with_key = |recipe: &str| {
        sandbox.recipe(&format!("repos = 'a'\ncontext = true\n{recipe}"));
        let dataset = sandbox.build("");
        assert!(lines.iter().all(|line| !dataset.text("report.html").contains(line)));
        let holds = |text: &String| lines.iter().any(|line| text.contains(line));
        let tables = ["qna", "commits", "snapshots/qna", "context"].into_iter();
        tables.filter(|it| dataset.rows(it).iter().flat_map(|row| row.values()).any(holds)).count()
    };
    assert_eq!(tables_with_key("drop_credentials = false"), 4);
    assert_eq!(tables_with_key(""), 0);
}

#[test]
fn a_masked_row_keeps_its_id_and_labels_and_only_an_assertion_with_a_secret_is_dropped() {
    let (sandbox, token) = (Sandbox::new(), format!("ghp_{}", secret(36)));
    let test = format!(
        "def test_a():\n    with pytest.raises(KeyError):\n        log_in('{token}')\n    \
         assert name() == 'éa'\n    assert is_known('{token}') == 'yes'\n    assert last() == 'z1'\n"
    );
    sandbox.repo("a").commit(&[("test_a.py", test)]);
    let columns = "id target_role verbatim copyable prefix suffix";
    let mut wanted = sandbox.build("a --keep-credentials").select("qna", columns);
    wanted.remove(2);
    let dataset = sandbox.build("a");
    let masked = wanted.iter().map(|row| row.replace(&token, &"*".repeat(token.len())));
    assert_eq!(dataset.select("qna", columns), Vec::from_iter(masked));
    assert!(wanted.iter().all(|row| row.contains(&token)));
    sandbox.run("verify dataset").exits(0);
}

#[test]
fn a_snapshot_masks_the_set_up_that_it_takes_from_below_the_test() {
    let (sandbox, token) = (Sandbox::new(), format!("ghp_{}", secret(36)));
    let test = "class TestA:\n  def test_a(self):\n    assert f() == 'value'\n";
    sandbox
        .repo("a")
        .commit(&[("test_a.py", format!("{test}  def setUp(self):\n    self.t = '{token}'\n"))]);
    let prefixes = sandbox.build("a").select("snapshots/qna/train", "prefix");
    assert!(prefixes[0].contains(&format!("self.t = '{}'", "*".repeat(40))), "{prefixes:?}");
}

#[test]
fn the_card_names_the_licences_of_its_sources_and_the_build_those_without_a_url() {
    let sandbox = Sandbox::with(&[("a", 1), ("b", 1)]);
    sandbox.repo("a").commit(&[("LICENSE", MIT)]);
    assert!(sandbox.build("a").text("README.md").starts_with("---\nlicense:\n- mit\ntask"));
    let dataset = sandbox.build("a b");
    assert!(dataset.text("README.md").starts_with("---\nlicense:\n- mit\n- unknown\ntask"));
    dataset.run.says("No URL is known for a and b");
}

#[test]
fn a_secret_is_removed_although_what_gave_it_away_is_gone() {
    let (sandbox, id, key) =
        (Sandbox::new(), format!("AKIA{}", secret(16).to_uppercase()), secret(40));
    let test = |setup: &str, target: &str| {
        format!("def test_a():\n    {setup}\n    assert f() == '{target}'\n")
    };
    sandbox.repo("a").commit(&[("test_a.py", test(&format!("name = '{id}'"), &key))]);
    sandbox.repo("a").commit(&[("test_a.py", test("pass", "from the environment"))]);
    let text = docstring("key");
    let code = function("log_in", &text, &format!("return connect('{key}')  # {id}"));
    sandbox.write("pairs.jsonl", json!({"code": code, "docstring": text}).to_string());
    for (drops, rows_with_key) in [(false, 3), (true, 0)] {
        sandbox.recipe(&format!(
            "repos = 'a'\nonly = ['qna', 'docstrings']\ndrop_credentials = {drops}"
        ));
        let rows = sandbox.build("--recipe dataset.toml --import x=pairs.jsonl").rows("");
        let texts = rows.iter().flat_map(|row| row.values());
        assert_eq!(texts.filter(|text| text.contains(&key)).count(), rows_with_key);
    }
}

#[test]
fn a_function_never_shows_a_secret_that_only_its_file_gives_away() {
    let (sandbox, id) = (Sandbox::new(), format!("AKIA{}", secret(16).to_uppercase()));
    let key = secret(40);
    let file = |text: &str| {
        format!("{}\n\nID = '{id}'\n", function("log_in", text, &format!("return go('{key}')")))
    };
    let rejected = file("It has no sections.").replace('\n', "\r\n");
    sandbox.repo("a").commit(&[("kept.py", file(&docstring("key"))), ("rejected.py", rejected)]);
    for (keys, rows_with_key) in [
        ("drop_credentials = false\nkeep_rejected = true", 2),
        ("keep_rejected = true", 0),
        ("", 0),
    ] {
        sandbox.recipe(&format!("repos = 'a'\nonly = ['docstrings']\n{keys}"));
        let rows = sandbox.build("").rows("");
        let holds_key = rows.iter().filter(|row| row.values().any(|text| text.contains(&key)));
        assert_eq!(holds_key.count(), rows_with_key, "{keys}");
    }
}
