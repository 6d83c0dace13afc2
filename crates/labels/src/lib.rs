#![doc = include_str!("../README.md")]

mod assertion;
mod commonest;
mod copyable;
mod id;

pub use repoquarry_language::Role;

pub use assertion::{Assertion, Labels};
pub use commonest::TargetCounts;
pub use copyable::{copyable_in_file, is_copyable};
pub use id::RowId;
