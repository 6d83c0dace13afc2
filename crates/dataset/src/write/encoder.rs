//! Encodes Arrow batches as one Parquet file, and chooses its encodings and row groups.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_schema::{Schema, SchemaRef};
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::arrow::{ArrowSchemaConverter, ArrowWriter, add_encoded_arrow_schema_to_metadata};
use parquet::basic::{Compression, Encoding, Type, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterVersion};
use parquet::schema::types::SchemaDescriptor;

use super::TablePart;
use crate::FileEntry;
use crate::digest::HashingWriter;

/// The decoded size of a row group. The Hugging Face viewer works best with about 100 MB.
pub(crate) const ROW_GROUP_BYTES: usize = 100_000_000;
/// A row group stays in memory until it is complete, so one that compresses badly ends early.
const ROW_GROUP_ENCODED_BYTES: usize = 24 << 20;
/// This names no library version, so that an upgrade need not change a dataset's digests.
const CREATED_BY: &str = "repoquarry version 1";
/// The values of these columns seldom repeat, so a dictionary or statistics would not help.
const DISTINCT_TEXT: [&str; 8] = [
    "id",
    "prefix",
    "production_code_diff",
    "code",
    "docstring",
    "docstring_indented",
    "definition_id",
    "text",
];

/// Where a table's bytes go.
pub(super) type Sink = HashingWriter<BufWriter<File>>;

pub(crate) struct ParquetEncoder {
    writer: ArrowWriter<Sink>,
    part: TablePart,
    row_group_bytes: usize,
    /// The length of all the prefixes in the row group that is being written.
    prefix_bytes: u64,
}

impl ParquetEncoder {
    /// `declared` has the types that readers will see, and `in_memory` those of the batches.
    pub(crate) fn create(path: &Path, declared: &Schema, in_memory: SchemaRef) -> io::Result<Self> {
        Self::new(HashingWriter::new(buffered(path)?), declared, in_memory)
    }

    pub(super) fn new(sink: Sink, declared: &Schema, in_memory: SchemaRef) -> io::Result<Self> {
        let parquet_schema = ArrowSchemaConverter::new().convert(declared).map_err(to_io)?;
        let options = ArrowWriterOptions::new()
            .with_properties(properties(declared, &parquet_schema))
            .with_parquet_schema(parquet_schema)
            .with_skip_arrow_metadata(true);
        let writer = ArrowWriter::try_new_with_options(sink, in_memory, options).map_err(to_io)?;
        Ok(Self { writer, part: TablePart::default(), row_group_bytes: 0, prefix_bytes: 0 })
    }

    /// `bytes` is the batch's size, counted as if no two strings shared memory.
    pub(crate) fn write(&mut self, batch: &RecordBatch, bytes: usize) -> io::Result<()> {
        self.writer.write(batch).map_err(to_io)?;
        self.part.rows += batch.num_rows() as u64;
        self.part.loaded_bytes += bytes as u64;
        self.row_group_bytes += bytes;
        let prefixes = batch.column_by_name("prefix").and_then(|it| it.as_binary_view_opt());
        self.prefix_bytes += prefixes.map_or(0, |it| it.lengths().map(u64::from).sum());
        if self.row_group_bytes >= ROW_GROUP_BYTES
            || self.writer.in_progress_size() >= ROW_GROUP_ENCODED_BYTES
        {
            self.end_row_group()?;
        }
        Ok(())
    }

    fn end_row_group(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.row_group_bytes) > 0 {
            self.part.prefix_bytes.push(std::mem::take(&mut self.prefix_bytes));
        }
        self.writer.flush().map_err(to_io)
    }

    /// Completes the file and syncs it. The entry has no path yet.
    pub(crate) fn finish(self) -> io::Result<FileEntry> {
        let (sink, part) = self.complete()?;
        close(sink, &part)
    }

    /// Writes the last row group and the footer.
    pub(super) fn complete(mut self) -> io::Result<(Sink, TablePart)> {
        self.end_row_group()?;
        let mut sink = self.writer.into_inner().map_err(to_io)?;
        sink.flush()?;
        Ok((sink, self.part))
    }
}

pub(super) fn buffered(path: &Path) -> io::Result<BufWriter<File>> {
    Ok(BufWriter::with_capacity(1 << 16, File::create(path)?))
}

/// Syncs a complete file, which holds the rows of `whole`. The entry has no path yet.
pub(super) fn close(sink: Sink, whole: &TablePart) -> io::Result<FileEntry> {
    let (bytes, sha256) = (sink.bytes, sink.sha256());
    sink.inner.into_inner()?.sync_all()?;
    let TablePart { rows, loaded_bytes, .. } = *whole;
    Ok(FileEntry { path: String::new(), rows, bytes, sha256, loaded_bytes })
}

pub(super) fn properties(declared: &Schema, parquet_schema: &SchemaDescriptor) -> WriterProperties {
    let metadata = declared.metadata().iter();
    let mut metadata: Vec<_> =
        metadata.map(|(key, value)| KeyValue::new(key.clone(), value.clone())).collect();
    metadata.sort_by(|a, b| a.key.cmp(&b.key));
    let mut builder = WriterProperties::builder()
        .set_created_by(CREATED_BY.to_owned())
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_encoding(Encoding::PLAIN)
        .set_key_value_metadata(Some(metadata))
        .set_column_encoding("prefix".into(), Encoding::DELTA_BYTE_ARRAY);
    if declared.column_with_name("production_code_diff").is_some() {
        // Writing a version 1 page takes one more copy of it, and one diff can be 256 MiB.
        builder = builder.set_writer_version(WriterVersion::PARQUET_2_0);
    }
    for column in parquet_schema.columns() {
        let holds_numbers = column.physical_type() != Type::BYTE_ARRAY;
        let is_vector = column.max_rep_level() > 0 && holds_numbers;
        if DISTINCT_TEXT.contains(&column.name()) || is_vector {
            builder = builder
                .set_column_dictionary_enabled(column.path().clone(), false)
                .set_column_statistics_enabled(column.path().clone(), EnabledStatistics::None);
        }
    }
    let mut properties = builder.build();
    add_encoded_arrow_schema_to_metadata(declared, &mut properties);
    properties
}

/// Converts the error, but keeps the operating system's own error, such as a full disk.
pub(super) fn to_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |io| *io),
        other => io::Error::other(other),
    }
}
