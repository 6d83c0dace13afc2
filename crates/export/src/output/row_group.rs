//! Encodes one Parquet row group apart from its file, so that threads can compress side by side.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::builder::{BooleanBuilder, StringBuilder};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use super::columns::{Column, Pair};

/// This names no library version, so that an upgrade need not change an export's digests.
const CREATED_BY: &str = "repoquarry export version 1";
/// Rows are handed to the column writers when their prompts reach this size.
const BATCH_BYTES: usize = 1 << 18;

/// The schema and properties that all the Parquet files of an export share.
pub(super) struct ParquetLayout {
    schema: SchemaRef,
    factory: ArrowRowGroupWriterFactory,
}

impl ParquetLayout {
    pub(super) fn new(columns: &[Column]) -> Result<Self> {
        let field = |column: &Column| match column {
            Column::Text(name, _) => Field::new(*name, DataType::Utf8, true),
            Column::Flag(name, _) => Field::new(*name, DataType::Boolean, true),
        };
        let schema = Arc::new(Schema::new(Vec::from_iter(columns.iter().map(field))));
        let (_, factory) = writer(io::sink(), &schema)?.into_serialized_writer()?;
        Ok(Self { schema, factory })
    }

    pub(super) fn start_file<W: Write + Send>(&self, file: W) -> Result<SerializedFileWriter<W>> {
        Ok(writer(file, &self.schema)?.into_serialized_writer()?.0)
    }

    pub(super) fn start_row_group<'a>(&'a self, columns: &'a [Column]) -> Result<RowGroup<'a>> {
        Ok(RowGroup {
            schema: &self.schema,
            values: columns.iter().map(Values::new).collect(),
            batch_bytes: 0,
            // The index of the row group matters only to encrypted files.
            writers: self.factory.create_column_writers(0)?,
        })
    }
}

fn writer<W: Write + Send>(file: W, schema: &SchemaRef) -> Result<ArrowWriter<W>> {
    let mut properties = WriterProperties::builder()
        .set_created_by(CREATED_BY.to_owned())
        .set_compression(Compression::ZSTD(ZstdLevel::default()));
    for name in ["id", "prompt", "completion", "target_above"] {
        properties = properties
            .set_column_dictionary_enabled(name.into(), false)
            .set_column_statistics_enabled(name.into(), EnabledStatistics::None);
    }
    ArrowWriter::try_new(file, schema.clone(), Some(properties.build()))
}

pub(crate) struct RowGroup<'a> {
    schema: &'a Schema,
    values: Vec<Values>,
    batch_bytes: usize,
    writers: Vec<ArrowColumnWriter>,
}

/// The values of one column that its writer has not yet been given, and where more come from.
enum Values {
    Text(StringBuilder, for<'a> fn(&'a Pair) -> Option<&'a str>),
    Flag(BooleanBuilder, fn(&Pair) -> Option<bool>),
}

impl Values {
    fn new(column: &Column) -> Self {
        match *column {
            Column::Text(_, get) => Self::Text(StringBuilder::new(), get),
            Column::Flag(_, get) => Self::Flag(BooleanBuilder::new(), get),
        }
    }
}

impl RowGroup<'_> {
    pub(super) fn push(&mut self, pair: &Pair) -> Result<()> {
        for values in &mut self.values {
            match values {
                Values::Text(builder, get) => builder.append_option(get(pair)),
                Values::Flag(builder, get) => builder.append_option(get(pair)),
            }
        }
        self.batch_bytes += pair.prompt.len() + pair.completion.len();
        if self.batch_bytes >= BATCH_BYTES { self.write_batch() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Result<Vec<ArrowColumnChunk>> {
        self.write_batch()?;
        self.writers.into_iter().map(ArrowColumnWriter::close).collect()
    }

    fn write_batch(&mut self) -> Result<()> {
        self.batch_bytes = 0;
        let columns = self.values.iter_mut().zip(&mut self.writers).zip(self.schema.fields());
        for ((values, writer), field) in columns {
            let array: ArrayRef = match values {
                Values::Text(builder, _) => Arc::new(builder.finish()),
                Values::Flag(builder, _) => Arc::new(builder.finish()),
            };
            compute_leaves(field, &array)?.iter().try_for_each(|leaf| writer.write(leaf))?;
        }
        Ok(())
    }
}
