//! Applies the smart cap to a Parquet table that already exists.

use std::ops::ControlFlow;
use std::path::Path;

use arrow_array::BooleanArray;
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use arrow_schema::DataType;
use arrow_select::filter::filter_record_batch;
use repoquarry_smartcap::{Candidate, Caps, cap_commit};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::write::ParquetEncoder;
use crate::{Error, Result, Spill, TableReader};

const NEEDED_TEXT: [&str; 6] =
    ["repo_id", "commit_sha", "in_repo_split", "test_file", "test_function", "target"];
const OPTIONAL_TEXT: &str = "cross_repo_split";
const OPTIONAL_INTEGERS: [&str; 2] = ["lineno", "col_offset"];

/// What [`cap_table`] did: `rows_in` is the sum of the other three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CapSummary {
    /// Rows read.
    pub rows_in: u64,
    /// Rows written.
    pub rows_out: u64,
    /// Training rows dropped for a trivial target.
    pub trivial: u64,
    /// Training rows dropped by the caps on files and commits.
    pub over_cap: u64,
}

/// A training row. Sorting by these fields puts a commit's rows in the order that a build has them.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct TrainRow {
    repo_id: String,
    commit_sha: String,
    file: String,
    position: [Option<i64>; 2],
    index: usize,
    function: String,
    target: String,
}

impl Candidate for TrainRow {
    fn file(&self) -> &str {
        &self.file
    }

    fn function(&self) -> &str {
        &self.function
    }

    fn target(&self) -> &str {
        &self.target
    }
}

/// Writes the rows of `input` that a capped build keeps, in their order and with all their columns.
///
/// The table needs `repo_id`, `commit_sha`, `in_repo_split`, `test_file`, `test_function` and
/// `target`. Without `cross_repo_split` every repository is train; without `lineno` and
/// `col_offset` a file's rows are taken to be in source order. `output` may be `input`: it is
/// replaced only once the new table is complete.
pub fn cap_table(input: &Path, output: &Path, caps: &Caps, seed: u64) -> Result<CapSummary> {
    // The table may stand one or two folders deep in a dataset.
    input.ancestors().skip(2).take(2).try_for_each(crate::ensure_finished)?;
    let table = TableReader::open(input)?;
    check_columns(&table, input)?;

    let failed = |cause| Error::write(output, cause);
    let folder = output.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(failed)?;
    // The table is written inside a temporary folder, because a temporary file would be readable
    // only by its owner, even after the rename.
    let scratch =
        tempfile::Builder::new().prefix(".smartcap").tempdir_in(folder).map_err(failed)?;
    let partial = scratch.path().join("partial");
    let mut encoder = ParquetEncoder::create(&partial, table.declared(), table.in_memory().clone())
        .map_err(failed)?;

    let (keep, summary) = choose_rows(&table, caps, seed)?;
    let names: Vec<_> =
        table.declared().fields().iter().map(|field| field.name().as_str()).collect();
    for batch in table.batches(0..keep.len() as u64, &names) {
        let mut batch = batch?;
        let mask = BooleanArray::new(keep.slice(batch.first_row as usize, batch.len()), None);
        batch.arrow =
            filter_record_batch(&batch.arrow, &mask).map_err(|cause| batch.invalid(0, cause))?;
        encoder.write(&batch.arrow, batch.expanded_size()).map_err(failed)?;
    }
    encoder.finish().and_then(|_| std::fs::rename(&partial, output)).map_err(failed)?;
    Ok(summary)
}

fn check_columns(table: &TableReader, path: &Path) -> Result<()> {
    let absent = |name: &&str| table.declared().column_with_name(name).is_none();
    let missing: Vec<_> = NEEDED_TEXT.into_iter().filter(absent).map(str::to_owned).collect();
    if !missing.is_empty() {
        let present = table.columns().into_iter().map(|(name, _)| name).collect();
        return Err(Error::MissingColumns { path: path.to_owned(), missing, present });
    }
    for (field, (_, declared)) in table
        .in_memory()
        .fields()
        .iter()
        .zip(table.columns())
        .filter(|it| !it.0.data_type().is_null())
    {
        let (name, found) = (field.name().as_str(), field.data_type());
        let expected = if (NEEDED_TEXT.contains(&name) || name == OPTIONAL_TEXT)
            && *found != DataType::Utf8View
        {
            "strings"
        } else if OPTIONAL_INTEGERS.contains(&name) && !found.is_numeric() {
            "numbers"
        } else {
            continue;
        };
        let (path, column, found) = (path.to_owned(), name.to_owned(), declared);
        return Err(Error::ColumnType { path, column, expected, found });
    }
    Ok(())
}

/// Returns one bit for each row of the table, which is set if the row is kept.
fn choose_rows(table: &TableReader, caps: &Caps, seed: u64) -> Result<(BooleanBuffer, CapSummary)> {
    let mut keep = BooleanBufferBuilder::new(0);
    let mut summary = CapSummary::default();
    let mut spill = Spill::new();
    let names = [&NEEDED_TEXT[..], &[OPTIONAL_TEXT], &OPTIONAL_INTEGERS].concat();
    table.for_each_batch(&names, |batch| -> Result<_> {
        let texts = batch.columns::<&str, _>(NEEDED_TEXT);
        let cross_repo = batch.column(OPTIONAL_TEXT);
        let positions = batch.columns(OPTIONAL_INTEGERS);
        for at in 0..batch.len() {
            let [repo_id, commit_sha, in_repo, file, function, target] =
                texts.each_ref().map(|column| column.get(at).unwrap_or_default());
            let cross_repo = cross_repo.get(at).unwrap_or("train");
            let is_training = in_repo == "train" && cross_repo == "train";
            if is_training {
                let row = TrainRow {
                    repo_id: repo_id.to_owned(),
                    commit_sha: commit_sha.to_owned(),
                    file: file.to_owned(),
                    position: positions.each_ref().map(|column| column.get(at)),
                    index: keep.len(),
                    function: function.to_owned(),
                    target: target.to_owned(),
                };
                let key = xxh3_64_with_seed(commit_sha.as_bytes(), xxh3_64(repo_id.as_bytes()));
                spill.push(key, &row)?;
            }
            keep.append(!is_training);
        }
        Ok(ControlFlow::Continue(()))
    })?;

    for bucket in spill.into_buckets() {
        let mut bucket = bucket?;
        bucket.sort_unstable();
        for rows in bucket.chunk_by(|a, b| a.commit_sha == b.commit_sha && a.repo_id == b.repo_id) {
            let selection = cap_commit(rows, caps, seed, &rows[0].repo_id, &rows[0].commit_sha);
            summary.trivial += selection.trivial as u64;
            summary.over_cap += (rows.len() - selection.trivial - selection.kept.len()) as u64;
            for kept in selection.kept {
                keep.set_bit(rows[kept].index, true);
            }
        }
    }
    summary.rows_in = keep.len() as u64;
    summary.rows_out = summary.rows_in - summary.trivial - summary.over_cap;
    Ok((keep.finish(), summary))
}
