//! Several samples of a row, a batch API's output, and what the harness did to a prompt.

use repoquarry_evaluate::{Evaluation, Run};
use serde_json::{Value, json};

use crate::fixture::{Bench, exact};

fn file(bench: &Bench, name: &str, lines_of: impl Fn(&Value) -> Vec<Value>) -> std::path::PathBuf {
    let lines = bench
        .rows("cr_test")
        .iter()
        .flat_map(lines_of)
        .map(|it| format!("{it}\n"))
        .collect::<String>();
    bench.write(name, lines)
}

fn scored(bench: &Bench, lines_of: impl Fn(&Value) -> Vec<Value>) -> Evaluation {
    let path = file(bench, "samples_repoquarry_cr_test_2026-01-02T10-00-00.jsonl", lines_of);
    bench.score(&[Run::from_path("run", path)]).unwrap()
}

#[test]
fn every_form_of_several_samples_gives_the_same_scores() {
    let bench = Bench::new();
    let listed = scored(&bench, |row| {
        vec![json!({"id": row["id"], "prediction": [" 0", row["completion"]]})]
    });
    assert_eq!(
        (exact(&listed), listed.report.runs[0].suites["cr_test"].pass_at["2"].mean),
        (0.5, 1.0)
    );

    let forms: [fn(&Value) -> Vec<Value>; 4] = [
        |row| {
            vec![
                json!({"id": row["id"], "sample": 1, "prediction": row["completion"]}),
                json!({"id": row["id"], "sample": 0, "prediction": " 0"}),
            ]
        },
        |row| {
            ["first", "vote"]
                .map(|it| json!({"doc": row, "filter": it, "resps": [[" 0", row["completion"]]]}))
                .to_vec()
        },
        |row| {
            vec![json!({"id": "request", "custom_id": row["id"], "error": null, "response":
            {"status_code": 200, "body": {"choices": [{"text": " 0"}, {"message": {"content": row["completion"]}}]}}})]
        },
        |row| {
            vec![json!({"id": row["id"], "prediction":
            [[{"role": "user", "content": "?"}, {"role": "assistant", "content": " 0"}], row["completion"]]})]
        },
    ];
    forms.into_iter().for_each(|form| assert_eq!(scored(&bench, form), listed));
}

#[test]
fn a_sample_that_stands_twice_or_a_list_of_numbers_is_refused() {
    let bench = Bench::new();
    let numbered = |row: &Value| {
        [0, 1, 1].map(|it| json!({"id": row["id"], "sample": it, "prediction": ""})).to_vec()
    };
    assert!(
        bench.refusal(file(&bench, "a.jsonl", numbered)).starts_with("a.jsonl, line 3: the id")
    );
    let unquoted = |row: &Value| vec![json!({"id": row["id"], "prediction": [1, 2]})];
    assert!(bench.refusal(file(&bench, "b.jsonl", unquoted)).contains("nor a list of strings"));
}

#[test]
fn a_failed_request_is_a_missing_row() {
    let bench = Bench::new();
    let evaluation = scored(&bench, |row| {
        vec![match row["assertion_type"] == "assert" {
            true => json!({"custom_id": row["id"], "response": {"status_code": 429, "body": {}}}),
            false => {
                json!({"custom_id": row["id"], "response": {"body": {"choices": [{"text": row["completion"]}]}}})
            }
        }]
    });
    assert_eq!(
        (exact(&evaluation), evaluation.report.runs[0].suites["cr_test"].missing),
        (0.5, 24)
    );
    assert!(evaluation.notes[0].contains("24 requests that failed"));
}

#[test]
fn a_prompt_that_was_wrapped_or_cut_is_noted() {
    let bench = Bench::new();
    let notes = |change: fn(&str) -> String| {
        let sample = |row: &Value| {
            let given = change(row["prompt"].as_str().unwrap());
            vec![
                json!({"doc": row, "resps": [[row["completion"]]], "arguments": {"gen_args_0": {"arg_0": given}}}),
            ]
        };
        scored(&bench, sample).notes.concat()
    };
    assert_eq!(notes(str::to_owned), "");
    assert!(notes(|it| format!("<user>{it}<assistant>")).contains("wrapped 48 prompts"));
    assert!(notes(|it| it[5..].to_owned()).contains("cut or changed 48 prompts"));

    let task = json!({"repoquarry_cr_test": {"generation_kwargs": {"max_gen_toks": 256}}});
    let results =
        json!({"config": {"model": "local-completions"}, "max_length": 2047, "configs": task});
    bench.write("results_2026-01-02T10-00-00.json", results.to_string());
    assert!(notes(str::to_owned).contains("its last 1,791 tokens"));
}
