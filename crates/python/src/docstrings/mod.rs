//! Documented functions, and their code without comments or docstrings.

mod docstring;
mod find;
mod grammar;
mod margins;
mod patterns;
mod spelling;
mod strip;
#[cfg(test)]
mod tests;
mod tree;
mod validate;

pub use find::{Documented, documented_functions};
pub use strip::{StripError, Stripped, has_body, strip};
