//! Reads one Parquet file in batches of a limited size.

use std::fmt::Display;
use std::fs::File;
use std::io::ErrorKind;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_schema::{FieldRef, Schema, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{Compression, Encoding};
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};

use super::Batch;
use super::types::{in_memory, type_name};
use crate::write::ROW_GROUP_BYTES;
use crate::{Error, Result};

const BATCH_ROWS: i64 = 1024;
/// This is small enough that a batch of prefixes is still in the processor's cache when it is used.
const BATCH_BYTES: i64 = 1 << 20;
/// The least size assumed for a delta-encoded value when the file does not record it.
const UNKNOWN_VALUE_BYTES: i64 = 8 << 10;

/// Reads one of a dataset's Parquet tables. Memory does not grow with the table.
#[derive(Debug)]
pub struct TableReader {
    path: PathBuf,
    /// The types that the file declares.
    pub(crate) declared: SchemaRef,
    metadata: ArrowReaderMetadata,
}

impl TableReader {
    /// Reads the file's footer.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = open_file(path)?;
        let found =
            decode_step(path, || ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()))?;
        check_compression(path, found.metadata().row_groups())?;
        let declared = found.schema().clone();
        let retyped =
            |field: &FieldRef| (**field).clone().with_data_type(in_memory(field.data_type()));
        let schema = Schema::new(Vec::from_iter(declared.fields().iter().map(retyped)));
        let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
        let metadata =
            decode_step(path, || ArrowReaderMetadata::try_new(found.metadata().clone(), options))?;
        Ok(Self { path: path.to_owned(), declared, metadata })
    }

    /// How many rows the table has.
    pub fn rows(&self) -> u64 {
        self.metadata.metadata().file_metadata().num_rows().try_into().unwrap_or(0)
    }

    /// Each column's name, and its type as pyarrow prints it.
    pub fn columns(&self) -> Vec<(String, String)> {
        let fields = self.declared.fields().iter();
        fields.map(|field| (field.name().clone(), type_name(field.data_type()))).collect()
    }

    /// The types that columns have once they are read into a batch.
    pub(crate) fn in_memory(&self) -> SchemaRef {
        self.metadata.schema().clone()
    }

    /// Visits the rows in order, reading only those of `columns` that the table has.
    pub fn for_each_batch<E: From<Error>>(
        &self,
        columns: &[&str],
        visit: impl FnMut(&Batch) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        self.for_each_batch_in(0..u64::MAX, columns, visit)
    }

    /// The rows of each row group, numbered from 0. Threads that read different row groups repeat
    /// none of each other's work.
    pub fn row_groups(&self) -> impl Iterator<Item = Range<u64>> {
        self.metadata.metadata().row_groups().iter().scan(0_u64, |end, row_group| {
            let start = *end;
            *end = start.saturating_add(row_group.num_rows().try_into().unwrap_or(0));
            Some(start..*end)
        })
    }

    /// Like [`for_each_batch`](Self::for_each_batch), for a range of the rows.
    pub fn for_each_batch_in<E: From<Error>>(
        &self,
        rows: Range<u64>,
        columns: &[&str],
        mut visit: impl FnMut(&Batch) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let fields = self.declared.fields();
        let wanted = (0..fields.len()).filter(|&at| columns.contains(&fields[at].name().as_str()));
        let mask = ProjectionMask::roots(self.metadata.parquet_schema(), wanted);
        // Each call opens the file again, so that several threads can read one table.
        let file = open_file(&self.path)?;
        for (index, group) in self.row_groups().enumerate() {
            let wanted = rows.start.max(group.start)..rows.end.min(group.end);
            if wanted.is_empty() {
                continue;
            }
            let row_group = self.metadata.metadata().row_group(index);
            let file = file.try_clone().map_err(|cause| Error::read(&self.path, cause))?;
            let mut batches = decode_step(&self.path, || {
                let mut builder =
                    ParquetRecordBatchReaderBuilder::new_with_metadata(file, self.metadata.clone());
                if wanted != group {
                    builder = builder
                        .with_offset((wanted.start - group.start) as usize)
                        .with_limit((wanted.end - wanted.start) as usize);
                }
                builder
                    .with_row_groups(vec![index])
                    .with_projection(mask.clone())
                    .with_batch_size(batch_rows(row_group, &mask))
                    .build()
            })?;
            while let Some(batch) = decode_step(&self.path, || batches.next().transpose())? {
                if visit(&Batch(batch))?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

fn open_file(path: &Path) -> Result<File> {
    let file = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { File::open(path) };
    file.map_err(|cause| Error::read(path, cause))
}

fn check_compression(path: &Path, row_groups: &[RowGroupMetaData]) -> Result<()> {
    for chunk in row_groups.iter().flat_map(RowGroupMetaData::columns) {
        let codec = match chunk.compression() {
            Compression::LZ4 | Compression::LZ4_RAW => "LZ4",
            Compression::BROTLI(_) => "Brotli",
            Compression::LZO => "LZO",
            _ => continue,
        };
        return Err(Error::Compression { path: path.to_owned(), codec });
    }
    Ok(())
}

/// Runs a step of the Parquet decoder. Some damaged files make it panic, so a panic is reported
/// as damage too.
pub fn decode_step<T, E: Display>(path: &Path, step: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(step)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its contents contradict each other".to_owned(),
    };
    Err(Error::Damaged { path: path.to_owned(), cause })
}

/// How many rows make a batch of about [`BATCH_BYTES`].
fn batch_rows(row_group: &RowGroupMetaData, mask: &ProjectionMask) -> usize {
    let chunks = row_group.columns().iter().enumerate();
    let row_bytes = (chunks.filter(|&(leaf, _)| mask.leaf_included(leaf)))
        .map(|(_, chunk)| bytes_per_row(chunk, row_group.num_rows().max(1)))
        .fold(0, i64::saturating_add);
    (BATCH_BYTES / row_bytes.max(1)).clamp(1, BATCH_ROWS) as usize
}

fn bytes_per_row(chunk: &ColumnChunkMetaData, rows: i64) -> i64 {
    let stored = chunk.uncompressed_size() / rows;
    // Only delta-encoded strings grow when they are read. Other values point into their pages.
    if !chunk.encodings().any(|encoding| encoding == Encoding::DELTA_BYTE_ARRAY) {
        return stored;
    }
    let recorded = chunk.unencoded_byte_array_data_bytes().map(|bytes| bytes / rows);
    // Not all our files record the decoded size of `prefix`, but their row groups have a limit.
    let assumed = (ROW_GROUP_BYTES as i64 / rows).max(UNKNOWN_VALUE_BYTES);
    recorded.unwrap_or(assumed).max(stored)
}
