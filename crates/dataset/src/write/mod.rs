//! Rows to Parquet files.

mod column;
mod queue;
mod schema;
mod sink;

pub use queue::TableWriter;
pub use schema::Row;
pub(crate) use sink::{ROW_GROUP_BYTES, Sink};
