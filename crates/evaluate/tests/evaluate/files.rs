use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, LargeStringArray, RecordBatch};
use flate2::write::GzEncoder;
use parquet::arrow::ArrowWriter;
use repoquarry_evaluate::Run;
use serde_json::json;

use crate::fixture::{Bench, exact, json_lines};

#[test]
fn every_form_of_file_gives_the_same_result() {
    let bench = Bench::new();
    let mut pairs = bench.answers("cr_test");
    pairs.iter_mut().for_each(|(_, text)| text.push_str("  # \"NaN\\\"\n\n    more, code"));
    pairs[0].1.clear();
    let expected = bench.score(&[Run::from_pairs("run", pairs.clone())]).unwrap();
    assert_eq!(exact(&expected), 47.0 / 48.0);
    assert_eq!(
        expected.notes,
        ["Empty or null predictions count as wrong, and run has 1 among 48."]
    );

    let or_null = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let (mut untidy, mut csv) =
        ("\u{feff}".to_owned(), "\u{feff}note;prediction;id\r\n".to_owned());
    for (id, text) in &pairs {
        let prediction = json!(or_null(text));
        untidy += &format!(
            "{{\"doc\": 1, \"loss\": NaN, \"prediction\": {prediction}, \"id\": \"{id}\"}}\r\n \r\n"
        );
        csv += &format!("x;\"{}\";{id}\r\n\r\n", text.replace('"', "\"\""));
    }
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(json_lines(&pairs).trim_end().as_bytes()).unwrap();
    let ids: ArrayRef =
        Arc::new(LargeStringArray::from_iter_values(pairs.iter().map(|pair| &pair.0)));
    let texts: ArrayRef =
        Arc::new(LargeStringArray::from_iter(pairs.iter().map(|pair| or_null(&pair.1))));
    let batch = RecordBatch::try_from_iter([("id", ids), ("prediction", texts)]).unwrap();
    let mut parquet = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    parquet.write(&batch).unwrap();
    bench.write("run/a.jsonl", json_lines(&pairs[..10]));
    bench.write("run/deeper/b.jsonl", json_lines(&pairs[10..]));

    for path in [
        bench.write("run.jsonl", untidy),
        bench.write("run.CSV", csv),
        bench.write("run.jsonl.gz", gzip.finish().unwrap()),
        bench.write("run.parquet", parquet.into_inner().unwrap()),
        bench.path("run"),
    ] {
        assert_eq!(bench.score(&[Run::from_argument(&path)]).unwrap(), expected, "{path:?}");
    }
}

#[test]
fn half_a_surrogate_pair_costs_nothing_else() {
    let bench = Bench::new();
    let id = &bench.answers("cr_test")[0].0;
    let path =
        bench.write("a.jsonl", format!(r#"{{"id": "{id}", "prediction": " 'first' # \ud83d"}}"#));
    assert_eq!(exact(&bench.score(&[Run::from_argument(path)]).unwrap()), 1.0 / 48.0);
}

#[test]
fn a_mistake_is_reported_with_its_place() {
    let bench = Bench::new();
    let pairs = bench.answers("cr_test");
    let (id, good) = (&pairs[0].0, json_lines(&pairs[..2]));
    let unknown = "{\"id\": 7, \"prediction\": 3}\n";
    let padding = format!("{}\n", " ".repeat(1 << 20)).repeat(5);
    for (name, contents, start, middle) in [
        (
            "a.jsonl",
            format!("{good}\n{unknown}"),
            "a.jsonl, line 4: ",
            "an export may leave rows out",
        ),
        ("a.jsonl", format!("{good}{padding}{unknown}"), "a.jsonl, line 8: ", "the id \"7\";"),
        ("a.jsonl", unknown.to_owned(), "a.jsonl, line 1: ", "ids look like \""),
        ("a.jsonl", good.repeat(2), "a.jsonl, line 3: ", "repeated from a.jsonl, line 1;"),
        ("a.jsonl", format!("{good}{{\"id\": \"a"), "a.jsonl, line 3: ", "cut short"),
        (
            "a.jsonl",
            "{\"id\": \"a\", \"text\": \"\"}".into(),
            "a.jsonl, line 1: ",
            "no `prediction`",
        ),
        (
            "a.jsonl",
            "{\"id\": \"a\", \"prediction\": [1]}".into(),
            "a.jsonl, line 1: ",
            "not a string",
        ),
        ("a.json", "[{}]".into(), "a.json, line 1: ", "JSON array"),
        ("a.jsonl", "\n".into(), "a.jsonl: ", "no predictions"),
        (
            "a.csv",
            format!("id,prediction\n{id},\"a\nb\"\n\n{id},c\n"),
            "a.csv, line 5: ",
            "from a.csv, line 2;",
        ),
        ("a.csv", format!("id,prediction\n{id},\"a\nb\"\nnone,c\n"), "a.csv, line 4: ", "\"none\""),
        ("a.csv", "id,output\na,b\n".into(), "a.csv: ", "no column is named \"prediction\""),
        ("a.parquet", good.clone(), "a.parquet: ", "is not a Parquet table"),
    ] {
        let message = bench.refusal(bench.write(name, contents));
        assert!(message.starts_with(start) && message.contains(middle), "{message}");
    }
    assert!(
        bench.refusal(bench.path("absent.jsonl")).ends_with("check the path and its permissions")
    );
}

#[test]
fn a_run_is_named_by_its_argument() {
    let bench = Bench::new();
    let file = bench.write("lr=0.1/a.b.jsonl", "");
    assert_eq!(Run::from_argument(&file), Run::from_path("a.b", &file));
    assert_eq!(Run::from_argument(bench.path("lr=0.1/")).name(), "lr=0.1");
    assert_eq!(Run::from_argument("base=a=b.csv"), Run::from_path("base", "a=b.csv"));
    assert_eq!(Run::from_argument(format!("Qwen/Qwen3={}", file.display())).name(), "Qwen/Qwen3");

    let error = bench.score(&["a/run.csv", "b/run.jsonl"].map(Run::from_argument)).unwrap_err();
    assert!(error.to_string().starts_with("two runs are named \"run\""), "{error}");
}
