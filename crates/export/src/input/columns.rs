//! Reads a table's columns, with errors that name the file, the column and the row.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use repoquarry_dataset::{Batch, TableReader, TextColumn};

use crate::{Error, Result};

/// One batch of a table.
#[derive(Clone, Copy)]
pub(crate) struct Columns<'a> {
    pub(crate) batch: &'a Batch,
    /// The number of the batch's first row in the table, from 0.
    pub(crate) first_row: u64,
    path: &'a Path,
}

/// Visits the batches of a range of rows.
pub(crate) fn for_each_batch(
    path: &Path,
    reader: &TableReader,
    rows: Range<u64>,
    names: &[&str],
    mut visit: impl FnMut(Columns) -> Result<()>,
) -> Result<()> {
    let mut first_row = rows.start;
    reader.for_each_batch_in(rows, names, |batch| {
        visit(Columns { batch, first_row, path })?;
        first_row += batch.len() as u64;
        Ok(ControlFlow::Continue(()))
    })
}

impl<'a> Columns<'a> {
    pub(crate) fn text(self, name: &'static str) -> Text<'a> {
        Text { columns: self, name, values: self.batch.text(name) }
    }

    /// An error about the row at position `at` in the batch.
    pub(crate) fn malformed(self, at: usize, cause: impl std::fmt::Display) -> Error {
        Error::malformed(self.path, format!("in row {}, {cause}", self.first_row + at as u64 + 1))
    }
}

/// A column of strings, which the table may lack.
pub(crate) struct Text<'a> {
    columns: Columns<'a>,
    name: &'static str,
    values: Option<TextColumn<'a>>,
}

impl<'a> Text<'a> {
    pub(crate) fn optional(&self, at: usize) -> Option<&'a str> {
        self.values?.get(at)
    }

    pub(crate) fn required(&self, at: usize) -> Result<&'a str> {
        self.optional(at).ok_or_else(|| match self.values {
            Some(_) => self.columns.malformed(at, format_args!("{} is null", self.name)),
            None => {
                Error::malformed(self.columns.path, format!("it has no text column {}", self.name))
            }
        })
    }
}
