#![doc = include_str!("../README.md")]

mod assertion;
mod copyable;
mod id;
mod literal;
mod role;
mod tokens;
mod unfinished;

pub use assertion::{Assertion, Labels};
pub use copyable::{copyable_in_file, is_copyable};
pub use id::RowId;
pub use role::Role;
