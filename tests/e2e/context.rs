//! The code under test: found at each row's commit, shown, verified and put into prompts.

use std::collections::BTreeSet;

use crate::support::{Dataset, Sandbox, WORD_TOKENIZER, contents, read_rows, secret, select};

const PARSER: &str = "\
LIMIT = 100

def parse(text):
    return int(text) % LIMIT

def unused():
    return 0
";

/// Adds a commit that changes `parse`, and adds a test that reaches it by an alias.
fn add_step(sandbox: &Sandbox, step: usize) {
    let test = format!(
        "from pkg import parse as read\n\ndef test_{step}(number):\n    assert read(number) == unused_{step}\n"
    );
    sandbox.repo("a").commit(&[
        ("src/pkg/__init__.py", "from .parser import *\n"),
        ("src/pkg/parser.py", &PARSER.replace("int(text)", &format!("int(text) + {}", step / 2))),
        ("tests/conftest.py", "import pytest\n\n@pytest.fixture\ndef number():\n    return '7'\n"),
        (&format!("tests/test_{step}.py"), &test),
    ]);
}

pub(crate) fn project(steps: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    (0..steps).for_each(|step| add_step(&sandbox, step));
    sandbox
}

/// For each row of a table, one column of each of its definitions.
fn contexts(dataset: &Dataset, table: &str, column: &str) -> Vec<Vec<String>> {
    let definitions = dataset.rows("context");
    let value =
        |id| definitions.iter().find(|it| it["definition_id"] == id).unwrap()[column].clone();
    let lists = dataset.select(table, "context_ids");
    lists.iter().map(|list| list.split('"').skip(1).step_by(2).map(value).collect()).collect()
}

#[test]
fn each_row_gets_the_definitions_of_its_own_commit_and_each_is_stored_once() {
    let sandbox = project(4);
    for rules in ["strict", "paper"] {
        let dataset = sandbox.build(&format!("a --context --rules {rules}"));
        assert_eq!(contexts(&dataset, "qna", "name"), [["parse", "number", "LIMIT"]; 4]);
        for (step, texts) in contexts(&dataset, "qna", "text").iter().enumerate() {
            assert!(texts[0].contains(&format!("int(text) + {}", step / 2)), "{texts:?}");
        }
        assert_eq!(
            dataset.select("context", "kind"),
            ["function", "fixture", "constant", "function"]
        );
        // The anchor is the second commit, and both its tests see the code as it was then.
        let at_anchor = contexts(&dataset, "snapshots/qna/train", "text");
        assert_eq!(at_anchor, vec![contexts(&dataset, "qna", "text")[1].clone(); 2]);
    }
    let plain = sandbox.build("a");
    assert!(
        !plain.path.join("context").exists() && !plain.rows("qna")[0].contains_key("context_ids")
    );
}

#[test]
fn context_is_a_task_of_its_own_and_an_update_gives_the_bytes_of_a_cold_build() {
    let sandbox = project(3);
    sandbox.build("a --only qna");
    let request = "a --only qna --context";
    assert_eq!(sandbox.would_run(request), ["context a", "write assertions", "describe"]);
    sandbox.build(request);
    (3..6).for_each(|step| add_step(&sandbox, step));
    let cold = sandbox.build_afresh(&format!("{request} --jobs 1")).tables;
    // Only the first two commits have this version, so an update that read them again would fail.
    sandbox.repo("a").lose("main~5:src/pkg/parser.py");
    assert_eq!(sandbox.build(request).tables, cold);
}

#[test]
fn a_credential_in_a_definition_is_counted_and_can_be_masked() {
    let (sandbox, token) = (project(1), format!("ghp_{}", secret(36)));
    sandbox.repo("a").commit(&[
        ("keys.py", format!("def key():\n    return '{token}'\n")),
        ("test_key.py", "import keys\n\ndef test_key():\n    assert keys.key() != 'none'\n".into()),
    ]);
    for (drops, is_published) in [(false, true), (true, false)] {
        sandbox.recipe(&format!("repos = 'a'\ncontext = true\ndrop_credentials = {drops}"));
        let dataset = sandbox.build("");
        assert_eq!(dataset.manifest["credentials"]["context"], 1);
        assert_eq!(dataset.select("context", "text").concat().contains(&token), is_published);
        assert!(dataset.text("report.html").contains("keys.py: key"));
        assert!(!dataset.text("report.html").contains(&token));
    }
}

#[test]
fn show_stats_smartcap_and_verify_know_about_context() {
    let sandbox = project(4);
    let dataset = sandbox.build("a --context");
    sandbox
        .run("show dataset")
        .exits(0)
        .says("context: parse, number, LIMIT")
        .never_says("% LIMIT");
    sandbox
        .run("show dataset --definitions")
        .exits(0)
        .says("# src/pkg/parser.py: parse\ndef parse");
    sandbox.run("stats dataset").exits(0).says("Rows with context: 4 (100").says("context, bytes");
    sandbox.run("smartcap dataset/qna/cr_train.parquet capped.parquet").exits(0);
    assert_eq!(read_rows(&sandbox.path("capped.parquet")), dataset.rows("qna/cr_train"));

    let shorter = project(2);
    let table = "dataset/context/definitions.parquet";
    shorter.build("a --context");
    sandbox.write(table, &contents(&shorter.root)[std::path::Path::new(table)]);
    sandbox.remove("dataset/manifest.json");
    sandbox.run("verify dataset").exits(1).says("FAIL  context").says("not a definition of its");
    sandbox.remove("dataset/context");
    sandbox.run("verify dataset").exits(1).says("lacks the table of definitions");
}

#[test]
fn a_prompt_gets_whole_definitions_within_their_budget_and_the_prefix_gets_the_rest() {
    let sandbox = project(1);
    sandbox.write("words/tokenizer.json", WORD_TOKENIZER);
    sandbox.build("a");
    let export = |prompt: usize, context: usize| {
        let budgets = format!("--prompt-tokens {prompt} --context-tokens {context}");
        sandbox.run(&format!("export dataset bench --tokenizer ./words {budgets}"))
    };
    export(100, 50).exits(2).says("build it with --context");
    let prefix = sandbox.build("a --context").select("qna", "prefix").remove(0);
    export(50, 50).exits(2).says("no room for the test");
    let prompt = |prompt, context| {
        export(prompt, context).exits(0);
        select(&read_rows(&sandbox.path("bench/train.parquet")), "prompt").remove(0)
    };

    let all = "# src/pkg/parser.py\nLIMIT = 100\n\n\
        # tests/conftest.py\n@pytest.fixture\ndef number():\n    return '7'\n\n\
        # src/pkg/parser.py\ndef parse(text):\n    return int(text) + 0 % LIMIT\n\n\
        # tests/test_0.py\n";
    assert_eq!(prompt(500, 400), format!("{all}{}", prefix.trim_end()));
    let blocks = Vec::from_iter(all.split_inclusive("\n\n"));
    let mut chosen = BTreeSet::new();
    for context in (0..60).step_by(4) {
        let prompt = prompt(500, context);
        let before = prompt.strip_suffix(prefix.trim_end()).unwrap();
        assert!(before.split_inclusive("\n\n").all(|block| blocks.contains(&block)), "{before}");
        assert!(before.split_whitespace().count() <= context, "{before}");
        chosen.insert(before.to_owned());
    }
    assert!(chosen.len() >= 4, "{chosen:?}");
}
