//! A dataset's tables, as Arrow streams and as dictionaries.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};
use repoquarry::host;
use repoquarry_dataset::{
    Error, Section, Suite, SuitePart, TableKind, TableReader, ensure_finished,
};

use crate::errors::{failed, raised, usage};
use crate::values::cell;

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
    let is_export = repoquarry_export::Manifest::read(&folder).map_err(failed)?.is_some();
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
    Err(usage(Error::NoTables { dir: folder }))
}

/// Some columns of a Parquet file. With a suite, it has only the rows of that suite.
#[pyclass(frozen, module = "repoquarry._native")]
pub(crate) struct Table {
    #[pyo3(get)]
    columns: Vec<String>,
    schema: SchemaRef,
    sections: Vec<Section>,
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
        let suite = suite.map(str::parse::<Suite>).transpose().map_err(usage)?;
        let reader = TableReader::open_as_declared(&path).map_err(failed)?;
        let all = Vec::from_iter(reader.columns().into_iter().map(|(name, _)| name));
        let columns = columns.unwrap_or_else(|| all.clone());
        if let Some(unknown) = columns.iter().find(|name| !all.contains(name)) {
            let (path, all) = (path.display(), all.join(", "));
            return Err(usage(format_args!("{path} has no column `{unknown}`; it has {all}")));
        }
        let places =
            Vec::from_iter(columns.iter().filter_map(|name| all.iter().position(|it| it == name)));
        let schema = reader.declared().project(&places).map_err(failed)?.into();
        let mut sections = vec![Section::whole(reader.clone())];
        if let Some(suite) = suite {
            let parts = py.detach(|| SuitePart::all_of(&TableReader::open(&path)?, TableKind::Qna));
            let parts = parts.map_err(failed)?.into_iter().filter(|part| part.suite == suite);
            sections = parts.map(|part| part.section).collect();
            sections.iter_mut().for_each(|section| section.table = reader.clone());
        }
        Ok(Self { columns, schema, sections })
    }

    fn __len__(&self) -> usize {
        self.sections.iter().map(Section::rows).sum::<u64>() as usize
    }

    /// A capsule of the Arrow PyCapsule interface. Its consumer takes over each batch's buffers.
    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let batches = RecordBatchIterator::new(self.reader(), self.schema.clone());
        let stream = FFI_ArrowArrayStream::new(Box::new(batches));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }

    fn batches(&self) -> Batches {
        Batches(Mutex::new(self.reader()))
    }
}

type Reader = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>;

impl Table {
    fn reader(&self) -> Reader {
        let (columns, schema) = (self.columns.clone(), self.schema.clone());
        let batches = self.sections.clone().into_iter().flat_map(move |section| {
            section.batches(&Vec::from_iter(columns.iter().map(String::as_str)))
        });
        Box::new(batches.flat_map(move |batch| match batch {
            // Parquet gives columns in the file's order, and this puts them in the caller's.
            Ok((batch, runs)) => {
                let place = |name: &String| batch.arrow.schema_ref().index_of(name);
                let order = Vec::from_iter(schema.fields().iter().flat_map(|it| place(it.name())));
                runs.into_iter()
                    .map(|run| batch.arrow.slice(run.start, run.len()).project(&order))
                    .collect()
            }
            Err(damage) => vec![Err(ArrowError::ExternalError(damage.into()))],
        }))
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
