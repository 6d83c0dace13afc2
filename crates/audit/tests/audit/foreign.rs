//! Tables that another program wrote, or that were damaged since.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{ArrayRef, Int64Array, LargeStringArray, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use repoquarry_audit::{stats, verify};
use repoquarry_dataset::{Suite, Table};

use crate::fixture::{Dataset, failed};
use crate::planted::assert_fails;

/// Writes a table again with each column changed, or left out for none.
fn rewrite(path: &Path, change: impl Fn(&str, &ArrayRef) -> Option<ArrayRef>) {
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap();
    let batch = reader.with_batch_size(1 << 20).build().unwrap().next().unwrap().unwrap();
    let columns = batch.schema_ref().fields().iter().zip(batch.columns());
    let columns = columns
        .filter_map(|(field, old)| Some((field.name().as_str(), change(field.name(), old)?)));
    let extra: ArrayRef = Arc::new(Int64Array::from(vec![0; batch.num_rows()]));
    let batch = RecordBatch::try_from_iter(columns.chain([("extra", extra)])).unwrap();
    let mut writer =
        ArrowWriter::try_new(File::create(path).unwrap(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.close().unwrap();
}

fn widen(column: &ArrayRef) -> ArrayRef {
    if let Some(numbers) = column.as_primitive_opt::<Int32Type>() {
        Arc::new(Int64Array::from_iter(numbers.iter().map(|number| number.map(i64::from))))
    } else if let Some(texts) = column.as_string_opt::<i32>() {
        Arc::new(LargeStringArray::from_iter(texts))
    } else {
        column.clone()
    }
}

fn filled(like: &ArrayRef, value: Option<&str>) -> ArrayRef {
    Arc::new(StringArray::from(vec![value; like.len()]))
}

#[test]
fn the_authors_layout_is_sound_and_gives_the_same_figures() {
    let mut dataset = Dataset::new(10, 2).only(&["qna", "commits", "snapshots"]);
    let ours = stats(dataset.write().path()).unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    dataset.qna.values_mut().for_each(|rows| random.shuffle(rows));
    dataset.commits.values_mut().for_each(|rows| random.shuffle(rows));
    let dir = dataset.write_without_manifest();
    for (table, path) in Table::all().filter_map(|table| Some((table, table.find(&dir)?))) {
        let at_anchor = table == Table::SnapshotQna(Suite::Train);
        rewrite(&path, |name, column| match name {
            "assertion_event_type" | "old_target" => None,
            "n_added_assertions" | "n_modified_assertions" => None,
            "lineno" | "col_offset" if at_anchor => None,
            "test_file" if at_anchor => Some(filled(column, Some(""))),
            _ => Some(widen(column)),
        });
        if path.ends_with("cr_train.parquet") {
            fs::rename(&path, path.with_file_name("train.parquet")).unwrap();
        }
    }

    let verification = verify(dir.path()).unwrap();
    assert!(verification.is_sound(), "{verification}");
    assert_eq!(verification.tables[0], "qna/train.parquet");
    let skipped = verification.checks.iter().filter(|check| !check.ran).map(|check| check.name);
    assert_eq!(Vec::from_iter(skipped), ["order", "duplicates", "counts", "context"]);
    let mut theirs = stats(dir.path()).unwrap();
    theirs.files.clone_from(&ours.files);
    assert_eq!(theirs, ours);
}

#[test]
fn bad_columns_are_faults_to_verify_and_errors_to_stats() {
    type Change = fn(&ArrayRef) -> Option<ArrayRef>;
    let faults: [(&str, Change, &str, &str); 4] = [
        ("target", |_| None, "schema", "has no column target"),
        ("commit_index", |old| Some(filled(old, Some("1"))), "schema", "is string, not int32"),
        ("target", |old| Some(filled(old, None)), "schema", "target is null in row 1"),
        ("in_repo_split", |old| Some(filled(old, Some("dev\x1b"))), "labels", "`dev\\u{1b}`"),
    ];
    for (column, change, check, words) in faults {
        let dir = Dataset::new(5, 1).only(&["qna"]).write_without_manifest();
        let table = dir.path().join("qna/cr_val.parquet");
        rewrite(&table, |name, old| if name == column { change(old) } else { Some(old.clone()) });
        assert_fails(dir.path(), &[check], words);
        let error = stats(dir.path()).unwrap_err().to_string();
        assert!(error.contains("cr_val.parquet") && !error.contains('\x1b'), "{error}");
    }
}

#[test]
fn a_manifest_promises_exact_types() {
    let dir = Dataset::new(5, 1).write();
    rewrite(&dir.path().join("commits/cr_val.parquet"), |_, column| Some(widen(column)));
    assert_fails(dir.path(), &["schema", "files"], "repo_id is large_string, not string");
}

#[test]
fn a_changed_byte_is_a_fault_and_never_an_error() {
    let dir = Dataset::new(4, 3).only(&["qna/cr_val", "commits/cr_val"]).write();
    let mut random = fastrand::Rng::with_seed(3);
    for table in ["qna/cr_val.parquet", "commits/cr_val.parquet"].map(|name| dir.path().join(name))
    {
        let sound = fs::read(&table).unwrap();
        for _ in 0..100 {
            let mut bytes = sound.clone();
            bytes[random.usize(..sound.len())] ^= random.u8(1..);
            fs::write(&table, bytes).unwrap();
            assert!(failed(&verify(dir.path()).unwrap()).contains(&"files"));
        }
        fs::write(&table, sound).unwrap();
    }
}
