use std::collections::HashMap;
use std::fs::{self, File};
use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{ArrayRef, BooleanArray, DictionaryArray, Int64Array, RecordBatch, StringArray};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use repoquarry_dataset::{QnaRow, Suite, cap_table};
use repoquarry_smartcap::{Caps, cap_commit};
use tempfile::tempdir;

use crate::fixture::{QNA, qna_rows, values, write, write_foreign};

#[test]
fn shuffled_rows_capped_in_place_are_those_of_a_capped_build() {
    let (folder, caps) = (tempdir().unwrap(), Caps::default());
    let mut rows = qna_rows(200, 1);
    for (number, row) in rows.iter_mut().enumerate() {
        row.assertion_type = number.to_string();
    }
    let (mut built, mut trivial) = (Vec::new(), 0);
    for commit in rows.chunk_by(|a, b| a.commit_sha == b.commit_sha) {
        let first = &commit[0];
        if Suite::of(first.cross_repo_split, first.in_repo_split) == Suite::Train {
            let selection = cap_commit(commit, &caps, 7, &first.repo_id, &first.commit_sha);
            built.extend(selection.kept.iter().map(|&index| commit[index].clone()));
            trivial += selection.trivial as u64;
        } else {
            built.extend_from_slice(commit);
        }
    }
    fastrand::Rng::with_seed(1).shuffle(&mut rows);
    let (path, entry) = write(folder.path(), QNA, false, rows.clone());
    let summary = cap_table(&path, &path, &caps, 7).unwrap();

    assert_eq!((summary.rows_in, summary.rows_out), (entry.rows, built.len() as u64));
    assert!(summary.trivial == trivial && trivial > 0 && summary.over_cap > 0);
    rows.retain(|row| built.iter().any(|kept| kept.assertion_type == row.assertion_type));
    let expected = |value: fn(&QnaRow) -> String| Vec::from_iter(rows.iter().map(value));
    assert_eq!(values(&path, "assertion_type"), expected(|row| row.assertion_type.clone()));
    assert_eq!(values(&path, "prefix"), expected(|row| row.prefix.to_string()));
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

/// Ten train rows of one function, with no more columns than the cap needs.
fn minimal_columns() -> Vec<(&'static str, ArrayRef)> {
    let names = ["repo_id", "commit_sha", "in_repo_split", "test_file", "test_function", "target"];
    names.map(|name| (name, Arc::new(StringArray::from(vec!["train"; 10])) as ArrayRef)).to_vec()
}

#[test]
fn unknown_columns_types_and_metadata_are_kept() {
    let folder = tempdir().unwrap();
    let (input, output) = (folder.path().join("in.parquet"), folder.path().join("new/out.parquet"));
    let mut columns = minimal_columns();
    columns[0].1 = Arc::new(DictionaryArray::<Int8Type>::from_iter(["owner/name"; 10]));
    columns.push(("flag", Arc::new(BooleanArray::from(vec![true; 10]))));
    columns.push(("score", Arc::new(Int64Array::from(vec![5; 10]))));
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let metadata = HashMap::from([("origin".to_owned(), "elsewhere".to_owned())]);
    let schema = Arc::new((*batch.schema()).clone().with_metadata(metadata));
    let batch = batch.with_schema(schema.clone()).unwrap();
    write_foreign(&input, &batch);

    assert_eq!(cap_table(&input, &output, &Caps::default(), 1).unwrap().over_cap, 6);
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(output).unwrap()).unwrap();
    assert_eq!(reader.schema(), &schema);
    let kept = reader.build().unwrap().next().unwrap().unwrap();
    assert_eq!(kept.columns(), batch.slice(0, 4).columns());
}

#[test]
fn a_table_that_cannot_be_capped_is_explained_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("in.parquet");
    let refusal = |columns: Vec<_>| {
        write_foreign(&path, &RecordBatch::try_from_iter(columns).unwrap());
        let before = fs::read(&path).unwrap();
        let error = cap_table(&path, &path, &Caps::default(), 1).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), before);
        error.to_string()
    };
    let mut columns = minimal_columns();
    assert!(refusal(columns[..4].to_vec()).contains("needed: test_function, target."));
    columns[5].1 = Arc::new(Int64Array::from(vec![5; 10]));
    assert!(refusal(columns).ends_with("must hold strings, but its type is int64"));
}
