use std::ops::ControlFlow::Continue;

use repoquarry_evaluate::{Options, Run, evaluate};
use serde_json::{Value, json};

use crate::fixture::{Bench, exact};

const EARLIER: &str = "2026-01-02T09-00-00.000001";
const LATER: &str = "2026-01-02T10-00-00";

fn samples(bench: &Bench, is_right: bool) -> String {
    let sample = |doc: &Value| {
        let response = if is_right { doc["completion"].as_str().unwrap() } else { " 0" };
        json!({"doc_id": 0, "doc": doc, "resps": [[response]], "filtered_resps": ["filtered"]})
    };
    bench.rows("cr_test").iter().map(|doc| format!("{}\n", sample(doc))).collect()
}

#[test]
fn a_folder_of_the_harness_counts_its_newest_samples() {
    let bench = Bench::new();
    bench.write(&format!("out/model/results_{LATER}.json"), "{\n}");
    assert!(bench.refusal(bench.path("out")).contains("--log_samples"));

    for (time, is_right) in [(EARLIER, false), (LATER, true)] {
        bench.write(
            &format!("out/model/samples_repoquarry_cr_test_{time}.jsonl"),
            samples(&bench, is_right),
        );
    }
    bench.write(
        &format!("out/model/samples_gsm8k_{LATER}.jsonl"),
        r#"{"doc": {}, "resps": [["1"]]}"#,
    );
    let runs = [Run::from_argument(bench.path("out"))];
    let evaluation = bench.score(&runs).unwrap();
    assert_eq!(exact(&evaluation), 1.0);
    let [other_benchmark, rerun] = &evaluation.notes[..] else { panic!("{:?}", evaluation.notes) };
    assert!(other_benchmark.contains("gsm8k") && rerun.contains(EARLIER));

    // A sample tells which bracket was moved, so the dataset gives the same result.
    let on_dataset = evaluate(&bench.dataset, &runs, &Options::default(), |_| Continue(()));
    assert_eq!(on_dataset.unwrap(), evaluation);

    bench.write(
        &format!("out/other/samples_repoquarry_cr_test_{LATER}.jsonl"),
        samples(&bench, true),
    );
    assert!(bench.refusal(bench.path("out")).contains("each model as a run of its own"));
}
