//! Docstring pairs from existing tables.

use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use flate2::write::GzEncoder;
use parquet::arrow::ArrowWriter;
use serde_json::json;

use crate::support::{Sandbox, docstring, function};

fn code(name: &str) -> String {
    function(name, &docstring(name), "return abs(value)").trim_end().to_owned()
}

/// A line in the layout of the original CodeSearchNet.
pub(crate) fn json_line(name: &str) -> String {
    let row = json!({
        "code": code(name), "docstring": docstring(name), "language": "python",
        "repo": "o/n", "path": "a.py", "func_name": name, "sha": "abc", "partition": "train",
    });
    format!("{row}\n")
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn parquet(row: &[(&str, &str)]) -> Vec<u8> {
    let column = |value| Arc::new(StringArray::from(vec![value])) as ArrayRef;
    let batch = RecordBatch::try_from_iter(row.iter().map(|&(name, it)| (name, column(it))));
    let batch = batch.unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn every_format_and_layout_gives_the_same_pair() {
    let (code, text) = (code("size"), docstring("size"));
    let cells = format!("\"{}\";\"{text}\"", code.replace('"', "\"\""));
    let hub_layout = [
        ("func_code_string", &*code),
        ("func_documentation_string", &text),
        ("repository_name", "o/n"),
        ("func_path_in_repository", "a.py"),
        ("func_name", "size"),
    ];
    let (known, unknown) = ("o/n|a.py|size", "null|null|null");
    let sandbox = Sandbox::new();
    for (path, bytes, place) in [
        ("a.jsonl", json_line("size").into_bytes(), known),
        ("a.jsonl.gz", gzip(&json_line("size")), known),
        ("folder/deep/a.jsonl", format!("\u{feff}\r\n{}", json_line("size")).into_bytes(), known),
        ("a.parquet", parquet(&hub_layout), known),
        ("b.parquet", parquet(&[("function", &code), ("docstring", &text)]), unknown),
        (
            "a.csv",
            format!("\u{feff}My pairs\r\nCode;Docstring\r\n{cells}\r\n").into_bytes(),
            unknown,
        ),
    ] {
        sandbox.write(path, bytes);
        let dataset = sandbox.build(&format!("--import mine={}", path.split('/').next().unwrap()));
        assert_eq!(
            dataset
                .select("docstrings", "source code docstring_indented repo_id path function_name"),
            [format!("mine|def size(value):\n    return abs(value)|{text}|{place}")],
            "{path}"
        );
    }
}

#[test]
fn a_recipe_names_the_columns() {
    let sandbox = Sandbox::new();
    let row = json!({"a": code("one"), "b": code("two"), "doc": docstring("size")});
    sandbox.write("t.jsonl", row.to_string());
    for (column, name) in [("a", "def one"), ("b", "def two")] {
        let columns = format!("columns = {{code = '{column}', docstring = 'doc'}}");
        sandbox.recipe(&format!("[[import]]\nsource = 'mine'\npath = 't.jsonl'\n{columns}"));
        assert!(sandbox.build("").rows("docstrings")[0]["code"].starts_with(name));
    }
}

#[test]
fn duplicates_are_found_across_sources_in_any_order_and_bad_rows_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.repo("lib").commit(&[("a.py", code("one"))]);
    sandbox.write("a.jsonl", json_line("one") + &json_line("two"));
    let odd = [
        json_line("two"),
        json_line("go").replace("python", "go"),
        json_line("broken").replace("abs(value)", "abs(value"),
        json!({"code": null, "docstring": docstring("size")}).to_string(),
    ];
    sandbox.write("b.jsonl", odd.concat());

    let dataset = sandbox.build("lib --import A=a.jsonl --import B=b.jsonl --keep-rejected");
    assert_eq!(dataset.select("docstrings", "source function_name"), ["github-repos|one", "A|two"]);
    assert_eq!(
        dataset.select("docstrings-rejected", "source reason matched")[..2],
        ["A|duplicate_after_cleaning|lib:a.py:1", "B|duplicate|A:a.jsonl:2"]
    );
    assert_eq!(
        dataset.funnel("B"),
        "found 4, other_language 1, duplicate 1, empty 1, broken_code 1, kept 0"
    );
    let reversed =
        sandbox.build_afresh("--import B=b.jsonl --import A=a.jsonl lib --keep-rejected");
    assert_eq!(reversed.tables, dataset.tables);
}

#[test]
fn a_broken_file_is_named_and_nothing_of_its_import_is_used() {
    let mut bad_checksum = gzip(&json_line("lost"));
    *bad_checksum.iter_mut().nth_back(5).unwrap() ^= 1;
    let cut_short = json_line("lost") + &json_line("cut")[..40];
    for (name, bytes, words) in [
        ("cut.jsonl", cut_short.into_bytes(), "line 2"),
        ("sum.jsonl.gz", bad_checksum, "checksum"),
        ("text.parquet", b"no table".to_vec(), "Parquet"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("good.jsonl", json_line("good"));
        sandbox.write("bad/a.jsonl", json_line("beside"));
        sandbox.write(format!("bad/{name}"), bytes);
        let run = sandbox.try_build("--import Good=good.jsonl --import Bad=bad").exits(1);
        run.says(name).says(words);
        let dataset = sandbox.dataset("dataset", run);
        assert_eq!(dataset.failures(), ["Bad"]);
        assert_eq!(dataset.select("docstrings", "function_name"), ["good"]);
    }
}

#[test]
fn an_import_is_used_whole_or_not_at_all() {
    let sandbox = Sandbox::with(&[("lib", 1)]);
    sandbox.write("here.jsonl", json_line("here"));
    let run = sandbox.try_build("lib --import A=here.jsonl --import A=absent.jsonl").exits(1);
    let dataset = sandbox.dataset("dataset", run);
    assert_eq!(dataset.failures(), ["A"]);
    assert_eq!(dataset.select("docstrings", "source"), ["github-repos"]);
}
