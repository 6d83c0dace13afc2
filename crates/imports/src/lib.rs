#![doc = include_str!("../README.md")]

mod columns;
mod row;
mod rows;

pub use repoquarry_records::{Error, Result, table_files};

pub use columns::Columns;
pub use row::Row;
pub use rows::{Rows, read};
