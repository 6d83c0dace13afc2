//! Reads one Parquet file in batches of a limited size.

use std::fmt::Display;
use std::fs::File;
use std::io::ErrorKind;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use arrow_schema::{Schema, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{Compression, Encoding};
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};

use super::Batch;
use super::types::{retyped, type_name};
use crate::{Error, Result};

const BATCH_ROWS: i64 = 1024;
/// This is small enough that a batch of prefixes is still in the processor's cache when it is used.
const BATCH_BYTES: i64 = 1 << 20;
/// The least size assumed for a delta-encoded value when the file does not record it.
const UNKNOWN_VALUE_BYTES: i64 = 8 << 10;

/// The most bytes of values that repoquarry writes in one row group.
const ROW_GROUP_BYTES: i64 = 100_000_000;

/// Reads a Parquet table by column. Memory does not grow with the table.
#[derive(Clone, Debug)]
pub struct TableReader {
    pub(super) path: Arc<Path>,
    /// The file's size and the time of its last change. The metadata fits only that version.
    version: (u64, Option<SystemTime>),
    declared: SchemaRef,
    pub(super) metadata: ArrowReaderMetadata,
}

impl TableReader {
    /// Reads the file's footer. Its text will be read as views, which copy nothing.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let this = Self::open_as_declared(path.as_ref())?;
        let schema =
            Schema::new(Vec::from_iter(this.declared.fields().iter().map(|it| retyped(it))));
        let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
        let retype = || ArrowReaderMetadata::try_new(this.metadata.metadata().clone(), options);
        Ok(Self { metadata: decode(&this.path, retype)?, ..this })
    }

    /// Reads the file's footer. Its batches will have the Arrow types that the file declares.
    pub fn open_as_declared(path: &Path) -> Result<Self> {
        let (file, version) = open_file(path)?;
        let metadata =
            decode(path, || ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()))?;
        check_compression(path, metadata.metadata().row_groups())?;
        Ok(Self { path: path.into(), version, declared: metadata.schema().clone(), metadata })
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.version.0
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

    /// The types that the file declares.
    pub fn declared(&self) -> &SchemaRef {
        &self.declared
    }

    /// The types that columns have once they are read into a batch.
    pub fn in_memory(&self) -> &SchemaRef {
        self.metadata.schema()
    }

    /// Visits the rows in order, reading only those of `columns` that the table has.
    pub fn for_each_batch<E: From<Error>>(
        &self,
        columns: &[&str],
        mut visit: impl FnMut(&Batch) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        for batch in self.batches(0..u64::MAX, columns) {
            if visit(&batch?)?.is_break() {
                break;
            }
        }
        Ok(())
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

    /// The batches of a range of rows, with those of `columns` that the table has.
    pub fn batches(&self, rows: Range<u64>, columns: &[impl AsRef<str>]) -> Batches {
        let fields = self.declared.fields();
        let wanted = (0..fields.len())
            .filter(|&at| columns.iter().any(|it| it.as_ref() == fields[at].name()));
        let mask = ProjectionMask::roots(self.metadata.parquet_schema(), wanted);
        Batches { table: self.clone(), rows, mask, current: None }
    }
}

/// Some batches of a table, in order. It ends after an error.
pub struct Batches {
    table: TableReader,
    /// The rows that are still to come.
    rows: Range<u64>,
    mask: ProjectionMask,
    /// The reader of one row group.
    current: Option<ParquetRecordBatchReader>,
}

impl Batches {
    fn read(&mut self) -> Result<Option<Batch>> {
        let Self { table, rows, mask, current } = self;
        let path = &table.path;
        let mut next =
            |current: &mut ParquetRecordBatchReader| decode(path, || current.next().transpose());
        let mut arrow = current.as_mut().map(&mut next).transpose()?.flatten();
        if arrow.is_none() {
            let found = table
                .row_groups()
                .enumerate()
                .find(|(_, group)| rows.start < group.end.min(rows.end));
            let Some((index, group)) = found else { return Ok(None) };
            // The file is opened again, so that several threads can read one table.
            let (file, version) = open_file(path)?;
            if version != table.version {
                return Err(Error::malformed(
                    path,
                    None,
                    "it has been written anew since it was opened",
                    "open it again",
                ));
            }
            let mut builder =
                ParquetRecordBatchReaderBuilder::new_with_metadata(file, table.metadata.clone());
            if rows.start > group.start || rows.end < group.end {
                builder = builder
                    .with_offset((rows.start - group.start) as usize)
                    .with_limit((rows.end.min(group.end) - rows.start) as usize);
            }
            let size = batch_rows(table.metadata.metadata().row_group(index), mask);
            let builder = builder
                .with_row_groups(vec![index])
                .with_projection(mask.clone())
                .with_batch_size(size);
            arrow = next(current.insert(decode(path, || builder.build())?))?;
        }
        let arrow = decode(path, || arrow.ok_or("a row group has fewer rows than it says"))?;
        let first_row = rows.start;
        rows.start += arrow.num_rows() as u64;
        Ok(Some(Batch { arrow, first_row, path: path.clone() }))
    }
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        self.read().inspect_err(|_| (self.rows, self.current) = (0..0, None)).transpose()
    }
}

fn open_file(path: &Path) -> Result<(File, (u64, Option<SystemTime>))> {
    let file = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { File::open(path) };
    let (metadata, file) =
        file.and_then(|file| Ok((file.metadata()?, file))).map_err(Error::open(path))?;
    Ok((file, (metadata.len(), metadata.modified().ok())))
}

fn check_compression(path: &Path, row_groups: &[RowGroupMetaData]) -> Result<()> {
    for chunk in row_groups.iter().flat_map(RowGroupMetaData::columns) {
        let codec = match chunk.compression() {
            Compression::LZ4 | Compression::LZ4_RAW => "LZ4",
            Compression::BROTLI(_) => "Brotli",
            Compression::LZO => "LZO",
            _ => continue,
        };
        return Err(Error::malformed(
            path,
            None,
            format!("it is compressed with {codec}"),
            "write it again with zstd, snappy or gzip",
        ));
    }
    Ok(())
}

/// Runs a step of the Parquet decoder. Some damaged files make it panic, so a panic is reported
/// as damage too.
fn decode<T, E: Display>(path: &Path, step: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(step)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its contents contradict each other".to_owned(),
    };
    let cause = format!("it is damaged or is not a Parquet table ({cause})");
    Err(Error::malformed(path, None, cause, "it may be cut short, so copy or build it again"))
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
    let assumed = (ROW_GROUP_BYTES / rows).max(UNKNOWN_VALUE_BYTES);
    recorded.unwrap_or(assumed).max(stored)
}
