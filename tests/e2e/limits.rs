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

    let tables = sandbox.build("a=whole.bundle --seed 1").tables;
    for file in contents(&sandbox.path("cache")).into_keys() {
        if file.extension().is_some_and(|it| it == "pack") {
            fs::remove_file(sandbox.path("cache").join(file)).unwrap();
        }
    }
    sandbox.build("a=whole.bundle --rules paper");
    assert_eq!(sandbox.build("a=whole.bundle --seed 1").tables, tables);
}

#[test]
fn objects_are_found_that_a_lender_has_borrowed_by_a_relative_path() {
    let sandbox = Sandbox::with(&[("a", 2)]);
    sandbox.git("clone --bare --shared a deep/down/second");
    sandbox.git("clone --bare --shared deep/down/second third");
    sandbox.write("deep/down/second/objects/info/alternates", "../../../../a/objects\n");
    sandbox.write("third/objects/info/alternates", "../../deep/down/second/objects\n");
    assert_eq!(sandbox.build_afresh("a=third").tables, sandbox.build("a").tables);
}

#[test]
fn a_malformed_author_is_fetched_over_a_url() {
    let sandbox = Sandbox::with(&[("a", 2)]);
    let repo = sandbox.repo("a");
    let (tree, parent) = (repo.git("rev-parse main^{tree}"), repo.head());
    let who = "author Nobody 1 +0000\ncommitter A <a@example.invalid> 1 +0000";
    let commit = format!("tree {}\nparent {parent}\n{who}\n\nx\n", tree.trim());
    let id = git(&repo.path, "hash-object -t commit -w --literally --stdin", commit.as_bytes());
    repo.git(&format!("update-ref refs/heads/main {}", str::from_utf8(&id).unwrap().trim()));
    let (tables, server) = (sandbox.build("a").tables, repo.serve(false));
    for url in [repo.file_url(), format!("{}/o/a", server.url)] {
        assert_eq!(sandbox.build_afresh(&format!("a={url}")).tables, tables);
    }
}

/// Runs a command in 2 GB of address space, as clusters allow.
#[cfg(target_os = "linux")]
fn under_a_cap(sandbox: &Sandbox, command: &std::process::Command) -> Run {
    let mut limited = sandbox.other_program("sh");
    limited.args(["-c", "ulimit -v 2097152; exec \"$@\"", "sh"]);
    Run::of(limited.arg(command.get_program()).args(command.get_args()))
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_and_a_huge_prediction_fit_in_two_gigabytes() {
    let sandbox = Sandbox::new();
    under_a_cap(&sandbox, &sandbox.build_command("--sample --context --jobs 64")).exits(0);
    let id = &sandbox.build("--sample --context").select("qna/cr_test", "id")[0];
    let prediction = json!({"id": id, "prediction": "1+".repeat(30_000_000)});
    sandbox.write("run.jsonl", prediction.to_string());
    under_a_cap(&sandbox, &sandbox.command("score dataset run.jsonl")).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it takes a minute"]
fn very_short_and_very_long_lines_fit_in_two_gigabytes() {
    let sandbox = Sandbox::new();
    let line = String::from_iter((0..12_000).map(|n| format!("assert f({n}) == 'v{n}x'; ")));
    let mut files =
        Vec::from_iter((0..17).map(|n| (format!("{n}.md"), "\n".repeat(8_000_000 - n))));
    files.push(("test_a.py".to_owned(), format!("def test_a(): {line}\n")));
    sandbox
        .repo("a")
        .commit(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text))));
    under_a_cap(&sandbox, &sandbox.build_command("a --no-cap --only qna")).exits(0);
}
