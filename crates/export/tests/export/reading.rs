//! A dataset of any age and its exports give the same rows to score.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::sync::{Arc, Mutex};

use arrow_array::{ArrayRef, Int64Array, LargeStringArray, RecordBatch};
use parquet::arrow::ArrowWriter;
use repoquarry_dataset::{Suite, Table};
use repoquarry_export::{Error, Format, LabelledRow, Source, Suites};

use crate::fixture::{Bench, history, suite_of, test_row, write};
use crate::tokenizer::Kind;

/// The rows of each suite, sorted by id.
fn read(dir: &Path) -> Result<BTreeMap<&'static str, Vec<LabelledRow>>, Error> {
    let suites = Suites::open(dir)?;
    let read_suite = |(suite, size)| {
        let rows = Mutex::new(Vec::new());
        suites.for_each_batch(suite, |batch| {
            rows.lock().unwrap().extend(batch);
            Ok::<_, Error>(())
        })?;
        let mut rows = rows.into_inner().unwrap();
        assert_eq!(rows.len() as u64, size);
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        Ok((suite, rows))
    };
    suites.sizes().into_iter().map(read_suite).collect()
}

#[test]
fn an_export_gives_the_rows_of_its_dataset_however_short_its_prompts() {
    let bench = Bench::new(&history(10, true), Kind::Gpt2);
    let wanted = read(&bench.dataset).unwrap();
    assert_eq!(Vec::from_iter(wanted.keys().copied()), ["cr_test", "ir_test", "ir_val", "train"]);
    for format in [Format::Parquet, Format::Jsonl] {
        bench.export(|settings| (settings.format, settings.prompt_tokens) = (format, 3)).unwrap();
        assert_eq!(read(&bench.out).unwrap(), wanted);
    }
}

#[test]
fn missing_labels_are_worked_out_or_null() {
    let [new, old] = [true, false].map(|it| Bench::new(&history(10, it), Kind::Gpt2));
    let mut wanted = new.rows(|_| {}).1;
    for row in wanted.values_mut().flatten() {
        assert!(row["committed_at"].take().is_string() && row["verbatim"].take() == true);
    }
    assert_eq!(old.rows(|_| {}).1, wanted);
}

#[test]
fn the_commonest_targets_come_from_all_training_rows() {
    let rows = ["xxxx", "b", "xxxx", "a", "long", "long"].map(|target| {
        let mut row = test_row("assert f() == ", target);
        row.cross_repo_split = Default::default();
        row
    });
    let bench = Bench::new(&rows, Kind::Gpt2);
    assert_eq!(bench.export(|it| it.completion_tokens = Some(2)).unwrap().suites[0].rows, 2);
    for dir in [&bench.dataset, &bench.out] {
        assert_eq!(Suites::open(dir).unwrap().commonest_targets()["assert"], "long");
    }
}

#[test]
fn snapshots_have_their_own_training_rows_and_the_same_evaluation_rows() {
    let rows = history(4, true);
    let bench = Bench::new(&rows, Kind::Gpt2);
    for suite in Suite::ALL {
        let copies = rows.iter().filter(|row| suite_of(row) == suite.name());
        let most = if suite == Suite::Train { 3 } else { usize::MAX };
        write(&bench.dataset, Table::SnapshotQna(suite), copies.take(most));
    }
    bench.export(|settings| settings.from = Source::Snapshots).unwrap();
    let (mut wanted, mut found) = (read(&bench.dataset).unwrap(), read(&bench.out).unwrap());
    assert_eq!([&mut wanted, &mut found].map(|it| it.remove("train").unwrap().len()), [32, 3]);
    assert_eq!(found, wanted);

    fs::remove_dir_all(bench.dataset.join("qna")).unwrap();
    assert_eq!(read(&bench.dataset).unwrap()["train"].len(), 3);
}

/// Writes a table with the authors' columns and types, and one row for each pair of splits.
fn write_foreign(path: &Path, splits: &[[&str; 2]]) {
    let texts = |values: Vec<&str>| Arc::new(LargeStringArray::from(values)) as ArrayRef;
    let same = |value| texts(vec![value; splits.len()]);
    let numbers = Arc::new(Int64Array::from_iter_values(0..splits.len() as i64)) as ArrayRef;
    let batch = RecordBatch::try_from_iter([
        ("repo_id", same("o/n")),
        ("cross_repo_split", texts(splits.iter().map(|it| it[0]).collect())),
        ("in_repo_split", texts(splits.iter().map(|it| it[1]).collect())),
        ("commit_sha", same("abc")),
        ("test_file", same("test_a.py")),
        ("lineno", numbers.clone()),
        ("col_offset", numbers),
        ("assertion_type", same("assert")),
        ("test_function", same("test_a")),
        ("prefix", same("assert f() == ")),
        ("target", same("[1, 2]")),
    ]);
    let batch = batch.unwrap();
    let mut writer =
        ArrowWriter::try_new(File::create(path).unwrap(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.close().unwrap();
}

#[test]
fn the_authors_unsorted_tables_and_a_held_out_suite_are_read() {
    let bench = Bench::new(&[], Kind::Gpt2);
    let qna = bench.dataset.join("qna");
    fs::remove_file(qna.join("cr_train.parquet")).unwrap();
    let unsorted = ["val", "train", "val", "test", "train"].map(|split| ["train", split]);
    write_foreign(&qna.join("train.parquet"), &unsorted);
    write_foreign(&qna.join("ood_test.parquet"), &[["ood_test", "train"]]);
    bench.export(|_| {}).unwrap();
    let rows = read(&bench.out).unwrap();
    let hard = rows.iter().map(|(&suite, rows)| (suite, rows.len(), rows[0].hard));
    let wanted =
        [("ir_test", 1, false), ("ir_val", 2, false), ("ood_test", 1, false), ("train", 2, false)];
    assert_eq!(Vec::from_iter(hard), wanted);
    assert!(bench.out.join("lm_eval/repoquarry_ood_test.yaml").exists());

    write_foreign(&qna.join("train.parquet"), &[["train", "train"], ["train", "dev"]]);
    let message = read(&bench.dataset).unwrap_err().to_string();
    assert!(
        message.contains(r#"train.parquet: the splits ("train", "dev") name no suite in row 2"#),
        "{message}"
    );
}

#[test]
fn a_damaged_export_is_an_error_that_names_the_file() {
    let bench = Bench::new(&history(1, true), Kind::Gpt2);
    bench.export(|settings| settings.format = Format::Jsonl).unwrap();
    let path = bench.out.join("cr_test.jsonl");
    let text = fs::read_to_string(&path).unwrap();
    for damaged in [&text[..text.len() - 9], text.split_once('\n').unwrap().1] {
        fs::write(&path, damaged).unwrap();
        let message = read(&bench.out).unwrap_err().to_string();
        assert!(message.contains("cr_test.jsonl is damaged"), "{message}");
    }
}

#[test]
fn a_rebuild_during_an_export_stops_it() {
    let bench = Bench::new(&history(1, true), Kind::Gpt2);
    let rebuild = |_: repoquarry_progress::Event<'_>| {
        let manifest = repoquarry_dataset::Manifest::default().to_json();
        fs::write(bench.dataset.join("manifest.json"), manifest).unwrap();
        std::ops::ControlFlow::Continue(())
    };
    let result = repoquarry_export::export(
        &bench.dataset,
        &bench.out,
        &bench.tokenizer,
        &Default::default(),
        &rebuild,
    );
    assert!(result.unwrap_err().to_string().contains("changed while it was read"));
    assert!(!bench.out.exists());
}
