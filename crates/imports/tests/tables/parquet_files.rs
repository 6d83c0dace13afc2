use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::*;
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

use crate::{assert_fails, pairs, rows};

pub(crate) fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let nullable = columns.into_iter().map(|(name, column)| (name, column, true));
    let batch = RecordBatch::try_from_iter_with_nullable(nullable).unwrap();
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(100)).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

pub(crate) fn strings(texts: &[&str]) -> ArrayRef {
    Arc::new(StringArray::from(texts.to_vec()))
}

#[test]
fn reads_the_hugging_face_layout_in_any_string_type() {
    let tokens = ListArray::from_iter_primitive::<Int8Type, _, _>([Some([Some(1)]), None]);
    let bytes = parquet(vec![
        ("repository_name", Arc::new(DictionaryArray::<Int8Type>::from_iter(["o/n", "o/n"]))),
        ("func_code_tokens", Arc::new(tokens)),
        ("func_documentation_string", Arc::new(StringViewArray::from(vec![Some("d"), None]))),
        ("func_code_string", Arc::new(LargeStringArray::from(vec!["c", "e"]))),
        ("func_path_in_repository", Arc::new(BinaryArray::from_vec(vec![b"a.py", b"\xff"]))),
        ("func_name", strings(&["f", "g"])),
        ("language", strings(&["python", "go"])),
        ("lineno", Arc::new(UInt64Array::from(vec![Some(7), None]))),
    ]);
    let [first, second] = rows("a.parquet", bytes).unwrap().try_into().unwrap();
    assert_eq!((first.is_python(), first.lineno), (true, Some(7)));
    let texts = [first.code, first.docstring, first.repo_id, first.path, first.function_name];
    assert_eq!(texts.map(Option::unwrap), ["c", "d", "o/n", "a.py", "f"]);
    assert_eq!((second.is_python(), second.lineno, second.docstring), (false, None, None));
}

#[test]
fn a_column_of_nulls_is_fine() {
    let bytes =
        parquet(vec![("function", strings(&["c"])), ("docstring", Arc::new(NullArray::new(1)))]);
    assert_eq!(pairs("a.parquet", bytes), [["c", "-"]]);
}

#[test]
fn a_broken_file_is_named_with_its_cause() {
    let bytes = parquet(vec![
        ("code", Arc::new(Int32Array::from(vec![1]))),
        ("docstring", strings(&["d"])),
    ]);
    assert_fails("a.parquet", &bytes, "column \"code\" holds int32, not text");
    assert_fails("a.parquet", &bytes[..bytes.len() - 1], "cut short");
    assert_fails(
        "a.parquet",
        parquet(vec![("text", strings(&["t"]))]),
        "its columns are [\"text\"]",
    );
}

#[test]
fn a_row_over_the_limit_is_refused_by_its_number() {
    let large = "x".repeat(repoquarry_records::MAX_ROW_BYTES as usize);
    let bytes =
        parquet(vec![("code", strings(&["c", &large])), ("docstring", strings(&["d", "e"]))]);
    let message = rows("a.parquet", bytes).unwrap_err().to_string();
    assert!(message.contains("row 2: the row is over the limit of 64 MiB"), "{message}");
}

#[test]
fn a_small_file_that_repeats_a_large_value_is_refused() {
    let repeated = |text: &str| {
        Arc::new(DictionaryArray::new(Int8Array::from(vec![0; 400]), strings(&[text]))) as ArrayRef
    };
    let batch = RecordBatch::try_from_iter([
        ("code", repeated(&"x".repeat(900_000))),
        ("docstring", repeated("d")),
    ])
    .unwrap();
    let zstd = parquet::basic::Compression::ZSTD(Default::default());
    let properties = WriterProperties::builder().set_compression(zstd).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    let message = rows("a.parquet", writer.into_inner().unwrap()).err().unwrap().to_string();
    assert!(message.contains("times its size"), "{message}");
}
