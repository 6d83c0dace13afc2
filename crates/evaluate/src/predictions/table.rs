//! CSV and Parquet, which the reader of imports takes as people save them.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use repoquarry_imports::{Columns, Error as TableError};

use super::{BATCH_BYTES, BATCH_ROWS, Prediction, Text, Visit, has_ending};
use crate::error::{Error, Place, Result};

pub(super) const COLUMNS_REMEDY: &str = "give each row an `id` and a `prediction`, both text";
pub(super) const PATH_REMEDY: &str = "check the path and its permissions";

pub(super) fn is_table(path: &Path) -> bool {
    has_ending(path, &[".parquet", ".csv", ".tsv", ".csv.gz", ".tsv.gz"])
}

pub(super) fn for_each_batch(path: &Path, visit: Visit<'_>) -> Result<()> {
    // These are the two fields that the reader requires, and leaves exactly as they are written.
    let mut columns = Columns::default();
    (columns.code, columns.docstring) = (Some("id".to_owned()), Some("prediction".to_owned()));
    let rows = repoquarry_imports::read(path, &columns).map_err(|error| restated(path, error))?;
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for (number, row) in (1..).zip(rows) {
        let row = row.map_err(|error| restated(path, error))?;
        let [id, text] = [row.code, row.docstring].map(Option::unwrap_or_default);
        bytes += id.len() + text.len();
        batch.push(Prediction {
            number,
            id: id.into(),
            text: Text::Plain(text.into()),
            slot: None,
        });
        if bytes >= BATCH_BYTES || batch.len() == BATCH_ROWS {
            visit(&std::mem::take(&mut batch))?;
            bytes = 0;
        }
    }
    visit(&batch)
}

/// The reader counts rows, and a row of CSV may take several lines, so the line is looked up.
pub(super) fn place(path: &Path, row: u64, id: &str, earlier: usize) -> Place {
    let has_id =
        |line: &String| line.split([',', ';', '\t', '|', '"']).any(|field| field.trim() == id);
    let file = File::open(path).ok().filter(|_| has_ending(path, &["sv"]) && !id.is_empty());
    let lines =
        file.into_iter().flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
    let mut found = (1..).zip(lines).filter(|(_, line)| has_id(line));
    found
        .nth(earlier)
        .map_or(Place::Row(path.to_owned(), row), |(line, _)| Place::of(path, Some(line)))
}

/// The reader's error, without its advice about recipes.
pub(super) fn restated(path: &Path, error: TableError) -> Error {
    let (path, line, cause, remedy) = match error {
        TableError::Open { path, cause } => (path, None, cause.to_string(), PATH_REMEDY),
        TableError::NoTable { path } => {
            let remedy = "give JSON Lines, CSV or Parquet files, and unpack archives first";
            (path, None, "found no file of predictions".to_owned(), remedy)
        }
        TableError::Malformed { path, line, cause, remedy } => {
            (path, line, cause, if remedy.contains("recipe") { COLUMNS_REMEDY } else { remedy })
        }
        TableError::MissingColumn { path, expected, found, .. } => {
            let cause = format!("no column is named {:?} among {found:?}", expected.concat());
            (path, None, cause, COLUMNS_REMEDY)
        }
        other => (path.to_owned(), None, other.to_string(), COLUMNS_REMEDY),
    };
    Error::predictions(Place::of(&path, line), cause, remedy)
}
