//! Reads Parquet files as batches of plain values, whichever library wrote them.

mod batch;
mod definitions;
mod reader;
mod types;

pub use batch::{Batch, BooleanColumn, FloatListColumn, IntegerColumn, TextColumn, TextListColumn};
pub use definitions::DefinitionReader;
pub use reader::{TableReader, decode_step};
pub(crate) use types::{is_text, type_name};
