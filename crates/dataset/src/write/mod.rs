//! Writes rows to Parquet files.

mod column;
mod encoder;
mod parts;
mod schema;
mod writer;

pub(crate) use encoder::ParquetEncoder;
pub use parts::{TablePart, join_parts};
pub use schema::{Extras, Row};
pub use writer::TableWriter;
