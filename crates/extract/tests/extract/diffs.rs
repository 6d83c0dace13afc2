//! Diffs against `git diff` and `git apply`.

use crate::fixture::{Edits, Fixture, new_test, put, remove};
use crate::random;

/// Holds every diff of a history to git, and gives them all.
fn check(history: &[Edits], name: &str) -> String {
    let (fixture, mut all) = (Fixture::with(history), String::new());
    let mut previous: Option<String> = None;
    for commit in fixture.kept() {
        let (sha, diff) = (commit.sha, commit.diff);
        let expected = fixture.diff(previous.as_deref(), &sha);
        assert!(diff == expected, "{name}, {sha}:\n{diff}\nbut git has\n{expected}");
        // Git's own notice of a binary file does not apply either.
        if !diff.is_empty() && !diff.contains("\nBinary files ") {
            fixture.git(&format!("read-tree {}", previous.as_deref().unwrap_or("--empty")));
            fixture.git_with("apply --cached", diff.as_bytes());
            assert_eq!(fixture.diff(Some("--cached"), &sha), "", "{name}, {sha}");
        }
        all += &diff;
        previous = Some(sha);
    }
    all
}

#[test]
fn random_histories_give_gits_diffs() {
    let of = |seed| check(&random::history(seed, 80), &format!("seed {seed}"));
    let all: String = (0..3).map(of).collect();
    for met in [
        "\nsimilarity index 100%",
        "\nsimilarity index 8",
        "\nold mode ",
        "\ndeleted file mode ",
        "\nBinary files ",
        "\n\\ No newline",
        "..e69de29\ndiff",
        "\r\n",
        "é\n ",
        " @@ def ",
    ] {
        assert!(all.contains(met), "no diff has {met:?}");
    }
}

fn check_edit(old: &str, new: &str) {
    let history = [vec![put("a.py", old), new_test(1)], vec![put("a.py", new), new_test(2)]];
    assert_eq!(check(&history, "one edit").matches("diff --git").count(), 2);
}

#[test]
fn a_hunk_that_slides_far_keeps_its_context() {
    let file = |first, zeros| format!("{first}\nb\n{}]\n", "    0,\n".repeat(zeros));
    check_edit(&file("a", 200), &file("A", 201));
}

#[test]
fn lines_far_from_an_edit_decide_which_are_frequent() {
    let far: String = (0..60).map(|n| format!("far{n}\n\n")).collect();
    let near = |name: &str, count| (0..count).map(|n| format!("{name}{n}\n")).collect::<String>();
    let file = |name| [&far, &near("same", 60), &near(name, 5), "\n", &near(name, 5)].concat();
    check_edit(&file("old"), &file("new"));
}

#[test]
fn equally_good_sources_of_a_rename_are_chosen_as_in_git() {
    let text: String = (0..20).map(|n| format!("line {n}\n")).collect();
    let sources = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{name}.py"));
    let content = |n: usize| format!("{}{n}\n", &text[if n == 0 { 21 } else { 0 }..]);
    let mut first: Edits = sources.iter().enumerate().map(|(n, it)| put(it, content(n))).collect();
    first.push(new_test(1));
    let mut second: Edits = sources.iter().map(remove).collect();
    second.extend([put("x.py", content(8)), put("y.py", content(9)), new_test(2)]);
    assert_eq!(check(&[first, second], "ties").matches("rename from").count(), 2);
}
