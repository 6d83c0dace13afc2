//! Rows and tables to test with.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use repoquarry_dataset::{
    Error, FileEntry, Prefix, QnaRow, Row, SharedText, Table, TableReader, TableWriter,
};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

pub(crate) const QNA: Table = Table::Qna(CrossRepoSplit::Train);

/// Rows in the order of a build, of which a few are held out and some are trivial.
pub(crate) fn qna_rows(commits: i32, seed: u64) -> Vec<QnaRow> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut rows = Vec::new();
    for commit in 0..commits {
        let mut row = QnaRow::default();
        row.repo_id = format!("owner/{}", commit / 20).into();
        row.cross_repo_split = CrossRepoSplit::ALL[usize::from(commit / 20 == 2)];
        row.commit_index = commit % 20;
        // Forks repeat each other's commits.
        row.commit_sha = format!("{:040x}", commit % 20).into();
        row.in_repo_split = InRepoSplit::ALL[usize::from(commit % 20 > 16)];
        for file in 0..random.u8(1..5) {
            row.test_file = format!("tests/test_{file}.py").into();
            let text = SharedText::from(format!("assert é == {}\n", random.u32(..)).repeat(200));
            for position in 0..random.i32(1..12) {
                (row.lineno, row.col_offset) = (position / 2 + 1, position % 2 * 9);
                row.test_function = format!("test_{}", position / 3);
                row.prefix = Prefix::new(text.clone(), (position * position * 7) as usize);
                row.target = random.u32(..4000).to_string();
                row.old_target = random.bool().then(|| "old".to_owned());
                rows.push(row.clone());
            }
        }
    }
    rows
}

pub(crate) fn write<R: Row>(
    folder: &Path,
    table: Table,
    embeddings: bool,
    rows: impl IntoIterator<Item = R>,
) -> (PathBuf, FileEntry) {
    let mut writer = TableWriter::create(folder, table, embeddings).unwrap();
    rows.into_iter().try_for_each(|row| writer.push(row)).unwrap();
    let entry = writer.finish().unwrap();
    (folder.join(&entry.path), entry)
}

/// As other programs write tables: snappy, with dictionaries.
pub(crate) fn write_foreign(path: &Path, batch: &RecordBatch) {
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let file = File::create(path).unwrap();
    let mut writer = ArrowWriter::try_new(file, batch.schema(), Some(properties)).unwrap();
    writer.write(batch).unwrap();
    writer.close().unwrap();
}

/// Every value of a column as text, with `null` for a null.
pub(crate) fn try_values(path: &Path, name: &str) -> Result<Vec<String>, Error> {
    let mut values = Vec::new();
    TableReader::open(path)?.for_each_batch(&[name], |batch| {
        values.extend((0..batch.len()).map(|row| {
            (batch.text(name).and_then(|column| column.get(row)).map(str::to_owned))
                .or_else(|| Some(batch.column::<i64>(name).get(row)?.to_string()))
                .or_else(|| Some(batch.column::<bool>(name).get(row)?.to_string()))
                .or_else(|| Some(format!("{:?}", batch.column::<Vec<f32>>(name).get(row)?)))
                .unwrap_or_else(|| "null".to_owned())
        }));
        Ok::<_, Error>(ControlFlow::Continue(()))
    })?;
    Ok(values)
}

pub(crate) fn values(path: &Path, name: &str) -> Vec<String> {
    try_values(path, name).unwrap()
}

pub(crate) fn schema(path: &Path) -> String {
    let columns = TableReader::open(path).unwrap().columns().into_iter();
    columns.map(|(name, kind)| format!("{name}:{kind}")).collect::<Vec<_>>().join(" ")
}
