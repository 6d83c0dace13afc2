//! Encodes the parts of a suite separately, in either format, and joins them into one file.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::file::writer::SerializedFileWriter;
use serde::ser::{Serialize, SerializeMap, Serializer};
use tempfile::SpooledTempFile;

use super::columns::{Column, Pair, columns};
use super::row_group::{ParquetLayout, RowGroup};
use crate::{Format, Settings};

/// JSON Lines is not compressed, so a part that is larger than this waits in a temporary file.
const MAX_LINES_IN_MEMORY: usize = 1 << 20;
const BUFFER_BYTES: usize = 1 << 16;

pub(crate) struct Encoding {
    format: Format,
    columns: Vec<Column>,
    parquet: ParquetLayout,
    folder: PathBuf,
}

pub(crate) enum PartEncoder<'a> {
    Parquet(RowGroup<'a>),
    Jsonl(&'a [Column], BufWriter<SpooledTempFile>),
}

pub(crate) enum EncodedPart {
    Parquet(Vec<ArrowColumnChunk>),
    Jsonl(SpooledTempFile),
}

pub(crate) enum SuiteFile {
    Parquet(Box<SerializedFileWriter<File>>),
    Jsonl(File),
}

impl Encoding {
    pub(crate) fn new(settings: &Settings, folder: &Path) -> io::Result<Self> {
        let columns = columns(settings);
        let parquet = ParquetLayout::new(&columns)?;
        Ok(Self { format: settings.format, columns, parquet, folder: folder.to_owned() })
    }

    pub(crate) fn create_file(&self, suite: &str) -> io::Result<SuiteFile> {
        let file = File::create(self.folder.join(self.format.file_of(suite)))?;
        Ok(match self.format {
            Format::Parquet => SuiteFile::Parquet(Box::new(self.parquet.start_file(file)?)),
            Format::Jsonl => SuiteFile::Jsonl(file),
        })
    }

    pub(crate) fn start_part(&self) -> io::Result<PartEncoder<'_>> {
        Ok(match self.format {
            Format::Parquet => PartEncoder::Parquet(self.parquet.start_row_group(&self.columns)?),
            Format::Jsonl => {
                let lines = tempfile::spooled_tempfile_in(MAX_LINES_IN_MEMORY, &self.folder);
                PartEncoder::Jsonl(&self.columns, BufWriter::with_capacity(BUFFER_BYTES, lines))
            }
        })
    }
}

impl PartEncoder<'_> {
    pub(crate) fn push(&mut self, pair: &Pair) -> io::Result<()> {
        match self {
            Self::Parquet(row_group) => Ok(row_group.push(pair)?),
            Self::Jsonl(columns, lines) => {
                serde_json::to_writer(&mut *lines, &JsonRow { columns, pair })?;
                lines.write_all(b"\n")
            }
        }
    }

    pub(crate) fn finish(self) -> io::Result<EncodedPart> {
        Ok(match self {
            Self::Parquet(row_group) => EncodedPart::Parquet(row_group.finish()?),
            Self::Jsonl(_, lines) => EncodedPart::Jsonl(lines.into_inner()?),
        })
    }
}

impl SuiteFile {
    pub(crate) fn append(&mut self, part: EncodedPart) -> io::Result<()> {
        match (self, part) {
            (Self::Parquet(file), EncodedPart::Parquet(chunks)) => {
                let mut row_group = file.next_row_group()?;
                for chunk in chunks {
                    chunk.append_to_row_group(&mut row_group)?;
                }
                row_group.close()?;
            }
            (Self::Jsonl(file), EncodedPart::Jsonl(mut lines)) => {
                lines.rewind()?;
                io::copy(&mut io::BufReader::with_capacity(BUFFER_BYTES, lines), file)?;
            }
            _ => unreachable!("an export has one format"),
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        match self {
            Self::Parquet(file) => file.into_inner()?.sync_all(),
            Self::Jsonl(file) => file.sync_all(),
        }
    }
}

#[derive(serde::Serialize)]
struct Message<'a> {
    role: &'a str,
    content: &'a str,
}

/// A row as a JSON object whose keys are in the order of the columns.
struct JsonRow<'a> {
    columns: &'a [Column],
    pair: &'a Pair<'a>,
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(self.columns.len()))?;
        for column in self.columns {
            match column {
                Column::Text(name, get) => object.serialize_entry(name, &get(self.pair))?,
                Column::Flag(name, get) => object.serialize_entry(name, &get(self.pair))?,
                Column::Number(name, get) => object.serialize_entry(name, &get(self.pair))?,
                Column::Chat(name, role, get) => {
                    object.serialize_entry(name, &[Message { role, content: get(self.pair) }])?
                }
            }
        }
        object.end()
    }
}
