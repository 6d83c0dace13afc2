//! Odd repositories and files. The extract and python crates test each kind in depth.

use std::fs;

use crate::support::{Sandbox, select};

#[test]
fn a_repository_without_commits_or_tests_gives_a_valid_dataset_and_a_note() {
    let sandbox = Sandbox::new();
    sandbox.repo("empty");
    sandbox.repo("untested").commit(&[("a.py", "assert x == 1\n")]);
    for (name, note) in [("empty", "empty: no commits"), ("untested", "untested: no assertions")] {
        let dataset = sandbox.build(name);
        dataset.run.says(note);
        assert_eq!((dataset.tables.0.len(), dataset.rows("").len()), (19, 0));
        assert!(!dataset.text("README.md").contains("data_files"));
    }
}

#[test]
fn every_kind_of_clone_gives_the_same_bytes() {
    let sandbox = Sandbox::with(&[("bare", 5)]);
    sandbox.git("clone bare plain");
    sandbox.git("-C plain worktree add --detach ../linked");
    sandbox.git("clone --bare bare unconfigured");
    sandbox.remove("unconfigured/config");
    let expected = sandbox.build("a=bare").tables;
    for place in ["plain", "plain/.git", "linked", "unconfigured", &sandbox.repo("bare").file_url()]
    {
        assert_eq!(sandbox.build_afresh(&format!("a={place}")).tables, expected, "{place}");
    }
}

#[test]
fn odd_files_give_the_right_rows_or_are_reported() {
    let sandbox = Sandbox::new();
    let repo = sandbox.repo("odd");
    let files: [(&str, &[u8]); 7] = [
        ("test_crlf.py", b"\xef\xbb\xbfdef test_a():\r\n    assert a == [1,  # one\r\n 2]\r\n"),
        ("test_latin.py", b"# coding: latin-1\ns = '\xe9'; assert s == '\xe9'\n"),
        ("test_old.py", b"def test_b():\n\tprint 'x'\n\tassert_valid(frame)\n"),
        ("test_half.py", b"def test_c(:\n    assert lost\n\ndef test_d():\n    assert whole\n"),
        ("\"test_\\377 x.py\"", b"assert odd_name\n"),
        ("test_binary.py", b"assert '\xff'\n"),
        ("test_large.py", &b"assert large\n".repeat(100)),
    ];
    repo.commit(&files);
    let link = "M 120000 inline test_link.py\ndata 14\nassert linked\n";
    repo.import(&[format!("{link}M 160000 {} test_module.py\n", repo.head()).into_bytes()]);
    sandbox.recipe("repos = 'odd'\nno_cap = true\nonly = 'qna'\nlimits.file_bytes = 1000");

    let dataset = sandbox.build("");
    let rows = dataset.rows("qna");
    assert_eq!(
        select(&rows, "test_file lineno col_offset target"),
        [
            "test_\\xff x.py|1|0|odd_name",
            "test_crlf.py|2|4|[1, 2]",
            "test_half.py|5|4|whole",
            "test_latin.py|2|10|'é'",
            "test_old.py|3|1|frame)",
        ]
    );
    assert_eq!(rows[1]["prefix"], "def test_a():\n    assert a == ");
    dataset.run.says("test_binary.py").says("test_large.py").says("test_half.py");
}

#[test]
fn a_shallow_clone_is_built_with_a_warning_and_mined_again_once_whole() {
    let sandbox = Sandbox::with(&[("origin", 6)]);
    sandbox.git(&format!("clone --depth 2 {} cut", sandbox.repo("origin").file_url()));
    let dataset = sandbox.build("a=cut --quiet");
    dataset.run.says("warning: a is a shallow clone").says("git fetch --unshallow");
    assert_eq!(dataset.repository("a")["shallow"], true);
    assert_eq!(dataset.rows("commits").len(), 2);

    sandbox.git("-C cut fetch --unshallow");
    let dataset = sandbox.build("a=cut");
    dataset.run.never_says("shallow");
    assert_eq!(dataset.tables, sandbox.build_afresh("a=origin").tables);
}

#[test]
fn a_fork_stays_with_its_origin_under_every_seed() {
    let sandbox = Sandbox::with(&[("origin", 4), ("b", 4), ("c", 4)]);
    sandbox.git("clone --bare origin fork");
    sandbox.repo("fork").grow(2);
    let mut seen = Vec::new();
    for seed in 0..6 {
        let splits =
            sandbox.build(&format!("origin fork=fork b c --only qna --seed {seed}")).splits();
        assert_eq!(splits["origin"], splits["fork"]);
        assert!(splits["origin"] != splits["b"] && splits["b"] != splits["c"], "{splits:?}");
        seen.push(splits);
    }
    assert!(seen.iter().any(|splits| *splits != seen[0]), "the seed made no difference");
}

#[test]
fn a_repository_listed_twice_is_built_once() {
    let sandbox = Sandbox::with(&[("a", 4), ("other", 2)]);
    sandbox.git("clone --bare a copy");
    std::os::unix::fs::symlink("a", sandbox.path("link")).unwrap();
    fs::write(sandbox.path("list.txt"), "\u{feff}# mine\r\n\r\n./a/\r\na\r\n").unwrap();
    let expected = sandbox.build("a").tables;
    for twice in ["a ./a/ link", "a a=copy", "--repos-from list.txt"] {
        let dataset = sandbox.build_afresh(twice);
        dataset.run.says(" once");
        assert_eq!(dataset.tables, expected, "{twice}");
    }
    sandbox.try_build("a a=other").exits(2).says("both named a");
}
