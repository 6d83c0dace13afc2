//! Opens a table as a stream of rows.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::iter::FusedIterator;
use std::path::Path;

use crate::delimited::Delimited;
use crate::error::{Error, Result};
use crate::files::Format;
use crate::json_lines::JsonLines;
use crate::parquet_rows::ParquetRows;
use crate::{Columns, Row, text};

/// Reads the rows of one file format.
pub(crate) trait Reader: Send {
    fn next_row(&mut self) -> Result<Option<Row>>;
}

/// An iterator over the rows of one table, in order. It ends after an error, which may follow good
/// rows.
pub struct Rows {
    reader: Option<Box<dyn Reader>>,
}

/// Opens a table. The file's extension decides the format.
pub fn read(file: &Path, columns: &Columns) -> Result<Rows> {
    let format = Format::of(file).ok_or_else(|| Error::NoTable { path: file.to_owned() })?;
    let input = open(file)?;
    let reader: Box<dyn Reader> = match format {
        Format::Parquet => Box::new(ParquetRows::new(file, input, columns)?),
        Format::JsonLines { gzip } => {
            Box::new(JsonLines::new(file, text::open(file, input, gzip)?, columns)?)
        }
        Format::Delimited { gzip } => {
            Box::new(Delimited::new(file, text::open(file, input, gzip)?, columns)?)
        }
    };
    Ok(Rows { reader: Some(reader) })
}

/// Opens a file, and refuses a Git LFS pointer: the small stand-in for a table that a clone made
/// without Git LFS contains.
pub(crate) fn open(path: &Path) -> Result<File> {
    const LFS_POINTER: &[u8] = b"version https://git-lfs";
    let mut file = File::open(path).map_err(Error::open(path))?;
    let mut start = Vec::new();
    let read = (&file).take(LFS_POINTER.len() as u64).read_to_end(&mut start);
    read.and_then(|_| file.rewind()).map_err(Error::open(path))?;
    if start == LFS_POINTER {
        let cause = "it is a Git LFS pointer, not the table";
        return Err(Error::malformed(path, None, cause, "run `git lfs pull` in its repository"));
    }
    Ok(file)
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.reader.as_mut()?.next_row().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.reader = None;
        }
        item
    }
}

impl FusedIterator for Rows {}

impl fmt::Debug for Rows {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rows").finish_non_exhaustive()
    }
}
