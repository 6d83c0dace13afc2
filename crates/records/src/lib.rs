#![doc = include_str!("../README.md")]

mod block;
mod delimited;
mod error;
mod files;
mod gzip;
mod json;
mod parquet;
mod record;
mod records;
mod text;

pub use self::parquet::{Batch, Batches, Column, TableReader, Value};
pub use block::Block;
pub use error::{Error, Position, Result};
pub use files::{is_table, table_files};
pub use record::{Cell, Record, is_same_name};
pub use records::{Records, Wanted};
pub use text::MAX_ROW_BYTES;
