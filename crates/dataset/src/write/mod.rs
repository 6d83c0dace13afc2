//! Writes rows to Parquet files.

mod column;
mod encoder;
mod schema;
mod writer;

pub(crate) use encoder::{ParquetEncoder, ROW_GROUP_BYTES};
pub use schema::Row;
pub use writer::TableWriter;
