#![doc = include_str!("../README.md")]

mod columns;
mod delimited;
mod error;
mod files;
mod gzip;
mod json_lines;
mod json_value;
mod parquet_rows;
mod record;
mod records;
mod row;
mod rows;
mod text;

pub use columns::Columns;
pub use error::{Error, Result};
pub use files::{is_table, table_files};
pub use record::Record;
pub use records::{read_records, records_in};
pub use row::Row;
pub use rows::{Rows, read};
pub use text::MAX_ROW_BYTES;
