//! Finds a dataset's tables, and divides them into parts that each belong to one suite.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use repoquarry_dataset::{TableReader, sha256_file};

use super::columns::{Columns, for_each_batch};
use crate::progress::Meter;
use crate::{Error, Result, Source};

pub(crate) const TRAIN: &str = "train";
/// Every suite, in order.
pub(crate) const SUITES: [&str; 6] = [TRAIN, "ir_val", "ir_test", "cr_val", "cr_test", "ood_test"];

const SPLIT_COLUMNS: [&str; 2] = ["cross_repo_split", "in_repo_split"];
/// A part becomes one row group of the export, so this must not depend on the number of threads.
const MAX_PART_ROWS: u64 = 4096;

/// The tables of one [`Source`].
pub(crate) struct Tables {
    pub(crate) source: Source,
    /// The parts of each suite are in the order of their rows.
    pub(crate) parts: Vec<Part>,
    files: Vec<TableFile>,
}

struct TableFile {
    /// The path from the dataset's folder.
    name: String,
    path: PathBuf,
    reader: TableReader,
}

/// The rows of one suite within a range of one row group.
pub(crate) struct Part {
    pub(crate) suite: &'static str,
    /// How many rows of the range belong to the suite.
    pub(crate) rows: u64,
    range: Range<u64>,
    file: usize,
}

impl Tables {
    /// Returns `None` if the dataset has no table of that source.
    pub(crate) fn find(dir: &Path, source: Source) -> Result<Option<Self>> {
        let (folder, stems): (_, &[&str]) = match source {
            // The Code2LoRA authors call their `cr_train` table `train`.
            Source::Qna if !dir.join("qna/cr_train.parquet").is_file() => {
                ("qna", &[TRAIN, "cr_val", "cr_test", "ood_test"])
            }
            Source::Qna => ("qna", &["cr_train", "cr_val", "cr_test", "ood_test"]),
            Source::Snapshots => ("snapshots/qna", &SUITES),
            Source::Docstrings => ("docstrings", &[TRAIN]),
        };
        let mut tables = Self { source, parts: Vec::new(), files: Vec::new() };
        for name in stems.iter().map(|stem| format!("{folder}/{stem}.parquet")) {
            let path = dir.join(&name);
            if path.is_file() {
                tables.add(TableFile { name, reader: TableReader::open(&path)?, path })?;
            }
        }
        Ok(Some(tables).filter(|tables| !tables.files.is_empty()))
    }

    /// Divides a table into parts. This reads only its split columns, which are small.
    fn add(&mut self, table: TableFile) -> Result<()> {
        for group in table.reader.row_groups() {
            // By the window of `MAX_PART_ROWS` rows that they are in, and by suite.
            let mut parts = BTreeMap::new();
            for_each_batch(&table.path, &table.reader, group.clone(), &SPLIT_COLUMNS, |columns| {
                for (row, suite) in (columns.first_row..).zip(suites_of(self.source, columns)?) {
                    let empty = Part { suite, rows: 0, range: row..row, file: self.files.len() };
                    let part =
                        parts.entry(((row - group.start) / MAX_PART_ROWS, suite)).or_insert(empty);
                    (part.rows, part.range.end) = (part.rows + 1, row + 1);
                }
                Ok(())
            })?;
            self.parts.extend(parts.into_values());
        }
        self.files.push(table);
        Ok(())
    }

    /// The suites that get a file in an export, even an empty one.
    pub(crate) fn suites(&self) -> impl Iterator<Item = &'static str> {
        SUITES.into_iter().filter(|&suite| match suite {
            "ir_val" | "ir_test" => self.source != Source::Docstrings,
            "ood_test" => self.parts_of(suite).next().is_some(),
            _ => true,
        })
    }

    pub(crate) fn parts_of(&self, suite: &str) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.suite == suite)
    }

    pub(crate) fn rows_of(&self, suite: &str) -> u64 {
        self.parts_of(suite).map(|part| part.rows).sum()
    }

    /// The SHA-256 of each table, by its path from the dataset's folder.
    pub(crate) fn digests(&self) -> Result<BTreeMap<String, String>> {
        let digest = |TableFile { name, path, .. }: &TableFile| {
            Ok((name.clone(), sha256_file(path).map_err(Error::reading(path))?))
        };
        self.files.iter().map(digest).collect()
    }

    /// Visits each batch of a part, with the positions of the part's rows in that batch.
    pub(super) fn for_each_batch(
        &self,
        part: &Part,
        names: &[&str],
        meter: &Meter,
        mut visit: impl FnMut(Columns, &[usize]) -> Result<()>,
    ) -> Result<()> {
        let TableFile { path, reader, .. } = &self.files[part.file];
        let names = [names, &SPLIT_COLUMNS].concat();
        for_each_batch(path, reader, part.range.clone(), &names, |columns| {
            let suites = suites_of(self.source, columns)?;
            let positions =
                Vec::from_iter((0..suites.len()).filter(|&at| suites[at] == part.suite));
            visit(columns, &positions)?;
            meter.advance(positions.len() as u64)
        })
    }
}

/// The suite of each row of a batch.
fn suites_of(source: Source, columns: Columns) -> Result<Vec<&'static str>> {
    let [cross_repo, in_repo] = SPLIT_COLUMNS.map(|name| columns.text(name));
    let suite_of = |at| {
        let splits = match source {
            Source::Docstrings => (cross_repo.optional(at).unwrap_or(TRAIN), TRAIN),
            _ => (cross_repo.required(at)?, in_repo.required(at)?),
        };
        match splits {
            (TRAIN, TRAIN) => Ok(TRAIN),
            (TRAIN, "val") => Ok("ir_val"),
            (TRAIN, "test") => Ok("ir_test"),
            ("cr_val", _) => Ok("cr_val"),
            ("cr_test", _) => Ok("cr_test"),
            ("ood_test", _) => Ok("ood_test"),
            _ => Err(columns.malformed(at, format_args!("the splits {splits:?} name no suite"))),
        }
    };
    (0..columns.batch.len()).map(suite_of).collect()
}
