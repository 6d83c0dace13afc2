//! Damage to the cache costs time alone.

use std::path::Path;

use crate::support::{Sandbox, contents};

type Damage = fn(&mut Vec<u8>);

const DAMAGES: [(&str, Damage); 3] = [
    ("emptied", Vec::clear),
    ("cut short", |bytes| bytes.truncate(bytes.len() / 2)),
    ("garbled", |bytes| bytes.iter_mut().skip(3).step_by(97).for_each(|byte| *byte ^= 0x10)),
];

/// Returns how many files it changed.
fn damage(sandbox: &Sandbox, is_chosen: impl Fn(&str) -> bool, change: Damage) -> usize {
    let mut files = contents(&sandbox.path("cache"));
    files.retain(|path, _| is_chosen(path.to_str().unwrap()));
    for (path, bytes) in &mut files {
        let path = Path::new("cache").join(path);
        change(bytes);
        // Git's objects are read-only.
        sandbox.remove(path.to_str().unwrap());
        sandbox.write(path, bytes);
    }
    files.len()
}

#[test]
fn with_every_file_damaged_all_is_made_again() {
    let sandbox = Sandbox::with(&[("a", 8)]);
    sandbox.write("a.jsonl", crate::imports::json_line("size"));
    let request = "a --sample --import A=a.jsonl";
    let first = sandbox.build(request);
    for (name, change) in DAMAGES {
        assert!(damage(&sandbox, |_| true, change) > first.run.tasks_run());
        sandbox
            .try_build(&format!("{request} --dry-run"))
            .says("mine a: its cached result is damaged");
        let again = sandbox.build(request);
        again.run.says("the cached result of mine a is damaged");
        assert_eq!(again.run.tasks_run(), first.run.tasks_run(), "{name}");
        assert_eq!(again.tables, first.tables, "{name}");
    }
    damage(&sandbox, |path| path.contains("results"), DAMAGES[2].1);
    sandbox.repo("a").grow(2);
    assert_eq!(sandbox.build("a --out grown").tables, sandbox.build_afresh("a").tables);
}

#[test]
fn a_damaged_clone_is_fetched_again() {
    let sandbox = Sandbox::with(&[("origin", 12)]);
    let server = sandbox.repo("origin").serve(false);
    sandbox.recipe(&format!("repos = '{}/o/n'\nonly = 'qna'", server.url));
    let expected = sandbox.build("").tables;
    let [emptied, cut, garbled] = DAMAGES.map(|(_, change)| change);
    // A pack ends with blobs and a checksum, so this is noticed only while mining.
    let late: Damage = |bytes| *bytes.iter_mut().nth_back(30).unwrap() ^= 0xff;
    for (part, change, flags) in [
        (".pack", late, ""),
        (".pack", cut, ""),
        (".pack", garbled, "--update"),
        (".idx", emptied, ""),
        ("/refs/", garbled, "--update"),
        ("/config", garbled, ""),
        ("", emptied, ""),
    ] {
        let is_chosen = |path: &str| path.contains("clones") && path.contains(part);
        assert!(damage(&sandbox, is_chosen, change) > 0, "{part}");
        sandbox.remove("cache/repoquarry/repoquarry-v1/results");
        let dataset = sandbox.build(flags);
        assert_eq!(dataset.tables, expected, "{part}");
        if part != "/config" {
            dataset.run.says("the cached clone of o/n was damaged");
        }
    }
}

#[test]
fn a_clone_outlives_its_remote() {
    let sandbox = Sandbox::with(&[("o/n", 3)]);
    sandbox.recipe(&format!("repos = '{}'", sandbox.repo("o/n").file_url()));
    let expected = sandbox.build("").tables;
    sandbox.remove("o/n");
    sandbox.try_build("--update").exits(1).never_says("damaged");
    sandbox.run("clean --keep-clones").exits(0);
    assert_eq!(sandbox.build("--out again").tables, expected);
}

#[test]
fn clean_empties_the_cache_and_touches_nothing_else() {
    let sandbox = Sandbox::with(&[("origin", 3)]);
    let server = sandbox.repo("origin").serve(false);
    let request = format!("{}/o/n --cache-dir shared", server.url);
    sandbox.write("shared/mine/notes.txt", "mine");
    let tasks = sandbox.build(&request).run.tasks_run();

    sandbox.run("clean --cache-dir shared --keep-clones").exits(0).says("Freed");
    assert_eq!(sandbox.build(&format!("{request} --offline")).run.tasks_run(), tasks);
    sandbox.run("clean --cache-dir shared").exits(0);
    let left = contents(&sandbox.path("shared")).into_values();
    assert_eq!(left.flatten().collect::<Vec<_>>(), b"mine");
}
