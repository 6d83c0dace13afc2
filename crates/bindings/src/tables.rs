//! A dataset's tables, as Arrow streams and as dictionaries.

use std::fs::{File, Metadata};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder, RowSelection,
};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};
use repoquarry::host;
use repoquarry_dataset::{Error, Suite, TableReader, decode_step, ensure_finished};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

use crate::errors::{failed, raised, usage};
use crate::values::cell;

/// So many of the longest prefixes still fit Arrow's limit of 2 GiB of text in one array.
const BATCH_ROWS: usize = 250;

/// A table's name, its file, and the suites of the assertions in it.
type Listing = (String, PathBuf, Vec<&'static str>);

/// The tables of a dataset, or of an export.
#[pyfunction]
pub(crate) fn tables(folder: PathBuf) -> PyResult<Vec<Listing>> {
    ensure_finished(host::folder(&folder).map_err(raised)?).map_err(failed)?;
    let in_dataset = repoquarry_dataset::Table::all().filter_map(|table| {
        let has_assertions = table.kind().has_assertions();
        let suites = Suite::ALL.iter().filter(|&&suite| has_assertions && table.holds(suite));
        let name = table.path().trim_end_matches(".parquet").to_owned();
        Some((name, table.find(&folder)?, suites.map(|suite| suite.name()).collect()))
    });
    let is_export = folder.join(repoquarry_export::Manifest::FILE).is_file();
    let in_export = Suite::ALL.iter().filter_map(|suite| {
        let file = folder.join(suite.name()).with_extension("parquet");
        (is_export && file.is_file()).then(|| (suite.name().to_owned(), file, vec![suite.name()]))
    });
    let tables = Vec::from_iter(in_dataset.chain(in_export));
    if !tables.is_empty() {
        return Ok(tables);
    }
    if is_export {
        let remedy = "export again in the format `parquet`, or use `datasets.load_dataset`";
        return Err(usage(format_args!("no table in {}; {remedy}", folder.display())));
    }
    Err(usage(repoquarry_audit::Error::NoTables { dir: folder }))
}

/// Some columns of a Parquet file. With a suite, it has only the rows of that suite.
#[pyclass(frozen, module = "repoquarry._native")]
pub(crate) struct Table {
    path: PathBuf,
    #[pyo3(get)]
    columns: Vec<String>,
    rows: Vec<Range<usize>>,
    rows_in_file: usize,
    /// `rows` fit only this version of the file.
    version: Version,
}

/// A file's size and the time of its last change.
type Version = (u64, Option<SystemTime>);

fn version(metadata: Metadata) -> Version {
    (metadata.len(), metadata.modified().ok())
}

#[pymethods]
impl Table {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        suite: Option<&str>,
        columns: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let suite = suite.map(str::parse).transpose().map_err(usage)?;
        let version = path.metadata().map(version).unwrap_or_default();
        let reader = TableReader::open(&path).map_err(failed)?;
        let all = Vec::from_iter(reader.columns().into_iter().map(|(name, _)| name));
        let columns = columns.unwrap_or_else(|| all.clone());
        if let Some(unknown) = columns.iter().find(|name| !all.contains(name)) {
            let (path, all) = (path.display(), all.join(", "));
            return Err(usage(format_args!("{path} has no column `{unknown}`; it has {all}")));
        }
        let rows_in_file = reader.rows() as usize;
        let rows = match suite {
            Some(suite) => py.detach(|| rows_of(suite, &reader, &path)).map_err(failed)?,
            None => Vec::from_iter(Some(0..rows_in_file)),
        };
        Ok(Self { path, columns, rows, rows_in_file, version })
    }

    fn __len__(&self) -> usize {
        self.rows.iter().map(Range::len).sum()
    }

    /// A capsule of the Arrow PyCapsule interface. Its consumer takes over each batch's buffers.
    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let stream = FFI_ArrowArrayStream::new(Box::new(self.reader().map_err(failed)?));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }

    fn batches(&self) -> PyResult<Batches> {
        Ok(Batches(Mutex::new(self.reader().map_err(failed)?)))
    }
}

impl Table {
    fn reader(&self) -> Result<Reader, String> {
        let open = || -> Result<_, Box<dyn std::error::Error>> {
            let file = File::open(&self.path)?;
            if version(file.metadata()?) != self.version {
                return Err("it has been written anew; ask for the suite or table again".into());
            }
            let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
            let places = |schema: &SchemaRef| -> Result<Vec<_>, _> {
                self.columns.iter().map(|name| schema.index_of(name)).collect()
            };
            let mask = ProjectionMask::roots(builder.parquet_schema(), places(builder.schema())?);
            let rows = self.rows.iter().cloned();
            let batches = (builder.with_projection(mask).with_batch_size(BATCH_ROWS))
                .with_row_selection(RowSelection::from_consecutive_ranges(rows, self.rows_in_file))
                .build()?;
            let order = places(&batches.schema())?;
            let schema = batches.schema().project(&order)?.into();
            Ok(Reader { path: self.path.clone(), batches, order, schema })
        };
        open().map_err(|cause| format!("cannot read {}: {cause}", self.path.display()))
    }
}

/// The runs of rows that are in a suite, in a file that holds the training repositories.
fn rows_of(suite: Suite, reader: &TableReader, path: &Path) -> Result<Vec<Range<usize>>, Error> {
    let (mut runs, mut row) = (Vec::<Range<usize>>::new(), 0);
    reader.for_each_batch(&["in_repo_split"], |batch| {
        let splits = batch.text("in_repo_split");
        for at in 0..batch.len() {
            let split = splits.and_then(|splits| splits.get(at)?.parse::<InRepoSplit>().ok());
            let split = split.ok_or_else(|| Error::Damaged {
                path: path.to_owned(),
                cause: format!("row {} has no valid in_repo_split", row + 1),
            })?;
            match runs.last_mut() {
                _ if Suite::of(CrossRepoSplit::Train, split) != suite => {}
                Some(run) if run.end == row => run.end += 1,
                _ => runs.push(row..row + 1),
            }
            row += 1;
        }
        Ok::<_, Error>(ControlFlow::Continue(()))
    })?;
    Ok(runs)
}

struct Reader {
    path: PathBuf,
    batches: ParquetRecordBatchReader,
    /// Parquet gives columns in the file's order, and this puts them in the caller's.
    order: Vec<usize>,
    schema: SchemaRef,
}

impl Iterator for Reader {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        match decode_step(&self.path, || self.batches.next().transpose()) {
            Ok(batch) => batch.map(|batch| batch.project(&self.order)),
            Err(damage) => Some(Err(ArrowError::ExternalError(damage.into()))),
        }
    }
}

impl RecordBatchReader for Reader {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

/// Gives a table's rows as lists of dictionaries.
#[pyclass(frozen, module = "repoquarry._native")]
pub(crate) struct Batches(Mutex<Reader>);

#[pymethods]
impl Batches {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyDict>>>> {
        let batch = py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next());
        // `list(rows)` runs no Python code that would notice Ctrl-C.
        py.check_signals()?;
        let batch = match batch {
            None => return Ok(None),
            Some(Err(ArrowError::ExternalError(damage))) => return Err(failed(damage)),
            Some(batch) => batch.map_err(failed)?,
        };
        let rows = Vec::from_iter((0..batch.num_rows()).map(|_| PyDict::new(py)));
        for (field, column) in batch.schema().fields().iter().zip(batch.columns()) {
            let name = field.name().into_pyobject(py)?;
            for (at, row) in rows.iter().enumerate() {
                row.set_item(&name, cell(py, column, at)?)?;
            }
        }
        Ok(Some(rows))
    }
}
