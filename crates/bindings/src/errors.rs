//! Our errors as Python's exceptions, with the messages of the command line.

use std::fmt::Display;

use pyo3::PyErr;
use repoquarry::host::Error;

pyo3::import_exception!(repoquarry._errors, UsageError);
pyo3::import_exception!(repoquarry._errors, RunError);

pub(crate) fn raised(error: Error) -> PyErr {
    match error {
        Error::Failed(_) | Error::Cancelled(_) => RunError::new_err(error.message()),
        _ => UsageError::new_err(error.message()),
    }
}

/// The request is at fault.
pub(crate) fn usage(cause: impl Display) -> PyErr {
    raised(Error::Usage(cause.to_string()))
}

/// The data or the machine is at fault.
pub(crate) fn failed(cause: impl Display) -> PyErr {
    raised(Error::Failed(cause.to_string()))
}
