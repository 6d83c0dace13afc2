//! Keeping benchmarks out of the training data, and measuring near-repeats.

use serde_json::{Value, json};

use crate::support::{Sandbox, docstring, function};

const SOLUTION: &str = "return sorted(w.lower() for w in value.split('-') if len(w) > 3 and w[0] != w[-1])[::2] + [value]";

fn test_with(name: &str, solution: &str) -> String {
    format!(
        "def test_{name}():\n    assert {name}() == 'planted'\n    def solve(value):\n        {solution}\n"
    )
}

#[test]
fn training_rows_and_pairs_that_hold_a_benchmark_are_dropped_with_their_item() {
    let sandbox = Sandbox::with(&[("a", 1)]);
    let (repo, copy) = (sandbox.repo("a"), SOLUTION.replace('\'', "\"").replace(" > ", ">"));
    let code = function("renamed", &docstring("words"), &copy);
    repo.commit(&[("test_early.py", test_with("early", &copy)), ("words.py", code)]);
    repo.grow(8);
    repo.commit(&[("test_late.py", test_with("late", &copy))]);
    let items = [
        json!({"task_id": "B/0", "code": "return 1"}),
        json!({"task_id": "B/1", "code": {"versions": [SOLUTION]}}),
    ];
    sandbox.write("bench.jsonl", format!("{}\n{}\n", items[0], items[1]));
    sandbox.write("bench.csv", format!("task_id,code\nB/0,return 1\nB/1,\"{SOLUTION}\"\n"));
    assert!(
        sandbox
            .build("a --no-cap")
            .select("qna", "test_file")
            .contains(&"test_early.py".to_owned())
    );

    for file in ["bench.jsonl", "bench.csv"] {
        let dataset =
            sandbox.build(&format!("a --no-cap --keep-rejected --decontaminate b={file}"));
        let files =
            [dataset.select("qna", "test_file"), dataset.select("snapshots/qna", "test_file")]
                .concat();
        assert!(
            !files.contains(&"test_early.py".to_owned())
                && files.contains(&"test_late.py".to_owned())
        );
        let rejected = dataset.select("docstrings-rejected", "function_name reason matched");
        assert_eq!(rejected, ["renamed|contaminated|b:B/1"]);
        let benchmark = &dataset.manifest["benchmarks"][0];
        assert_eq!(
            (&benchmark["matches"], &benchmark["items_too_short"]),
            (&json!({"B/1": 3}), &json!(1))
        );
        assert_eq!(dataset.manifest["dropped"]["contaminated"], 2);
        assert!(dataset.text("README.md").contains("| b | 2 | 1 |"));
    }
}

#[test]
fn no_prefix_context_or_diff_of_the_training_data_holds_a_benchmark() {
    let sandbox = Sandbox::with(&[("a", 1)]);
    let test = |name: &str| format!("def test_{name}():\n    assert {name}('a-b') == '{name}'\n");
    let solve = format!("def solve(value):\n    {SOLUTION}\n");
    let repo = sandbox.repo("a");
    repo.commit(&[
        ("words.py", solve.clone()),
        ("test_words.py", format!("from words import solve\n{}", test("solve"))),
        ("test_copy.py", format!("{}{solve}{}", test("above"), test("below"))),
    ]);
    repo.grow(8);
    sandbox
        .write("bench.jsonl", json!({"patch": format!("@@ -0,0 +1 @@\n+{SOLUTION}")}).to_string());
    let dataset = sandbox.build("a --no-cap --context --decontaminate b=bench.jsonl");
    let functions = dataset.select("qna", "test_function");
    let is_kept = |name: &str| functions.contains(&format!("test_{name}"));
    assert_eq!(["above", "below", "solve"].map(is_kept), [true, false, false]);
    for (table, column) in
        [("snapshots/qna", "prefix"), ("context", "text"), ("commits", "production_code_diff")]
    {
        let texts = dataset.select(table, column);
        assert!(!texts.is_empty() || table == "context");
        assert!(!texts.concat().contains("w.lower()"), "{table}");
    }
    assert_eq!(dataset.manifest["dropped"]["contaminated_diff"], 1);
    sandbox.run("verify dataset").exits(0);
}

#[test]
fn a_benchmark_that_cannot_screen_stops_the_build() {
    let sandbox = Sandbox::with(&[("a", 1)]);
    sandbox.write("short.jsonl", "{\"code\": \"return 1\"}");
    sandbox.try_build("a --decontaminate b=absent.jsonl").exits(2).says("absent.jsonl");
    sandbox.try_build("a --decontaminate b=short.jsonl").exits(2).says("nothing could match");
    sandbox.recipe(
        "repos = 'a'\n[[decontaminate]]\nname = 'b'\npath = 'short.jsonl'\ncolumns = 'cod'",
    );
    sandbox.try_build("").exits(2).says("column \"cod\"");
    assert!(!sandbox.path("dataset/manifest.json").exists());
}

#[test]
fn verify_counts_tests_that_nearly_equal_a_training_test() {
    let sandbox = Sandbox::new();
    let setup = String::from_iter((0..30).map(|n| format!("    step{n} = make{n}(size{n})\n")));
    let test = |name: &str, body: &str| {
        format!("def test_{name}():\n{body}    assert run() == '{name}'\n")
    };
    sandbox.repo("a").commit(&[("test_a.py", test("original", &setup))]);
    let others = test("copy", &setup.replace("size7)", "other)")) + &test("unlike", "    x = y\n");
    sandbox.repo("b").commit(&[("test_b.py", others)]);
    sandbox.recipe("repos = ['a', 'b']\npins = { a = 'train', b = 'cr_test' }");
    sandbox.build("");
    let found: Value = serde_json::from_str(&sandbox.run("verify dataset --json").stdout).unwrap();
    assert_eq!(found["near_repeats"], json!([{"suite": "cr_test", "rows": 2, "near_repeats": 1}]));
    assert_eq!(found["leakage"][0]["across_repositories"], 0);
}
