//! Reads a Parquet file, decoding only the columns that are needed, in batches of bounded size.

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
use crate::{Columns, MAX_ROW_BYTES, Row};

const MAX_BATCH_ROWS: u64 = 256;
const MAX_BATCH_BYTES: u64 = 256 << 20;
/// Text does not compress this well, so a larger column that does may be one giant page.
const MAX_COMPRESSION: i64 = 200;

/// A real table is never this many times the size of its file, so reading on would only waste time.
const MAX_EXPANSION: u64 = 2000;

type Builder = ParquetRecordBatchReaderBuilder<File>;

/// Some columns of a file, one row at a time.
pub(crate) struct ParquetCursor {
    path: PathBuf,
    batches: ParquetRecordBatchReader,
    batch: Option<RecordBatch>,
    index_in_batch: usize,
    pub(crate) rows_read: u64,
    /// How many more bytes its rows may have.
    allowance: u64,
}

/// Reads a file's metadata, and returns it with the names of its columns.
pub(crate) fn open(path: &Path, file: File) -> Result<(Builder, Vec<String>)> {
    // Ignore the Arrow schema stored in the file, so that large, view and dictionary strings are all
    // read as plain strings.
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let builder = run_decoder(path, 0, || Builder::try_new_with_options(file, options))?;
    let names = builder.schema().fields().iter().map(|field| field.name().clone()).collect();
    Ok((builder, names))
}

impl ParquetCursor {
    /// `wanted` holds the sorted indices of the columns to read.
    pub(crate) fn new(path: &Path, builder: Builder, wanted: &[usize]) -> Result<Self> {
        let projection = ProjectionMask::roots(builder.parquet_schema(), wanted.iter().copied());
        let batch_rows = rows_that_fit(path, &builder, &projection)?;
        let file_bytes = path.metadata().map_err(Error::open(path))?.len();
        let allowance = file_bytes.saturating_mul(MAX_EXPANSION).max(MAX_BATCH_BYTES);
        let builder = builder.with_projection(projection).with_batch_size(batch_rows);
        let batches = run_decoder(path, 0, || builder.build())?;
        Ok(Self {
            path: path.to_owned(),
            batches,
            batch: None,
            index_in_batch: 0,
            rows_read: 0,
            allowance,
        })
    }

    fn admit(&mut self, row_bytes: u64) -> Result<()> {
        let (cause, remedy) = if row_bytes > MAX_ROW_BYTES {
            (
                format!("row {} is over the limit of {} MiB", self.rows_read, MAX_ROW_BYTES >> 20),
                "remove it",
            )
        } else if row_bytes > self.allowance {
            (
                format!("its rows unpack to over {MAX_EXPANSION} times its size"),
                "remove the repeated rows",
            )
        } else {
            self.allowance -= row_bytes;
            return Ok(());
        };
        Err(Error::malformed(&self.path, None, cause, remedy))
    }

    /// The next row's cell in each of the wanted columns.
    pub(crate) fn next_cells(&mut self) -> Result<Option<Vec<Option<String>>>> {
        loop {
            if let Some(batch) =
                self.batch.as_ref().filter(|batch| self.index_in_batch < batch.num_rows())
            {
                let cells =
                    Vec::from_iter(batch.columns().iter().map(|it| cell(it, self.index_in_batch)));
                self.index_in_batch += 1;
                self.rows_read += 1;
                self.admit(cells.iter().flatten().map(|cell| cell.len() as u64).sum())?;
                return Ok(Some(cells));
            }
            self.batch = None;
            self.batch =
                run_decoder(&self.path, self.rows_read, || self.batches.next().transpose())?;
            self.index_in_batch = 0;
            if self.batch.is_none() {
                return Ok(None);
            }
        }
    }
}

/// How many rows surely fit in a batch. A dictionary lets every row repeat the largest value, and the
/// only bound on that value is the size of its whole column chunk.
fn rows_that_fit(path: &Path, builder: &Builder, projection: &ProjectionMask) -> Result<usize> {
    let mut largest_row = 1;
    for group in builder.metadata().row_groups() {
        let mut row_bytes = 0_u64;
        for (_, chunk) in
            group.columns().iter().enumerate().filter(|it| projection.leaf_included(it.0))
        {
            let bytes = chunk.uncompressed_size().unsigned_abs();
            let is_dense = chunk.uncompressed_size() / MAX_COMPRESSION > chunk.compressed_size();
            if bytes > MAX_BATCH_BYTES
                && (is_dense || bytes / MAX_ROW_BYTES > group.num_rows().unsigned_abs())
            {
                let cause = format!(
                    "column {} unpacks to {} MiB at once",
                    chunk.column_path(),
                    bytes >> 20
                );
                let remedy = "write it with smaller row groups, and with no row over 64 MiB";
                return Err(Error::malformed(path, None, cause, remedy));
            }
            row_bytes = row_bytes.saturating_add(bytes);
        }
        largest_row = largest_row.max(row_bytes);
    }
    Ok((MAX_BATCH_BYTES / largest_row).clamp(1, MAX_BATCH_ROWS) as usize)
}

pub(crate) struct ParquetRows {
    cursor: ParquetCursor,
    /// The index of each field's column among those that the cursor reads.
    column_indices: PerField<Option<usize>>,
}

impl ParquetRows {
    pub(crate) fn new(path: &Path, file: File, columns: &Columns) -> Result<Self> {
        let (builder, names) = open(path, file)?;
        let (fields, mut column_indices) =
            (builder.schema().fields(), columns.locate(path, &names)?);
        for field in column_indices[..TEXT_FIELDS].iter().flatten().map(|index| &fields[*index]) {
            if !matches!(field.data_type(), DataType::Utf8 | DataType::Binary | DataType::Null) {
                let cause =
                    format!("column {:?} holds {}, not text", field.name(), field.data_type());
                let remedy = "name another in the import's `columns` setting in the recipe";
                return Err(Error::malformed(path, None, cause, remedy));
            }
        }
        column_indices =
            column_indices.map(|it| it.filter(|&it| !fields[it].data_type().is_nested()));
        let wanted: Vec<_> =
            (0..names.len()).filter(|column| column_indices.contains(&Some(*column))).collect();
        let column_indices = column_indices.map(|index| wanted.binary_search(&index?).ok());
        Ok(Self { cursor: ParquetCursor::new(path, builder, &wanted)?, column_indices })
    }
}

impl Reader for ParquetRows {
    fn next_row(&mut self) -> Result<Option<Row>> {
        let Some(cells) = self.cursor.next_cells()? else { return Ok(None) };
        Ok(Some(Row::from_cells(self.column_indices.map(|index| cells[index?].clone()))))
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

/// The value at `row` as text, or `None` if it is null or is neither text, a number nor made of those.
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
        DataType::List(_) => {
            let list = column.as_list::<i32>().value(row);
            Some((0..list.len()).filter_map(|index| cell(&list, index)).map(|it| it + "\n").collect())
        }
        DataType::Struct(_) => {
            let fields = column.as_struct().columns().iter();
            Some(fields.filter_map(|field| cell(field, row)).map(|it| it + "\n").collect())
        }
        _ => None,
    }
}
