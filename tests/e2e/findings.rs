//! What the summary, the report, the card and the page of scores tell their reader.

use serde_json::{Value, json};

use crate::support::{Sandbox, read_rows};

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn the_summary_and_the_report_give_the_share_of_a_dominant_repository() {
    let sandbox = Sandbox::with(&[("a", 12), ("big", 20), ("small", 3)]);
    sandbox.recipe(
        "repos = ['a', 'big', 'small']\npins = { a = 'train', big = 'cr_val', small = 'cr_val' }",
    );
    let dataset = sandbox.build("");
    let ids = dataset.select("qna/cr_val", "repo_id");
    let share = 100.0 * ids.iter().filter(|id| *id == "big").count() as f64 / ids.len() as f64;
    let findings = data_of(&dataset.text("report.html"))["findings"].clone();
    assert!(
        findings[0]["text"].as_str().unwrap().contains(&format!("big is {share:.0}% of cr_val"))
    );
    assert!(
        findings[1]["text"]
            .as_str()
            .unwrap()
            .contains("cr_val has 2 repositories; cr_test has no rows")
    );

    // The second build has nothing to do, and still says the same.
    for summary in [dataset.run.stdout.clone(), sandbox.build("").run.stdout] {
        for finding in findings.as_array().unwrap() {
            assert!(one_line(&summary).contains(finding["text"].as_str().unwrap()), "{summary}");
        }
        assert!(!summary.lines().any(|line| line.ends_with(" 0")), "{summary}");
    }
    assert!(
        dataset.text("report.html").contains("rows from a, big and small · dataset report</title>")
    );
}

#[test]
fn a_source_that_gives_nothing_says_why() {
    let sandbox = Sandbox::new();
    sandbox.repo("web").commit(&[("index.js", "export default 1\n")]);
    sandbox.repo("plain").commit(&[("main.py", "def main():\n    pass\n")]);
    let run = sandbox.build("web plain").run;
    run.says("web: no rows: it has no Python files").never_says("Suite").never_says("kept");
    run.says("plain: no assertions: none of its Python files is a test");
    run.says("plain: no docstring pairs: none of its functions has a docstring");
}

#[test]
fn a_step_that_did_not_run_is_not_shown_as_no_drops() {
    let sandbox = Sandbox::with(&[("a", 2)]);
    let card = sandbox.build("a --tokenizer none").text("README.md");
    assert!(
        card.contains("too\\_few\\_tokens | not run |") && card.contains("markup | 0 |"),
        "{card}"
    );
}

#[test]
fn the_page_of_scores_shows_the_rows_on_which_runs_disagree() {
    let sandbox = Sandbox::with(&[("a", 30)]);
    sandbox.build("a");
    sandbox.run("export dataset bench --tokenizer sample").exits(0);
    let rows = read_rows(&sandbox.path("bench/ir_test.parquet"));
    for (name, wrong) in [("good", 0), ("bad", 3)] {
        let line = |at: usize| {
            let prediction = if at < wrong { "</script>" } else { &rows[at]["completion"] };
            format!("{}\n", json!({"id": rows[at]["id"], "prediction": prediction}))
        };
        sandbox.write(format!("{name}.jsonl"), String::from_iter((0..rows.len()).map(line)));
    }
    for folder in ["bench", "dataset"] {
        let run = sandbox
            .run(&format!("score {folder} good.jsonl bad.jsonl --json --html page.html"))
            .exits(0);
        let data = data_of(&sandbox.read("page.html"));
        assert_eq!(data["scores"], serde_json::from_str::<Value>(&run.stdout).unwrap());
        assert_eq!(
            (data["rows"].as_array().unwrap().len(), &data["disagreements"]),
            (3, &json!(3))
        );
        assert_eq!(data["rows"][0]["answers"][1], json!([false, "</script>"]));
        assert!(data["rows"][0]["input"].as_str().unwrap().trim_end().ends_with("=="));
    }
    sandbox
        .run("score dataset good.jsonl --html dataset/report.html")
        .exits(2)
        .says("is there already");
}
