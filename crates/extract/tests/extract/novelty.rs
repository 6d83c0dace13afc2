//! Which assertions are new under each rule set, and which replace another.

use repoquarry_extract::RuleSet;

use crate::fixture::{Edits, Fixture, mine, put, remove, settings, targets};

const A: &str = "def test_a():\n    assert f('a') == 1\n    assert g('a') == 2\n";
const B: &str = "def test_b():\n    assert f('b') == 3\n";

/// Each commit's edits, with its targets under `strict` and under `paper`.
#[track_caller]
fn check(history: &[(Edits, &str, &str)]) {
    let fixture = Fixture::with(&history.iter().map(|it| it.0.clone()).collect::<Vec<_>>());
    let shas = fixture.git("rev-list --reverse main");
    let [strict, paper] = [RuleSet::Strict, RuleSet::Paper].map(|rules| {
        let kept = mine(&fixture.path, &settings(rules)).unwrap().0;
        assert!(kept.iter().all(|commit| !targets(commit).is_empty()));
        let of = |sha| kept.iter().find(|it| it.sha == sha).map(targets).unwrap_or_default();
        shas.lines().map(of).collect::<Vec<_>>()
    });
    assert_eq!(strict, history.iter().map(|it| it.1).collect::<Vec<_>>(), "strict");
    assert_eq!(paper, history.iter().map(|it| it.2).collect::<Vec<_>>(), "paper");
}

fn file(parts: &[&str]) -> Edits {
    vec![put("tests/a.py", parts.concat())]
}

#[test]
fn moving_and_renaming() {
    let renamed = A.replace("test_a", "test_z");
    check(&[
        (file(&[A, B]), "1 2 3", "1 2 3"),
        (file(&["import os\n", A, B]), "", "1 2 3"),
        (file(&["import os\n", B, A]), "", "3 1 2"),
        (file(&["import os\n", B, &renamed]), "", "1 2"),
        (file(&["import os\n", B, &renamed, "    assert h() == 4\n"]), "4", "4"),
        (vec![b"R tests/a.py tests/b.py\n".to_vec()], "", ""),
        (vec![b"C tests/b.py tests/c.py\n".to_vec()], "", "3 1 2 4"),
        (vec![b"R tests/c.py c.py\n".to_vec()], "", ""),
    ]);
}

#[test]
fn an_edited_file_is_followed_to_its_new_name() {
    let edited = put("tests/b.py", [A, &B.replace('3', "4")].concat());
    check(&[(file(&[A, B]), "1 2 3", "1 2 3"), (vec![remove("tests/a.py"), edited], "3>4", "3>4")]);
}

#[test]
fn reformatting() {
    let black =
        "def test_a():\n    assert (f(u\"a\",)) == 1  # one\n    assert g(\n'a') == 2, 'why'\n";
    check(&[
        (file(&[A]), "1 2", "1 2"),
        (file(&["\n", &A.replace("    ", "\t").replace('\n', "\r\n\r\n")]), "", ""),
        (file(&[black]), "", "1 2"),
    ]);
}

#[test]
fn changing_and_reverting() {
    check(&[
        (file(&[A]), "1 2", "1 2"),
        (file(&[&A.replace('1', "5")]), "1>5", "1>5 2"),
        (file(&[A]), "", "5>1 2"),
        (file(&[&A.replace("g(", "h(").replace('2', "6")]), "6", "6"),
        (vec![remove("tests/a.py")], "", ""),
        (file(&[A]), "", "1 2"),
    ]);
}

#[test]
fn only_an_assertion_that_is_gone_from_the_same_function_is_replaced() {
    let function = |name: &str, values: &str| {
        let lines = values.split(' ').map(|value| format!("    assert next(it) == {value}\n"));
        file(&[&format!("def {name}():\n"), &lines.collect::<String>()])
    };
    check(&[
        (function("test_a", "1 2"), "1 2", "1 2"),
        (function("test_a", "1 2 1 3"), "1 3", "1 3"),
        (function("test_a", "1 4 1 5"), "2>4 3>5", "2>4 1 3>5"),
        (function("test_b", "6"), "6", "6"),
    ]);
}

#[test]
fn a_class_is_part_of_the_identity_and_one_commit_hides_nothing_from_itself() {
    let class = |name: &str, set_up: &str| {
        format!("class {name}:\n  def test(self):\n    {set_up}\n    assert x == 1\n")
    };
    check(&[
        (
            vec![put("tests/a.py", class("A", "a")), put("tests/b.py", class("A", "a"))],
            "1 1",
            "1 1",
        ),
        (file(&[&class("A", "b")]), "", "1"),
        (file(&[&class("A", "b"), &class("B", "c")]), "1", "1"),
    ]);
}

#[test]
fn mending_a_file_brings_nothing_back() {
    let conflict = "<<<<<<< HEAD\n    x = 1\n=======\n    x = 2\n>>>>>>> side\n";
    let undecodable = vec![put("tests/a.py", [B.as_bytes(), A.as_bytes(), b"# \xe9\n"].concat())];
    check(&[
        (file(&[B, A]), "3 1 2", "3 1 2"),
        (file(&[B, A, conflict]), "", ""),
        (file(&[B, A, "    x = 2\n"]), "", ""),
        (undecodable, "", ""),
        (vec![b"R tests/a.py tests/b.py\n".to_vec()], "", ""),
        (vec![put("tests/b.py", [B, A, "    assert x == 4\n"].concat())], "4", "4"),
    ]);
}

#[test]
fn the_rule_sets_count_different_files_and_forms() {
    let forms = "pytest.warns(W)\nself.assertBig(a, b)\nself.assertEqual(a, c)\n";
    check(&[
        (vec![put("latest.py", "assert 1\n")], "", "1"),
        (vec![put("build/test_a.py", "assert 2\n")], "2", ""),
        (vec![put("site-packages/test_a.py", "assert 3\n")], "", "3"),
        (vec![put("tests/a.md", "assert 4\n")], "", ""),
        (file(&[forms]), "W) b) c)", "c)"),
    ]);
}

#[test]
fn a_row_points_into_the_decoded_text() {
    let source = b"# coding: latin-1\r\nclass A:\r\n def test(self): s = '\xe9'; assert s == 1\r\n";
    let kept = Fixture::with(&[vec![put("test_a.py", source)]]).kept();
    let (text, row) = (&kept[0].files[0].text, &kept[0].files[0].rows[0]);
    let prefix = "# coding: latin-1\nclass A:\n def test(self): s = 'é'; assert s == ";
    assert_eq!(&text[..row.prefix_len], prefix);
    assert_eq!((row.line, row.column, &*row.kind, &*row.function), (3, 27, "assert", "test"));
}
