//! What may be published, and what else is in the output folder.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::support::{Dataset, Sandbox, contents, docstring, files_with, function, secret};

const MIT: &str = include_str!("../../crates/sample/data/license.txt");

#[test]
fn other_files_in_the_folder_are_left_alone() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    let foreign = ["notes.txt", "qna/mine.parquet", "snapshots/qna/notes.txt", ".git/HEAD"];
    foreign.iter().for_each(|name| sandbox.write(format!("dataset/{name}"), name));
    for flags in ["", "--only docstrings", "--rules paper"] {
        sandbox.try_build(&format!("a {flags}")).exits(0);
        assert_eq!(foreign.map(|name| sandbox.read(&format!("dataset/{name}"))), foreign);
    }
}

#[test]
fn a_foreign_file_in_the_way_stops_the_build_and_nothing_changes() {
    for name in
        ["README.md", "manifest.json", "report.html", "dataset.lock", "qna/cr_val.parquet", "qna"]
    {
        let sandbox = Sandbox::with(&[("a", 1)]);
        sandbox.write(format!("dataset/{name}"), "mine");
        sandbox.try_build("a").exits(2).says(name);
        assert_eq!(contents(&sandbox.path("dataset")), [(name.into(), b"mine".into())].into());
    }
}

#[test]
fn an_edited_card_is_kept_and_a_lost_or_damaged_file_is_made_again() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    let folder = sandbox.build("a").path;
    let whole = contents(&folder);
    for name in ["qna/cr_train.parquet", "docstrings/train.parquet", "report.html", "manifest.json"]
    {
        sandbox.remove(&format!("dataset/{name}"));
        sandbox.build("a");
        assert!(contents(&folder) == whole, "{name}");
    }
    let mut table = fs::read(folder.join("commits/cr_train.parquet")).unwrap();
    table[100] ^= 1;
    sandbox.write("dataset/commits/cr_train.parquet", table);
    sandbox.run("verify dataset").exits(1).says("commits/cr_train.parquet");
    sandbox.build("a");
    assert!(contents(&folder) == whole);

    let edited = sandbox.read("dataset/README.md") + "My own words.\n";
    sandbox.write("dataset/README.md", &edited);
    sandbox.build("a --no-cap").run.says("README.edited.md");
    assert_eq!(sandbox.read("dataset/README.edited.md"), edited);
}

#[test]
fn licences_are_named_and_an_allow_list_leaves_the_others_out() {
    let sandbox = Sandbox::with(&[("open", 3), ("bare", 3)]);
    sandbox.repo("open").commit(&[("LICENSE", MIT)]);
    for (allowed, expected) in [("'MIT'", "open"), ("'unknown'", "bare"), ("'ISC'", "")] {
        sandbox.recipe(&format!("repos = ['open', 'bare']\nallow_licenses = {allowed}"));
        let dataset = sandbox.build("");
        assert_eq!(String::from_iter(dataset.splits().into_keys()), expected);
        assert!(dataset.rows("").iter().all(|row| row["repo_id"] == expected));
        assert_eq!(dataset.repository("open")["license"], "MIT");
        dataset.run.says("is not in allow_licenses");
        assert!(dataset.text("README.md").contains("left out: its licence"));
    }
}

#[test]
fn a_licence_that_a_partial_clone_lacked_is_read_once_it_is_there() {
    let sandbox = Sandbox::with(&[("whole", 2)]);
    sandbox.repo("whole").commit(&[("LICENSE", MIT)]);
    sandbox.git("clone --bare whole partial");
    sandbox.repo("partial").lose("main:LICENSE");
    let partial = sandbox.build("a=partial");
    partial.run.says("no licence read");
    assert_eq!(partial.repository("a")["license"], json!(null));
    assert_eq!(sandbox.build("a=partial").run.tasks_run(), 0);
    assert_eq!(sandbox.build("a=whole").repository("a")["license"], "MIT");
}

#[test]
fn credentials_are_counted_and_can_be_dropped() {
    let (sandbox, token) = (Sandbox::with(&[("a", 1)]), format!("ghp_{}", secret(36)));
    let repo = sandbox.repo("a");
    let test = |name: &str| {
        format!(
            "def test_{name}():\n    assert before == '{name}'\n    assert key == '{token}'\n    \
             assert after == 'later'\n"
        )
    };
    let code = function("log_in", &docstring("key"), &format!("return connect('{token}')"));
    let rejected = function("brief", "Args: none", &format!("return '{token}'"));
    repo.commit(&[("test_train.py", test("train")), ("auth.py", code + &rejected)]);
    repo.grow(1);
    repo.commit(&[("test_held.py", test("held_out"))]);
    let counts = json!({"qna": 4, "commits": 1, "snapshots_qna": 3, "docstrings": 1});
    let rows_with_it = |dataset: &Dataset| {
        let rows = dataset.rows("").into_iter();
        rows.filter(|row| row.values().any(|value| value.contains(&token))).count()
    };

    sandbox.recipe("repos = 'a'\nkeep_rejected = true\ndrop_credentials = false");
    let kept = sandbox.build("");
    kept.run.says("Credentials: What looks like a live token").never_says(&token);
    assert_eq!(kept.manifest["credentials"], counts);
    let rows = kept.rows("qna").len();
    assert!(rows_with_it(&kept) >= 8);

    sandbox.recipe("repos = 'a'\nkeep_rejected = true");
    let dropped = sandbox.build("");
    assert_eq!(dropped.manifest["credentials"], counts);
    assert_eq!((dropped.rows("qna").len(), rows_with_it(&dropped)), (rows - 2, 0));
    assert!(dropped.funnel("github-repos").contains("credential 1"));
    assert_eq!(files_with(&dropped.path, &token), [] as [PathBuf; 0]);
}
