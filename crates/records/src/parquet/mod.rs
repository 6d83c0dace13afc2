//! Reads Parquet files as batches of plain values, whichever library wrote them.

mod batch;
mod cells;
mod guarded;
mod reader;
mod types;

pub use batch::{Batch, Column, Value};
pub(crate) use guarded::Guarded;
pub use reader::{Batches, TableReader};
