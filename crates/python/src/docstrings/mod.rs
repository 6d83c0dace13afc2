//! The Python side of the docstring dataset: finds documented functions, and turns each into
//! valid code without comments or docstrings.
//!
//! Finding and stripping work on logical lines, so they cope with Python 2 and with broken files.
//! Only `validate` parses, and it uses Ruff's parser, which is as strict as CPython's.

mod docstring;
mod find;
mod google;
mod margins;
mod python2;
mod strip;
#[cfg(test)]
mod tests;
mod validate;

pub(crate) use docstring::Docstring;
pub use find::documented_functions;
pub use google::{sections, signature};
pub use strip::{StripError, Stripped, has_body, strip};
