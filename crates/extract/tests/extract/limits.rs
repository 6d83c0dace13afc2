//! What is left out is counted, both in a history and at one commit.

use repoquarry_extract::{Error, Rules, Settings, Skipped};

use crate::fixture::{Fixture, all_targets, mine, new_test, put, remove, test};

/// Each reason with its count and places, without their commits.
fn report(skipped: &Skipped) -> Vec<String> {
    let line = |(reason, count, places): (&str, u64, &[String])| {
        let places: Vec<_> = places.iter().map(|it| it.split_once(':').unwrap().1).collect();
        format!("{reason}: {count} {}", places.join(" "))
    };
    skipped.reasons().map(line).collect()
}

#[test]
fn test_files_that_cannot_be_used_are_reported() {
    let mut settings = Settings::default();
    (settings.limits.file_bytes, settings.limits.prefix_bytes) = (1000, 2000);
    let deep = format!("def test():\n    assert {}1{}\n", "(".repeat(300), ")".repeat(300));
    let fixture = Fixture::with(&[
        vec![
            put("tests/fits.py", format!("{:#<1000}", test(1))),
            put("tests/large.py", format!("{:#<1001}", test(2))),
            put("tests/dense.py", "assert 3\n".repeat(30)),
            put("tests/latin.py", b"assert '\xe9'\n"),
            put("tests/deep.py", deep + &test(4)),
        ],
        vec![put("tests/large.py", format!("{:#<1002}", test(2)))],
    ]);
    let (kept, end) = mine(&fixture.path, &settings).unwrap();
    assert_eq!(all_targets(&kept), ["4 1"]);
    let expected = |versions: u32| {
        [
            "definition skipped: brackets nested more than 200 deep: 1 tests/deep.py:2",
            "file skipped: it is not valid utf-8: 1 tests/latin.py",
            "file skipped: its prefixes are over the size limit: 1 tests/dense.py",
            &format!("file skipped: over the size limit: {versions} tests/large.py"),
        ]
        .map(str::to_owned)
    };
    assert_eq!(report(end.skipped()), expected(2));

    let (rules, mut skipped) = (Rules::new(&settings).unwrap(), Skipped::default());
    let alive = fixture.open().assertions_at(&kept[0].sha, &rules, &mut skipped).unwrap();
    assert_eq!((alive.len(), report(&skipped)), (2, expected(1).to_vec()));
}

#[test]
fn a_diff_that_is_not_exact_is_reported() {
    let mut settings = Settings::default();
    (settings.limits.file_bytes, settings.limits.diff_bytes) = (100, 150);
    let sized = |path: &str, size| put(path, path[..1].repeat(size));
    let files = [("a.py", 101), ("b.py", 100), ("c.py", 51), ("d.py", 48)];
    let mut edits = files.map(|(path, size)| sized(path, size)).to_vec();
    edits.extend([put("e.md", b"\xe9\n"), new_test(1)]);
    let (kept, end) = mine(&Fixture::with(&[edits]).path, &settings).unwrap();
    let names: Vec<_> = kept[0].diff.lines().filter_map(|it| it.strip_prefix("+++ b/")).collect();
    assert_eq!(names, ["b.py", "d.py", "e.md"]);
    assert!(kept[0].diff.ends_with("+\u{fffd}\n"));
    let expected = [
        "bytes that are not UTF-8 replaced in the diff: 1 e.md",
        "left out of the diff: diff over the size limit: 1 c.py",
        "left out of the diff: file over the size limit: 1 a.py",
    ];
    assert_eq!(report(end.skipped()), expected);
}

#[test]
fn folders_nested_too_deep_are_refused() {
    let nested = |depth| Fixture::with(&[vec![put("a/".repeat(depth) + "test.py", test(1))]]);
    assert_eq!(all_targets(&nested(256).kept()), ["1"]);
    assert!(matches!(mine(&nested(257).path, &Settings::default()), Err(Error::TreeTooLarge)));
}

#[test]
fn one_commit_gives_its_living_assertions_and_its_files() {
    let whole = test(1) + &test(3) + "# The end.\n";
    let fixture = Fixture::with(&[
        vec![new_test(1), new_test(2), put("a.py", test(7)), put("venv/test.py", test(8))],
        vec![remove("tests/test_2.py"), put("tests/test_1.py", &whole), put("tests/b.py", "b\n")],
        vec![new_test(4)],
    ]);
    let (repository, sha) = (fixture.open(), fixture.git("rev-parse main~"));
    let rules = Rules::new(&Settings::default()).unwrap();
    let alive = repository.assertions_at(&sha, &rules, &mut Skipped::default()).unwrap();
    let [file] = &alive[..] else { panic!("{alive:?}") };
    assert_eq!((&*file.path, &*file.text), ("tests/test_1.py", &whole));
    assert_eq!(file.rows.iter().map(|row| &*row.target).collect::<Vec<_>>(), ["1", "3"]);

    let files = repository.files(&sha, |path| path != "venv/").unwrap();
    let lines = files.iter().map(|it| format!("100644 blob {}\t{}", it.blob_id(), it.path()));
    assert_eq!(lines.collect::<Vec<_>>().join("\n"), fixture.git("ls-tree -r main~ a.py tests"));
    let read = |max_bytes| repository.read(&files[1], max_bytes).unwrap();
    assert_eq!([read(2), read(1)], [Some(b"b\n".to_vec()), None]);
}
