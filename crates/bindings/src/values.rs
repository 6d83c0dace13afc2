//! Converts settings from Python, and Arrow's values to Python.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, downcast_integer_array};
use arrow_schema::DataType;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::errors::usage;

/// Reads a value as a recipe would, so that it has the same names, defaults and checks.
pub(crate) fn setting<T: DeserializeOwned>(name: &str, value: &Bound<'_, PyAny>) -> PyResult<T> {
    serde_path_to_error::deserialize(&mut pythonize::Depythonizer::from_object(value)).map_err(
        |error| match error.path().iter().next() {
            Some(_) => usage(format_args!("{name}: `{}`: {}", error.path(), error.inner())),
            None => usage(format_args!("{name}: {}", error.inner())),
        },
    )
}

/// One value of a column, for the types that a dataset's columns can have.
pub(crate) fn cell<'py>(
    py: Python<'py>,
    column: &dyn Array,
    at: usize,
) -> PyResult<Bound<'py, PyAny>> {
    if column.is_null(at) {
        return Ok(py.None().into_bound(py));
    }
    let list = |items: &dyn Array| {
        let items = (0..items.len()).map(|at| cell(py, items, at));
        items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
    };
    downcast_integer_array!(
        column => column.value(at).into_bound_py_any(py),
        DataType::Boolean => column.as_boolean().value(at).into_bound_py_any(py),
        DataType::Utf8 => column.as_string::<i32>().value(at).into_bound_py_any(py),
        DataType::LargeUtf8 => column.as_string::<i64>().value(at).into_bound_py_any(py),
        DataType::Utf8View => column.as_string_view().value(at).into_bound_py_any(py),
        DataType::Float16 => {
            column.as_primitive::<Float16Type>().value(at).to_f32().into_bound_py_any(py)
        }
        DataType::Float32 => column.as_primitive::<Float32Type>().value(at).into_bound_py_any(py),
        DataType::Float64 => column.as_primitive::<Float64Type>().value(at).into_bound_py_any(py),
        DataType::List(_) => list(&column.as_list::<i32>().value(at)),
        DataType::LargeList(_) => list(&column.as_list::<i64>().value(at)),
        DataType::FixedSizeList(..) => list(&column.as_fixed_size_list().value(at)),
        other => Err(usage(format_args!(
            "a column of the type {other} has no plain value; leave it out with `columns`, or read \
             the rows with pyarrow"
        ))),
    )
}
