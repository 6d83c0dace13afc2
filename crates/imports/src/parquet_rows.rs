//! Reads a Parquet file, decoding only the columns that fill a row's fields.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, RecordBatch, downcast_integer_array};
use arrow_schema::DataType;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};

use crate::columns::{PerField, TEXT_FIELDS};
use crate::error::{Error, Result};
use crate::rows::Reader;
use crate::{Columns, Row};

const BATCH_ROWS: usize = 256;

pub(crate) struct ParquetRows {
    path: PathBuf,
    batches: ParquetRecordBatchReader,
    /// The index of each field's column in a batch, which holds only the columns that we asked for.
    column_indices: PerField<Option<usize>>,
    batch: Option<RecordBatch>,
    index_in_batch: usize,
    rows_read: u64,
}

impl ParquetRows {
    pub(crate) fn new(path: &Path, file: File, columns: &Columns) -> Result<Self> {
        // Ignore the Arrow schema stored in the file, so that large, view and dictionary strings
        // are all read as plain strings.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let builder = run_decoder(path, 0, || {
            ParquetRecordBatchReaderBuilder::try_new_with_options(file, options)
        })?;
        let fields = builder.schema().fields();
        let names: Vec<_> = fields.iter().map(|field| field.name().clone()).collect();
        let column_indices = columns.locate(path, &names)?;
        for field in column_indices[..TEXT_FIELDS].iter().flatten().map(|index| &fields[*index]) {
            if !matches!(field.data_type(), DataType::Utf8 | DataType::Binary | DataType::Null) {
                let cause =
                    format!("column {:?} holds {}, not text", field.name(), field.data_type());
                let remedy = "name another in the import's `columns` setting in the recipe";
                return Err(Error::malformed(path, None, cause, remedy));
            }
        }

        let wanted: Vec<_> =
            (0..names.len()).filter(|column| column_indices.contains(&Some(*column))).collect();
        let column_indices = column_indices.map(|index| wanted.binary_search(&index?).ok());
        let projection = ProjectionMask::roots(builder.parquet_schema(), wanted);
        let builder = builder.with_projection(projection).with_batch_size(BATCH_ROWS);
        let batches = run_decoder(path, 0, || builder.build())?;
        Ok(Self {
            path: path.to_owned(),
            batches,
            column_indices,
            batch: None,
            index_in_batch: 0,
            rows_read: 0,
        })
    }
}

impl Reader for ParquetRows {
    fn next_row(&mut self) -> Result<Option<Row>> {
        loop {
            if let Some(batch) =
                self.batch.as_ref().filter(|batch| self.index_in_batch < batch.num_rows())
            {
                let cell = |index: Option<usize>| cell(batch.column(index?), self.index_in_batch);
                let row = Row::from_cells(self.column_indices.map(cell));
                self.index_in_batch += 1;
                self.rows_read += 1;
                return Ok(Some(row));
            }
            self.batch =
                run_decoder(&self.path, self.rows_read, || self.batches.next().transpose())?;
            self.index_in_batch = 0;
            if self.batch.is_none() {
                return Ok(None);
            }
        }
    }
}

/// Calls the parquet crate and turns a failure into our error. Some damaged files make that crate
/// panic, so a panic is caught too.
fn run_decoder<T, E: ToString>(
    path: &Path,
    rows_read: u64,
    step: impl FnOnce() -> Result<T, E>,
) -> Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(step)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "the data is damaged".to_owned(),
    };
    let remedy = if cause.contains("Disabled feature") {
        "write it again with snappy, zstd or gzip compression"
    } else {
        "if it is cut short or damaged, download or copy it again"
    };
    let cause = format!("cannot be read as Parquet after {rows_read} rows ({cause})");
    Err(Error::malformed(path, None, cause, remedy))
}

/// The value at `row` as text, or `None` if it is null or is neither text nor a number.
fn cell(column: &dyn Array, row: usize) -> Option<String> {
    if column.is_null(row) {
        return None;
    }
    downcast_integer_array! {
        column => Some(column.value(row).to_string()),
        DataType::Utf8 => Some(column.as_string::<i32>().value(row).to_owned()),
        DataType::Binary => String::from_utf8(column.as_binary::<i32>().value(row).to_vec()).ok(),
        DataType::Float32 => Some(column.as_primitive::<Float32Type>().value(row).to_string()),
        DataType::Float64 => Some(column.as_primitive::<Float64Type>().value(row).to_string()),
        _ => None,
    }
}
