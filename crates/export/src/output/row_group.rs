//! Encodes one Parquet row group apart from its file, so that threads can compress side by side.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::builder::{BooleanBuilder, Int64Builder, OffsetBufferBuilder, StringBuilder};
use arrow_array::{Array, ArrayRef, ListArray, StringArray, StructArray};
use arrow_schema::{Field, Schema, SchemaRef};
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
        let field = |column: &Column| {
            Field::new(column.name(), Values::new(column).take().data_type().clone(), true)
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
    for name in ["id", "prompt", "completion", "target_above", "lead"] {
        properties = properties
            .set_column_dictionary_enabled(name.into(), false)
            .set_column_statistics_enabled(name.into(), EnabledStatistics::None);
    }
    for name in ["prompt", "completion"] {
        let content = || Vec::from([name, "list", "item", "content"].map(str::to_owned)).into();
        properties = properties
            .set_column_dictionary_enabled(content(), false)
            .set_column_statistics_enabled(content(), EnabledStatistics::None);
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
    Number(Int64Builder, fn(&Pair) -> Option<i64>),
    Chat(StringBuilder, &'static str, for<'a> fn(&'a Pair) -> &'a str),
}

impl Values {
    fn new(column: &Column) -> Self {
        match *column {
            Column::Text(_, get) => Self::Text(StringBuilder::new(), get),
            Column::Flag(_, get) => Self::Flag(BooleanBuilder::new(), get),
            Column::Number(_, get) => Self::Number(Int64Builder::new(), get),
            Column::Chat(_, role, get) => Self::Chat(StringBuilder::new(), role, get),
        }
    }

    fn take(&mut self) -> ArrayRef {
        match self {
            Self::Text(builder, _) => Arc::new(builder.finish()),
            Self::Flag(builder, _) => Arc::new(builder.finish()),
            Self::Number(builder, _) => Arc::new(builder.finish()),
            Self::Chat(builder, role, _) => {
                let contents = builder.finish();
                let rows = contents.len();
                let roles = StringArray::from_iter_values(std::iter::repeat_n(*role, rows));
                let field = |name, array: &dyn Array| {
                    Arc::new(Field::new(name, array.data_type().clone(), true))
                };
                let fields = [("role", roles), ("content", contents)]
                    .map(|(name, it)| (field(name, &it), Arc::new(it) as ArrayRef));
                let messages = StructArray::from(fields.to_vec());
                let mut offsets = OffsetBufferBuilder::new(rows);
                (0..rows).for_each(|_| offsets.push_length(1));
                Arc::new(ListArray::new(
                    field("item", &messages),
                    offsets.finish(),
                    Arc::new(messages),
                    None,
                ))
            }
        }
    }
}

impl RowGroup<'_> {
    pub(super) fn push(&mut self, pair: &Pair) -> Result<()> {
        for values in &mut self.values {
            match values {
                Values::Text(builder, get) => builder.append_option(get(pair)),
                Values::Flag(builder, get) => builder.append_option(get(pair)),
                Values::Number(builder, get) => builder.append_option(get(pair)),
                Values::Chat(builder, _, get) => builder.append_value(get(pair)),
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
        let mut leaves = Vec::new();
        for (values, field) in self.values.iter_mut().zip(self.schema.fields()) {
            leaves.extend(compute_leaves(field, &values.take())?);
        }
        for (writer, leaf) in self.writers.iter_mut().zip(leaves) {
            writer.write(&leaf)?;
        }
        Ok(())
    }
}
