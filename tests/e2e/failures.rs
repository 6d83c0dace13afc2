//! A source that fails costs that source alone.

use std::path::PathBuf;

use crate::support::{Run, Sandbox, Tables, contents, files_with};

#[test]
fn failed_repositories_are_named_the_rest_is_built_and_no_local_path_is_published() {
    let sandbox = Sandbox::with(&[("good", 4), ("private place/partial", 3), ("typo", 1)]);
    sandbox.repo("private place/partial").lose("main~:tests/test_1.py");
    sandbox.write("private place/plain/a.py", "x = 1\n");
    sandbox.write("private place/cut.jsonl", "{");
    let gone = sandbox.path("private place/gone");
    let mut command = sandbox.build_command("good typo#mian");
    command.args(["partial", "plain", "absent"].map(|name| format!("./private place/{name}")));
    command.arg(format!("url=file://{}", gone.display()));
    command.args(["--import", "Cut=private place/cut.jsonl"]);

    let run = Run::of(&mut command).exits(1);
    run.says("error: partial: object").says("is not a git repository").says("`mian`");
    run.says("absent does not exist").says("without what failed");
    let dataset = sandbox.dataset("dataset", run);
    assert_eq!(dataset.failures(), ["Cut", "absent", "partial", "plain", "typo", "url"]);
    assert_eq!(dataset.tables, sandbox.build_afresh("good").tables);
    let card = dataset.text("README.md");
    assert!(card.contains("This dataset is incomplete") && card.contains("| partial | object"));
    for part in ["e2e-sandbox", "private", "place/"] {
        assert_eq!(files_with(&dataset.path, part), [] as [PathBuf; 0], "{part}: {card}");
    }
}

#[test]
fn a_failure_is_not_cached() {
    let sandbox = Sandbox::with(&[("good", 4), ("a", 3)]);
    sandbox.repo("a").lose("main:tests/test_0.py");
    sandbox.try_build("good a").exits(1);
    sandbox.try_build("good a").exits(1).says("up to date, but for what failed");
    sandbox.remove("a");
    sandbox.repo("a").grow(3);
    let dataset = sandbox.build("good a");
    assert_eq!(dataset.repository("a")["kept_commits"], 3);
    assert!(!dataset.text("README.md").contains("incomplete"));
}

#[test]
fn when_every_source_fails_the_previous_dataset_stays() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    let before = contents(&sandbox.build("./a").path);
    sandbox.remove("a");
    sandbox.try_build("./a").exits(1).says("Nothing was built");
    assert!(contents(&sandbox.path("dataset")) == before);
}

#[test]
fn without_its_tokenizer_a_build_says_so_first_and_makes_the_rest() {
    let mut sandbox = Sandbox::with(&[("a", 3)]);
    sandbox.set("HF_HOME", sandbox.path("some private/hf"));
    sandbox.write("garbled/tokenizer.json", "{}");
    let rest = sandbox.build_afresh("a --only qna,snapshots").tables;
    for flags in ["", "--tokenizer ./absent", "--tokenizer garbled"] {
        let run = sandbox.run(&format!("build-dataset a {flags}")).exits(1);
        let first = run.stderr.lines().find(|line| !line.starts_with("fetch")).unwrap();
        for words in
            ["error: tokenizer", "--tokenizer PATH", "--tokenizer NAME", "--tokenizer none"]
        {
            assert!(first.contains(words), "{}", run.stderr);
        }
        assert_eq!(first.contains("Salesforce/codet5p-220m"), flags.is_empty(), "{first}");
        let dataset = sandbox.dataset("dataset", run);
        assert_eq!(dataset.failures(), ["tokenizer"]);
        assert_eq!(Tables::of(&dataset.path), rest);
        for part in ["e2e-sandbox", "private/"] {
            assert_eq!(files_with(&dataset.path, part), [] as [PathBuf; 0]);
        }
    }
    assert_eq!(sandbox.build("a --tokenizer none").rows("docstrings").len(), 3);
}
