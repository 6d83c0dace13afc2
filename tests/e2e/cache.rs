//! What the cache holds, what an update takes from it, and how it is held to a size.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::support::{Sandbox, contents};

const ROOT: &str = "cache/repoquarry/repoquarry-v1";
const PINS: &str = "pins = {a = 'train', b = 'train', c = 'val'}";

fn cache_bytes(sandbox: &Sandbox) -> usize {
    contents(&sandbox.path(ROOT)).into_values().map(|bytes| bytes.len()).sum()
}

fn parts(sandbox: &Sandbox) -> BTreeSet<PathBuf> {
    contents(&sandbox.path(ROOT).join("tables")).into_keys().collect()
}

#[test]
fn an_update_encodes_only_its_repository_and_gives_the_bytes_of_a_cold_build() {
    let sandbox = Sandbox::with(&[("a", 8), ("b", 5), ("c", 4)]);
    sandbox.recipe(&format!("repos = ['a', 'b', 'c']\nonly = 'qna'\n{PINS}"));
    sandbox.build("");
    let before = parts(&sandbox);
    sandbox.repo("a").grow(3);
    let updated = sandbox.build("");
    // One part of `qna` and one of `commits` for each repository, and two more for the new rows.
    assert_eq!((before.len(), parts(&sandbox).len()), (6, 8));
    let cold = sandbox.build("--out cold --cache-dir cold-cache");
    assert_eq!(updated.tables, cold.tables);
    assert_eq!(updated.text("report.html"), cold.text("report.html"));
}

#[test]
fn a_lost_or_damaged_part_is_encoded_again() {
    let sandbox = Sandbox::with(&[("a", 8), ("b", 5), ("c", 4)]);
    sandbox.recipe(&format!("repos = ['a', 'b', 'c']\n{PINS}"));
    let expected = sandbox.build("").tables;
    for (number, (path, mut bytes)) in
        contents(&sandbox.path(ROOT).join("tables")).into_iter().enumerate()
    {
        let path = sandbox.path(ROOT).join("tables").join(path);
        bytes[40] ^= 1;
        match number % 2 {
            0 => std::fs::write(path, bytes).unwrap(),
            _ => std::fs::remove_file(path).unwrap(),
        }
    }
    assert_eq!(sandbox.build("--out again").tables, expected);
}

#[test]
fn the_report_is_the_same_whether_or_not_the_tables_are_read_back() {
    for flags in ["--context", "--only snapshots", "--only qna --no-cap --seed 5"] {
        let sandbox = Sandbox::with(&[("a", 40), ("b", 12), ("c", 9)]);
        sandbox.recipe(&format!("repos = ['a', 'b', 'c']\n{PINS}"));
        let tallied = sandbox.build(flags).text("report.html");
        // The tables stay as they are, so this report has nothing but them to go by.
        sandbox.remove("dataset/report.html");
        let again = sandbox.build(flags);
        assert_eq!((again.run.tasks_run(), again.text("report.html")), (0, tallied), "{flags}");
    }
}

#[test]
fn clean_says_what_the_cache_holds_and_a_dry_run_removes_nothing() {
    let sandbox = Sandbox::with(&[("o/n", 3)]);
    sandbox.run("clean --dry-run").exits(0).says("Would free 0 B of 0 B");
    sandbox.build(&sandbox.repo("o/n").file_url());
    let before = contents(&sandbox.path(ROOT));
    let run = sandbox.run("clean --dry-run").exits(0);
    run.says("clones").says("results of tasks").says("parts of tables").says("Would free");
    assert_eq!(contents(&sandbox.path(ROOT)), before);
    sandbox.run("clean --cache-limit 20").exits(2).says("a size with its unit");
}

#[test]
fn a_limit_drops_what_was_used_longest_ago() {
    let sandbox = Sandbox::with(&[("a", 9), ("b", 7), ("c", 4)]);
    let [a, b, c] = ["a", "b", "c"]
        .map(|it| format!("{it}={} --only qna --out to-{it}", sandbox.repo(it).file_url()));
    sandbox.build(&a);
    sandbox.build(&b);
    let limit = cache_bytes(&sandbox);
    // `a` was built first, and is used again after `b`.
    sandbox.remove("to-a/qna");
    sandbox.build(&a);
    sandbox.build(&format!("{c} --cache-limit {limit}B")).run.never_says("cache's limit");
    assert!(cache_bytes(&sandbox) <= limit);
    assert_eq!([&a, &c].map(|it| sandbox.would_run(it).len()), [0, 0]);
    assert_ne!(sandbox.would_run(&b).len(), 0);

    sandbox.run(&format!("clean --cache-limit {}B", limit / 2)).exits(0);
    assert!((1..=limit / 2).contains(&cache_bytes(&sandbox)));
}

#[test]
fn a_limit_that_one_build_exceeds_holds_with_a_warning() {
    let sandbox = Sandbox::with(&[("a", 6)]);
    sandbox.recipe("repos = 'a'\ncache_limit = '1 kB'");
    let first = sandbox.build("");
    first.run.says("needs more than the cache's limit");
    assert!(cache_bytes(&sandbox) <= 1000);
    assert_eq!(sandbox.build("").tables, first.tables);
}

#[test]
fn a_cache_that_another_build_uses_is_not_cut_down() {
    let sandbox = Sandbox::with(&[("a", 6)]);
    sandbox.build("a");
    let other = std::fs::File::open(sandbox.path(ROOT).join("lock")).unwrap();
    other.lock_shared().unwrap();
    sandbox.build("a --cache-limit 1B").run.says("another build is using the cache");
    assert!(cache_bytes(&sandbox) > 1000);
}

#[test]
fn a_limit_drops_what_an_update_replaced_and_keeps_what_the_next_one_needs() {
    let sandbox = Sandbox::with(&[("a", 30), ("b", 5), ("c", 4)]);
    let urls = ["a", "b", "c"].map(|it| format!("{it}={}", sandbox.repo(it).file_url()));
    sandbox.recipe(&format!("repos = {urls:?}\nonly = 'qna'\n{PINS}"));
    sandbox.build("");
    sandbox.repo("a").grow(1);
    sandbox.build("--update");
    let files = || BTreeSet::from_iter(contents(&sandbox.path(ROOT)).into_keys());
    let (before, limit) = (files(), cache_bytes(&sandbox) - 5000);
    sandbox.build(&format!("--cache-limit {limit}B")).run.never_says("cache's limit");
    let dropped = Vec::from_iter(before.difference(&files()).cloned());
    assert!(!dropped.is_empty() && dropped.iter().all(|path| !path.starts_with("clones")));

    let before = parts(&sandbox);
    assert_eq!(sandbox.build("--offline --out again").run.tasks_run(), 1);
    assert_eq!(parts(&sandbox), before);
}

#[test]
#[cfg(unix)]
fn clean_does_not_follow_a_link_out_of_the_cache() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    sandbox.build("a");
    sandbox.write("elsewhere/mine/notes.txt", "mine");
    std::os::unix::fs::symlink(sandbox.path("elsewhere"), sandbox.path(ROOT).join("clones"))
        .unwrap();
    for flags in ["--cache-limit 0B", ""] {
        sandbox.run(&format!("clean {flags}")).exits(0);
        assert_eq!(sandbox.read("elsewhere/mine/notes.txt"), "mine");
    }
}
