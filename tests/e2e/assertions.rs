//! The rows of `qna`, `commits` and `snapshots`.

use serde_json::json;

use crate::support::{Sandbox, select};

const FIRST: &str = "def test_add():\n    assert add(1, 2) == 3\n";
const UNITTEST: &str = "class TestAdd(TestCase):\n    def test_text(self):\n        \
                        self.assertEqual(add('a', 'b'), 'ab', 'why')\n";

/// A history that adds, modifies, shifts and moves assertions.
fn calculator() -> Sandbox {
    let sandbox = Sandbox::new();
    let (repo, second) = (sandbox.repo("calc"), FIRST.replace("== 3", "== 3.0"));
    repo.commit(&[("calc.py", "x = 1\n"), ("tests/test_a.py", FIRST), ("notes.txt", "no\n")]);
    repo.commit(&[("calc.py", "x = 2\n"), ("venv/lib.py", "y = 1\n")]);
    repo.commit(&[("tests/test_a.py", &*second), ("tests/test_b.py", UNITTEST)]);
    let shifted = format!("import calc\n{second}");
    repo.commit(&[("tests/test_a.py", &shifted)]);
    repo.commit(&[("tests/test_a.py", ""), ("tests/test_moved.py", &shifted)]);
    repo.commit(&[("latest.py", "assert version > 10\n")]);
    sandbox
}

#[test]
fn strict_rules_give_each_assertion_once_with_its_event() {
    let sandbox = calculator();
    let dataset = sandbox.build("calc --no-cap");
    let rows = dataset.rows("qna/cr_train");
    assert_eq!(
        select(&rows, "repo_id commit_index test_file lineno col_offset test_function"),
        [
            "calc|0|tests/test_a.py|2|4|test_add",
            "calc|1|tests/test_a.py|2|4|test_add",
            "calc|1|tests/test_b.py|3|8|test_text",
        ]
    );
    assert_eq!(
        select(&rows, "assertion_type target assertion_event_type old_target"),
        ["assert|3|added|null", "assert|3.0|modified|3", "self.assertEqual|'ab')|added|null"]
    );
    assert_eq!(rows[0]["prefix"], "def test_add():\n    assert add(1, 2) == ");
    assert_eq!(rows[2]["prefix"], UNITTEST.strip_suffix("'ab', 'why')\n").unwrap());

    let repo = sandbox.repo("calc");
    let [first, second] = [5, 3].map(|back| repo.git(&format!("rev-parse main~{back}")));
    let columns = "commit_sha commit_timestamp n_new_assertions n_added_assertions \
                   n_modified_assertions";
    assert_eq!(
        dataset.select("commits", columns),
        [
            format!("{first}|2020-01-01T12:00:00+00:00|1|1|0"),
            format!("{second}|2020-01-03T12:00:00+00:00|2|1|1"),
        ]
    );
    let diffs = [format!("show --format= {first}"), format!("diff {first} {second}")];
    let diffs = diffs.map(|command| repo.git(&format!("{command} -- calc.py")) + "\n");
    assert_eq!(dataset.select("commits", "production_code_diff"), diffs);
}

#[test]
fn paper_rules_repeat_what_shifts_and_take_any_path_with_test_in_it() {
    let sandbox = calculator();
    let dataset = sandbox.build("calc --no-cap --rules paper");
    assert_eq!(
        dataset.select("qna", "commit_index in_repo_split test_file lineno target"),
        [
            "0|train|tests/test_a.py|2|3",
            "1|train|tests/test_a.py|2|3.0",
            "1|train|tests/test_b.py|3|'ab')",
            "2|val|tests/test_a.py|3|3.0",
            "3|test|latest.py|1|10",
        ]
    );
}

#[test]
fn a_recipe_chooses_test_paths_and_vendored_folders() {
    let sandbox = calculator();
    sandbox.recipe("repos = 'calc'\ntest_paths = 'latest.py'\nvendored = 'tests'\nno_cap = true");
    let dataset = sandbox.build("");
    assert_eq!(dataset.select("qna", "test_file target"), ["latest.py|10"]);
    let diff = &dataset.rows("commits")[0]["production_code_diff"];
    assert!(diff.contains("venv/lib.py") && !diff.contains("tests/"), "{diff}");
}

#[test]
fn commits_are_split_in_order() {
    for (commits, shares, expected) in [
        (1, "", [1, 0, 0]),
        (2, "", [2, 0, 0]),
        (3, "", [1, 1, 1]),
        (21, "", [16, 2, 3]),
        (10, "train = 50, val = 20, test = 30", [5, 2, 3]),
    ] {
        let sandbox = Sandbox::with(&[("a", commits)]);
        sandbox.recipe(&format!("repos = 'a'\nin_repo_shares = {{{shares}}}"));
        let names = ["train", "val", "test"].into_iter().zip(expected);
        let expected = Vec::from_iter(names.flat_map(|(name, count)| vec![name; count]));
        assert_eq!(sandbox.build("").select("commits/cr_train", "in_repo_split"), expected);
    }
}

#[test]
fn ten_repositories_are_split_eight_one_one_and_only_training_rows_are_capped() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let sandbox = Sandbox::with(&names.map(|name| (name, 10)));
    let dataset = sandbox.build(&names.join(" "));
    // Each has 51 assertions. The 40 of its train commits hold 8 trivial and 3 over the cap.
    assert_eq!(
        dataset.manifest["suites"],
        json!({"train": 8 * 29, "ir_val": 8 * 5, "ir_test": 8 * 6, "cr_val": 51, "cr_test": 51})
    );
    let dropped = &dataset.manifest["dropped"];
    assert_eq!([&dropped["trivial_target"], &dropped["over_cap"]], [8 * 8, 8 * 3]);
    let rows = ["cr_train", "cr_val", "cr_test"].map(|it| dataset.rows(&format!("qna/{it}")).len());
    assert_eq!(rows, [8 * 40, 51, 51]);
    assert_eq!(dataset.select("commits/cr_train", "n_new_assertions")[..6].concat(), "345678");
}

#[test]
fn smartcap_on_an_uncapped_build_gives_the_rows_of_a_capped_one() {
    let sandbox = Sandbox::with(&[("a", 20), ("b", 8)]);
    let mut seen = Vec::new();
    for (seed, keys, flags) in [(3407, "", ""), (5, "", ""), (5, "per_file = 2", "--per-file 2")] {
        sandbox
            .recipe(&format!("repos = ['a', 'b']\nseed = {seed}\npins.a = 'train'\n[cap]\n{keys}"));
        let capped = sandbox.build("--out capped").rows("qna/cr_train");
        let whole = sandbox.build("--no-cap");
        assert!(whole.rows("qna/cr_train").len() > capped.len());
        let table = "dataset/qna/cr_train.parquet";
        sandbox.run(&format!("smartcap {table} {table} --seed {seed} {flags}")).exits(0);
        assert_eq!(whole.rows("qna/cr_train"), capped);
        assert!(!seen.contains(&capped), "the setting made no difference");
        seen.push(capped);
    }
}

#[test]
fn snapshots_train_on_what_is_alive_at_the_anchor() {
    let sandbox = Sandbox::new();
    let repo = sandbox.repo("a");
    let test =
        |name: &str, target: &str| format!("def test_{name}():\n    assert f() == {target}\n");
    let start = format!("import os\nassert os\n{}{}", test("one", "'text'"), test("two", "[1]"));
    repo.commit(&[("test_a.py", &start), ("test_gone.py", &test("gone", "None"))]);
    repo.commit(&[("test_a.py", &*(start + &test("three", "True"))), ("test_gone.py", "")]);
    let anchor = repo.head();
    repo.commit(&[("test_val.py", test("val", "12"))]);
    repo.commit(&[("test_test.py", test("test", "g(1)"))]);
    sandbox.recipe("repos = 'a'\nin_repo_shares = {train = 50, val = 25, test = 25}");

    let dataset = sandbox.build("");
    let training = dataset.rows("snapshots/qna/train");
    assert_eq!(
        select(&training, "target difficulty anchor_index"),
        ["'text'|string_literal|1", "[1]|collection|1", "True|bool_literal|1"]
    );
    let prefix = &training[1]["prefix"];
    assert!(prefix.starts_with("import os\n") && !prefix.contains("test_one"), "{prefix}");
    assert!(prefix.ends_with("def test_two():\n    assert f() == "), "{prefix}");
    assert_eq!(dataset.manifest["dropped"]["snapshot_outside_function"], 1);
    assert_eq!(dataset.select("snapshots/commits/train", "commit_sha"), [&*anchor]);
    for (suite, target) in [("ir_val", "12"), ("ir_test", "g(1)")] {
        let rows = dataset.select(&format!("snapshots/qna/{suite}"), "target anchor_sha");
        assert_eq!(rows, [format!("{target}|{anchor}")]);
    }
}

#[test]
fn only_writes_the_parts_asked_for_and_removes_the_others() {
    let sandbox = Sandbox::with(&[("a", 5), ("b", 4), ("c", 3)]);
    let all = sandbox.build("a b c").tables;
    for (only, folders) in [
        ("qna", &["qna", "commits"][..]),
        ("snapshots", &["snapshots"]),
        ("docstrings,snapshots", &["docstrings", "snapshots"]),
        ("qna,docstrings", &["qna", "commits", "docstrings"]),
    ] {
        let mut expected = all.clone();
        expected.0.retain(|path, _| folders.iter().any(|folder| path.starts_with(folder)));
        assert_eq!(sandbox.build(&format!("a b c --only {only}")).tables, expected, "{only}");
    }
    let alone = sandbox.build("a b c --only docstrings");
    assert_eq!(alone.select("docstrings/train", "cross_repo_split"), ["null"; 5]);
    assert!(!sandbox.path("dataset/qna").exists());
}
