//! Reads a Parquet file from anywhere, and refuses a small one that unpacks to a giant.

use super::{Batch, Batches, TableReader};
use crate::{Error, MAX_ROW_BYTES, Result};

const LARGE_BYTES: u64 = 256 << 20;
/// Text does not compress this well, so a large column that does may be one giant page.
const MAX_COMPRESSION: i64 = 200;
/// A real table is never this many times the size of its file, so reading on would only waste time.
const MAX_EXPANSION: u64 = 2000;

pub(crate) struct Guarded {
    table: TableReader,
    columns: Vec<String>,
    batches: Batches,
    /// How many more bytes its rows may have.
    allowance: u64,
}

impl Guarded {
    pub(crate) fn new(table: TableReader, columns: Vec<String>) -> Result<Self> {
        for group in table.metadata.metadata().row_groups() {
            let wanted = group.columns().iter().filter(|it| {
                it.column_path().parts().first().is_some_and(|it| columns.contains(it))
            });
            for chunk in wanted {
                let bytes = chunk.uncompressed_size().unsigned_abs();
                let is_dense =
                    chunk.uncompressed_size() / MAX_COMPRESSION > chunk.compressed_size();
                if bytes > LARGE_BYTES
                    && (is_dense || bytes / MAX_ROW_BYTES > group.num_rows().unsigned_abs())
                {
                    let cause = format!(
                        "column {} unpacks to {} MiB at once",
                        chunk.column_path(),
                        bytes >> 20
                    );
                    let remedy = "write it with smaller row groups, and with no row over 64 MiB";
                    return Err(Error::malformed(&table.path, None, cause, remedy));
                }
            }
        }
        let allowance = table.bytes().saturating_mul(MAX_EXPANSION).max(LARGE_BYTES);
        Ok(Self { batches: table.batches(0..u64::MAX, &columns), table, columns, allowance })
    }

    pub(crate) fn row_groups(&self) -> impl Iterator<Item = Self> {
        self.table.row_groups().map(|rows| Self {
            batches: self.table.batches(rows, &self.columns),
            table: self.table.clone(),
            columns: self.columns.clone(),
            allowance: self.allowance,
        })
    }

    pub(crate) fn next_batch(&mut self) -> Result<Option<Batch>> {
        let batch = self.batches.next().transpose()?;
        let bytes = batch.as_ref().map_or(0, Batch::expanded_size);
        self.allowance = self.allowance.checked_sub(bytes as u64).ok_or_else(|| {
            let cause = format!("its rows unpack to over {MAX_EXPANSION} times its size");
            Error::malformed(&self.table.path, None, cause, "remove the repeated rows")
        })?;
        Ok(batch)
    }
}
