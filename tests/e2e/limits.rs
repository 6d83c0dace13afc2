//! Small inputs that stand for huge ones, and machines that lack what is usual.

use std::fs;

use serde_json::json;

use crate::support::{Run, Sandbox, contents, docstring, function, git};

#[test]
fn a_tree_that_repeats_itself_past_the_limit_is_refused() {
    let sandbox = Sandbox::new();
    let repo = sandbox.repo("a");
    let store = |command: &str, input: &str| {
        String::from_utf8(git(&repo.path, command, input.as_bytes())).unwrap().trim().to_owned()
    };
    let mut entry = format!("100644 blob {}", store("hash-object -w --stdin", "x = 1\n"));
    for _ in 0..12 {
        let tree = String::from_iter((0..10).map(|n| format!("{entry}\t{n}.py\n")));
        entry = format!("040000 tree {}", store("mktree", &tree));
    }
    let who = "Fixture <fixture@example.invalid> 1 +0000";
    let commit = format!("{}\nauthor {who}\ncommitter {who}\n\nbomb\n", &entry[7..]);
    repo.git(&format!(
        "update-ref refs/heads/main {}",
        store("hash-object -t commit -w --stdin", &commit)
    ));
    sandbox.try_build("a").exits(1).says("over ten million files");
}

#[test]
fn an_import_without_any_row_fails_but_an_empty_shard_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs/0.jsonl", "");
    sandbox.try_build("--import x=pairs").exits(1).says("it has no rows");
    let text = docstring("sum");
    let row = json!({"code": function("add", &text, "return value + 1"), "docstring": text});
    sandbox.write("pairs/1.jsonl", row.to_string());
    assert_eq!(sandbox.build("--import x=pairs").rows("docstrings").len(), 1);
}

#[test]
fn new_syntax_keywords_and_capitals_give_their_rows() {
    let sandbox = Sandbox::new();
    let tests = "lazy import json\nlazy from a import b\ndef test_a():\n    flat = {**row for row in grid}\n    \
        assert [*x for x in flat] == [t'{a}']\n    assert_allclose(found, rtol=1, desired=[1.5])\n    \
        self.assertEqual(found, second=2.5)\n";
    let body = |types| {
        format!("try:\n        return [*x for x in value]\n    except {types}:\n        return 0")
    };
    let new = function("new", &docstring("<name>=<amount>"), &body("TypeError, ValueError"));
    let old = function("old", &docstring("old"), &body("TypeError, error"));
    let deep = function(
        "deep",
        &docstring("deep"),
        &format!("return {}1{}", "(".repeat(300), ")".repeat(300)),
    );
    sandbox.repo("a").commit(&[("test_a.py", tests), ("LIB.PY", &(new + &old + &deep))]);
    let dataset = sandbox.build("a --no-cap --keep-rejected");
    let rows = dataset.select("qna", "target target_role");
    assert_eq!(rows, ["[t'{a}']|expected", "[1.5])|expected", "2.5)|expected"]);
    assert_eq!(dataset.repository("a")["skipped"], json!({}));
    assert_eq!(dataset.select("docstrings", "function_name"), ["new"]);
    assert_eq!(dataset.select("docstrings-rejected", "reason"), ["python2", "too_complex"]);
}

#[test]
fn every_reader_notices_a_publication_that_was_cut_short() {
    let sandbox = Sandbox::with(&[("a", 12)]);
    sandbox.build("a");
    sandbox.write(
        "dataset/.repoquarry-publishing/manifest.json",
        sandbox.read("dataset/manifest.json"),
    );
    sandbox.write("run.jsonl", "{\"id\": \"0\", \"prediction\": \"0\"}");
    for command in [
        "verify dataset",
        "stats dataset",
        "show dataset",
        "export dataset bench --tokenizer sample",
        "score dataset run.jsonl",
        "smartcap dataset/qna/cr_train.parquet capped.parquet",
        "init again --from dataset",
    ] {
        let run = sandbox.run(command);
        assert!(run.says("run that command again").stdout.is_empty(), "{command}");
    }
}

#[test]
fn a_build_removes_what_a_killed_one_left_in_the_cache() {
    let sandbox = Sandbox::with(&[("a", 2)]);
    sandbox.build("a --cache-dir cache");
    let unfinished = sandbox.path("cache/repoquarry-v1/unfinished");
    let own = fs::read_dir(&unfinished).unwrap().next().unwrap().unwrap().path();
    sandbox.write(own.join(".repoquarry-left"), "half a result");
    sandbox.write(unfinished.join("other-machine/.repoquarry-busy"), "still being written");
    sandbox.build("a --cache-dir cache");
    assert_eq!(Vec::from_iter(contents(&unfinished).into_values()), [b"still being written"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_system_without_locks_gives_a_warning_and_a_dataset() {
    let mut sandbox = Sandbox::with(&[("a", 2)]);
    sandbox.write(
        "no_flock.c",
        "#include <errno.h>\nint flock(int a, int b) { errno = ENOSYS; return -1; }\n",
    );
    Run::of(sandbox.other_program("cc").args([
        "-shared",
        "-fPIC",
        "-o",
        "no_flock.so",
        "no_flock.c",
    ]))
    .exits(0);
    sandbox.set("LD_PRELOAD", sandbox.path("no_flock.so"));
    let dataset = sandbox.build(&format!("a={}", sandbox.repo("a").file_url()));
    dataset.run.says("the file system cannot lock");
    assert_eq!(dataset.repository("a")["kept_commits"], 2);
}

#[test]
fn a_git_bundle_gives_the_tables_of_its_repository() {
    let sandbox = Sandbox::with(&[("a", 4)]);
    sandbox.repo("a").git("bundle create ../whole.bundle --all");
    sandbox.repo("a").git("bundle create ../part.bundle main~1..main");
    assert_eq!(sandbox.build_afresh("a=whole.bundle").tables, sandbox.build("a").tables);
    sandbox.try_build("part.bundle").exits(1).says("only part of a history");
}
