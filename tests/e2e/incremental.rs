//! What runs after a change, and what `--dry-run` and `graph` say of it.

use std::fs;

use crate::imports::json_line;
use crate::support::{Sandbox, contents};

/// Holds the dry run to `expected`, and the real run to the dry one.
#[track_caller]
fn check(sandbox: &Sandbox, flags: &str, expected: &str) {
    let planned = sandbox.would_run(flags);
    assert_eq!(planned.join(", "), expected);
    let status = sandbox.try_build(&format!("--dry-run {flags}")).status;
    // The summary counts the tasks whose results are cached.
    let is_counted = |task: &&String| {
        !["fetch", "assign splits", "describe"].iter().any(|other| task.starts_with(other))
    };
    let run = sandbox.try_build(flags);
    assert_eq!(run.status, status);
    assert_eq!(run.tasks_run(), planned.iter().filter(is_counted).count(), "{run:?}");
    run.says(if planned.is_empty() { "is up to date" } else { "Wrote " });
    assert_eq!(sandbox.would_run(flags), [""; 0]);
}

fn built() -> Sandbox {
    let sandbox = Sandbox::with(&[("a", 8), ("b", 5), ("c", 4), ("d", 3)]);
    sandbox.write("a.jsonl", json_line("size"));
    set(&sandbox, "");
    sandbox.build("");
    sandbox
}

fn set(sandbox: &Sandbox, keys: &str) {
    let import = "[[import]]\nsource = 'A'\npath = 'a.jsonl'";
    let pins = "pins = {a = 'train', b = 'val', c = 'test'}";
    sandbox.recipe(&format!("repos = ['a', 'b', 'c']\n{pins}\n{keys}\n{import}"));
}

#[test]
fn changing_nothing_runs_nothing_and_touches_no_file() {
    let sandbox = built();
    let times = || {
        let modified = |path| fs::metadata(sandbox.path(path)).unwrap().modified().unwrap();
        Vec::from_iter(contents(&sandbox.root).into_keys().map(modified))
    };
    let before = times();
    check(&sandbox, "", "");
    check(&sandbox, "--jobs 1 --locked", "");
    assert_eq!(times(), before);
}

#[test]
fn a_setting_runs_only_the_tasks_that_read_it() {
    let sandbox = built();
    for (keys, expected) in [
        ("cap.per_file = 1", "write assertions, describe"),
        ("snapshot_cap.per_file = 1", "write assertions, describe"),
        ("seed = 9", "write assertions, describe"),
        ("docstrings.drop_near_duplicates = true", "write docstrings, describe"),
        (
            "drop_credentials = false\nonly = 'qna'",
            "mine a, mine b, mine c, assign splits, write assertions, describe",
        ),
        ("allow_licenses = 'unknown'", "license a, license b, license c, describe"),
        (
            "in_repo_shares = {train = 50, val = 25, test = 25}",
            "anchor a, anchor b, anchor c, write assertions, describe",
        ),
        (
            "docstrings.min_tokens = 1",
            "docstrings a, docstrings b, docstrings c, import A:a.jsonl, write docstrings, describe",
        ),
        (
            "rules = 'paper'\nonly = 'qna'",
            "license a, mine a, license b, mine b, license c, mine c, assign splits, write assertions, describe",
        ),
    ] {
        set(&sandbox, keys);
        check(&sandbox, "", expected);
        set(&sandbox, "");
        sandbox.try_build("").exits(0);
    }
}

#[test]
fn a_new_or_changed_source_runs_only_its_own_tasks() {
    let sandbox = built();
    let rest = "assign splits, write assertions, write docstrings, describe";
    set(&sandbox, "[[repo]]\nsource = 'd'");
    check(&sandbox, "", &format!("license d, mine d, anchor d, docstrings d, {rest}"));
    sandbox.repo("b").grow(1);
    sandbox.try_build("--dry-run").says("mine b: changed: commit");
    check(&sandbox, "", &format!("license b, mine b, anchor b, docstrings b, {rest}"));
    sandbox.write("a.jsonl", json_line("other"));
    check(&sandbox, "", "import A:a.jsonl, write docstrings, describe");

    fs::rename(sandbox.path("d"), sandbox.path("moved")).unwrap();
    set(&sandbox, "[[repo]]\nsource = 'd=moved'");
    check(&sandbox, "", "");
    set(&sandbox, "[[repo]]\nsource = 'moved'");
    check(&sandbox, "", rest);
}

#[test]
fn a_dry_run_of_a_remote_agrees_with_the_build_and_asks_nothing_of_it() {
    let sandbox = Sandbox::with(&[("origin", 3)]);
    let (repo, server) = (sandbox.repo("origin"), sandbox.repo("origin").serve(false));
    let all = "fetch a, license a, mine a, assign splits, write assertions, describe";
    let request = format!("a={}/o/n --only qna", server.url);
    assert_eq!(sandbox.would_run(&request).join(", "), all);
    assert!(server.requests().is_empty() && !sandbox.path("dataset").exists());
    check(&sandbox, &request, all);
    let request = format!("a={} --only qna --offline --cache-dir c --out o", repo.file_url());
    check(&sandbox, &request, all);
}

#[test]
fn a_dry_run_plans_no_docstrings_without_a_tokenizer() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    let all = "license a, mine a, anchor a, assign splits, write assertions, describe";
    check(&sandbox, "a --tokenizer ./absent", all);
}

#[test]
fn a_dry_run_with_locked_refuses_what_the_build_would() {
    let sandbox = built();
    sandbox.try_build("--dry-run --locked --seed 1").exits(2).says("seed 3407 -> 1");
    sandbox.repo("b").grow(1);
    sandbox.try_build("--dry-run --locked").exits(2).says("the repository b: commit");
}

#[test]
fn graph_prints_every_task_with_its_state_and_needs() {
    let sandbox = built();
    set(&sandbox, "tokenizer = 'sample'\ncap.per_commit = 2");
    let text = sandbox.run("graph").exits(0);
    text.says("cached  anchor a\n          needs mine a\n");
    text.says("run     write assertions: changed: cap\n").says("2 tasks would run, 15 cached.");
    let dot = sandbox.run("graph --dot").exits(0);
    dot.says("digraph build {").says("  1 [label=\"mine a\"];").says("  1 -> 2;");
    assert_eq!(dot.stdout.matches("style=filled").count(), 2);
}
