//! Odd paths, entries, commits and graphs.

use repoquarry_extract::{Error, Settings};

use crate::fixture::{Fixture, all_targets, mine, new_test, put, put_as, test};

#[test]
fn links_submodules_and_vendored_folders_are_ignored() {
    let submodule = |path: &str| format!("M 160000 {} {path}\n", "1".repeat(40)).into_bytes();
    let link = |path: &str| put_as("120000", path, test(8));
    let fixture = Fixture::with(&[
        vec![link("tests/test_x.py"), submodule("tests/test_y.py"), put("a/venv/test.py", test(9))],
        vec![link("link.py"), submodule("module.py"), put("venv/b.py", "b\n"), new_test(1)],
        vec![put("link.py", "a\n"), put("tests/test_x.py", test(2))],
        vec![link("link.py"), link("tests/test_x.py"), new_test(3)],
    ]);
    let kept = fixture.kept();
    assert_eq!(all_targets(&kept), ["1", "2", "3"]);
    let modes: Vec<_> = kept.iter().map(|commit| commit.diff.lines().nth(1)).collect();
    assert_eq!(modes, [None, Some("new file mode 100644"), Some("deleted file mode 100644")]);
}

#[test]
fn odd_paths_give_rows_and_gits_headers() {
    let names: [&[u8]; 6] = [b"a b", b"a\"b\\", b"a\tb\n \x7f", "é".as_bytes(), b"\xe8", b"\xe9"];
    let files = |folder: &str, extension: &str, content: fn(usize) -> String| {
        let path = |name| [folder.as_bytes(), name, extension.as_bytes()].concat();
        names.iter().enumerate().flat_map(|(n, name)| put(path(name), content(n))).collect()
    };
    let fixture = Fixture::with(&[
        vec![files("tests/", ".py", test), files("src/", ".py", |n| format!("x = {n}\n"))],
        vec![b"R src lib\n".to_vec(), new_test(7)],
    ]);
    let kept = fixture.kept();
    let paths: Vec<_> = kept[0].files.iter().map(|file| &file.path["tests/".len()..]).collect();
    assert_eq!(paths, [r"\xe8.py", r"\xe9.py", "a\tb\n \x7f.py", "a b.py", "a\"b\\.py", "é.py"]);
    assert_eq!(kept[0].diff, fixture.diff(None, "main~"));
    assert_eq!(kept[1].diff, fixture.diff(Some("main~"), "main"));
    assert_eq!(kept[1].diff.matches("rename from").count(), names.len());
}

#[test]
fn odd_authors_give_rows_and_a_date() {
    let fixture = Fixture::with(&[vec![new_test(1)]]);
    let tree = fixture.git("rev-parse main^{tree}");
    for (people, timestamp) in [
        (&b"author A <a> 60 +0530\ncommitter <> 0 +0000\n"[..], "1970-01-01T05:31:00+05:30"),
        (b"author A <a> 60 +051800\ncommitter <> 0 +0000\n", "1970-01-01T00:01:00+00:00"),
        (b"author \xe9 <a <b>> 60 -0100\ncommitter <> 0 +0000\n", "1969-12-31T23:01:00-01:00"),
        (b"author <> 99999999999999999999 +0000\ncommitter <> 5\n", "1970-01-01T00:00:05+00:00"),
        (b"committer C <c> 120 +0000\n", "1970-01-01T00:02:00+00:00"),
        (b"", "1970-01-01T00:00:00+00:00"),
    ] {
        let message = b"\nparent in the message\nauthor B <b> 7 +0000\n";
        let content = [format!("tree {tree}\n").as_bytes(), people, message].concat();
        let sha = fixture.object("commit", content);
        std::fs::write(fixture.path.join(".git/HEAD"), &sha).unwrap();
        let kept = fixture.kept();
        assert_eq!(all_targets(&kept), ["1"]);
        assert_eq!((&kept[0].sha, &*kept[0].timestamp), (&sha, timestamp));
    }
}

#[test]
fn modes_that_old_versions_of_git_wrote_are_read() {
    let fixture = Fixture::empty("");
    let tree = |entry: &str, id: String| {
        let bytes = (0..id.len()).step_by(2).map(|at| u8::from_str_radix(&id[at..at + 2], 16));
        let content: Vec<_> = entry.bytes().chain([0]).chain(bytes.map(Result::unwrap)).collect();
        fixture.object("tree", content)
    };
    let top = tree("040000 tests", tree("100664 a.py", fixture.object("blob", test(1))));
    let sha = fixture.object("commit", format!("tree {top}\n\n"));
    std::fs::write(fixture.path.join(".git/HEAD"), sha).unwrap();
    assert_eq!(all_targets(&fixture.kept()), ["1"]);
}

#[test]
fn first_parents_decide_the_order_whatever_the_dates() {
    // Branch, date, parents, and the tests that it has beyond its first parent's.
    let commits: [(&str, u32, &str, &[usize]); 7] = [
        ("main", 900, "", &[1]),
        ("left", 950, "from :1\n", &[2]),
        ("main", 100, "", &[3]),
        ("main", 500, "merge :2\n", &[2]),
        ("right", 10, "from :1\n", &[5, 9]),
        ("unrelated", 20, "", &[6]),
        ("main", 400, "merge :5\nmerge :6\n", &[5, 6]),
    ];
    let mut stream = Vec::new();
    for (mark, (branch, date, parents, tests)) in (1..).zip(commits) {
        let header = format!("commit refs/heads/{branch}\nmark :{mark}\n");
        stream.extend(format!("{header}committer <> {date} +0000\ndata 0\n{parents}").bytes());
        stream.extend(tests.iter().flat_map(|&n| new_test(n)));
    }
    let fixture = Fixture::empty("");
    fixture.git_with("fast-import", &stream);

    let (kept, end) = mine(&fixture.path, &Settings::default()).unwrap();
    assert_eq!(all_targets(&kept), ["1", "3", "2", "5 6"]);
    let shas: Vec<_> = kept.iter().map(|commit| commit.sha.as_str()).collect();
    assert_eq!(shas.join("\n"), fixture.git("rev-list --first-parent --reverse main"));
    let roots = fixture.git("rev-list --max-parents=0 main");
    let mut roots: Vec<_> = roots.lines().collect();
    roots.sort_unstable();
    assert_eq!(end.roots().collect::<Vec<_>>(), roots);

    let before = |limit| fixture.open().find_ancestor(shas[3], |_, date| date < limit).unwrap();
    assert_eq!([before(400), before(100)], [Some(shas[1].to_owned()), None]);
}

#[test]
fn no_commits_and_no_tests_are_not_errors() {
    assert_eq!(Fixture::empty("").open().resolve(None).unwrap(), None);
    assert_eq!(Fixture::empty("--bare").open().resolve(None).unwrap(), None);
    let untested = Fixture::with(&[vec![], vec![put("a.py", "assert a == 1\n")], vec![]]);
    assert_eq!(untested.kept(), []);
    untested.git("symbolic-ref HEAD refs/heads/master");
    assert!(matches!(untested.open().resolve(None), Err(Error::UnbornHead)));
}

#[test]
fn revisions_resolve_as_in_git() {
    let origin = Fixture::with(&[vec![new_test(1)], vec![new_test(2)]]);
    origin.git("branch side main~");
    let clone = origin.cloned("", "clone");
    for command in ["tag light main~", "tag -m 1 v1 main~", "tag -m 2 v2 v1", "branch config v1"] {
        clone.git(command);
    }
    let (repository, first) = (clone.open(), clone.git("rev-parse main~"));
    let (tag, tree) = (clone.git("rev-parse v2"), clone.git("rev-parse main^{tree}"));
    for name in ["side", "light", "v2", "refs/tags/v1", "config", &first, &first[..8], &tag] {
        assert_eq!(repository.resolve(Some(name)).unwrap().as_ref(), Some(&first), "{name}");
    }
    for name in ["nope", "", "../config", &tree, &"a".repeat(40), &format!("{first:0<64}")] {
        let result = repository.resolve(Some(name));
        assert!(matches!(result, Err(Error::UnknownRevision(_))), "{name}: {result:?}");
    }
    let result = repository.files(&"a".repeat(64), |_| true);
    assert!(matches!(result, Err(Error::MissingObject(_))), "{result:?}");
}
