//! Joins the parts of a table into one file, by copying their row groups without decoding them.
//!
//! A *part* is a Parquet file with some of the table's rows. Parts can be encoded at the same time,
//! and one whose rows have not changed need not be encoded again.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use parquet::arrow::ArrowSchemaConverter;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaDataReader};
use parquet::file::writer::SerializedFileWriter;
use serde::{Deserialize, Serialize};

use super::encoder::{Sink, buffered, close, properties, to_io};
use super::schema::{Extras, declared};
use crate::digest::HashingWriter;
use crate::{Error, FileEntry, Result, Table};

/// What [`join_parts`] needs to know about a part, beside its file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TablePart {
    /// How many rows it has.
    pub rows: u64,
    pub(super) loaded_bytes: u64,
    /// The length of all the prefixes in each row group.
    pub(super) prefix_bytes: Vec<u64>,
}

/// Writes the table under `folder`, with the rows of these parts in order, and syncs it to disk.
pub fn join_parts<'a>(
    folder: &Path,
    table: Table,
    extras: Extras,
    parts: &mut dyn Iterator<Item = (&'a Path, &'a TablePart)>,
) -> Result<FileEntry> {
    let path = folder.join(table.path());
    let failed = |cause| Error::write(&path, cause);
    let declared = declared(table, extras);
    fs::create_dir_all(folder.join(table.kind().folder())).map_err(failed)?;
    let sink = HashingWriter::new(buffered(&path).map_err(failed)?);
    let start = ArrowSchemaConverter::new().convert(&declared).and_then(|schema| {
        let properties = Arc::new(properties(&declared, &schema));
        SerializedFileWriter::new(sink, schema.root_schema_ptr(), properties)
    });
    let (mut writer, mut whole) = (start.map_err(to_io).map_err(failed)?, TablePart::default());
    for (source, part) in parts {
        let file = File::open(source).map_err(|cause| Error::read(source, cause))?;
        append(&mut writer, &file, part).map_err(to_io).map_err(failed)?;
        whole.rows += part.rows;
        whole.loaded_bytes += part.loaded_bytes;
    }
    let entry = writer.into_inner().map_err(to_io).and_then(|sink| close(sink, &whole));
    Ok(FileEntry { path: table.path(), ..entry.map_err(failed)? })
}

fn append(
    writer: &mut SerializedFileWriter<Sink>,
    file: &File,
    part: &TablePart,
) -> Result<(), ParquetError> {
    let reader = ParquetMetaDataReader::new().with_page_index_policy(PageIndexPolicy::Optional);
    let footer = reader.parse_and_finish(file)?;
    for (number, row_group) in footer.row_groups().iter().enumerate() {
        let (mut copy, pages) = (writer.next_row_group()?, footer.page_index_for_row_group(number));
        for (column, chunk) in row_group.columns().iter().enumerate() {
            let mut metadata = chunk.clone().into_builder();
            // Prefixes grow a hundredfold when they are read, so readers size their batches by this.
            if chunk.column_descr().name() == "prefix" {
                let bytes = part.prefix_bytes.get(number).map(|&bytes| bytes as i64);
                metadata = metadata.set_unencoded_byte_array_data_bytes(bytes);
            }
            let written = ColumnCloseResult {
                bytes_written: chunk.compressed_size() as u64,
                rows_written: row_group.num_rows() as u64,
                metadata: metadata.build()?,
                bloom_filter: None,
                column_index: pages.column_index(column).cloned(),
                offset_index: pages.offset_index(column).cloned(),
            };
            copy.append_column(file, written)?;
        }
        copy.close()?;
    }
    Ok(())
}
