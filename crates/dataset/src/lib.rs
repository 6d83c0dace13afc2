#![doc = include_str!("../README.md")]

mod cap;
mod card;
mod digest;
mod error;
mod label;
mod manifest;
mod prefix;
mod read;
mod reasons;
mod rows;
mod spill;
mod suite;
mod table;
mod unfinished;
mod write;

pub use cap::{CapSummary, cap_table};
pub use card::card;
pub use digest::sha256_file;
pub use error::{Error, Result};
pub use label::{committed_at, label_rows};
pub use manifest::{
    Benchmark, Counts, Example, Failure, FileEntry, Funnel, Manifest, Repository, Resource,
    Settings, read_versioned,
};
pub use prefix::{Prefix, SharedText};

// Only the Python package uses this. It is not part of the stable API.
#[doc(hidden)]
pub use read::decode_step;
pub use read::{
    Batch, BooleanColumn, DefinitionReader, FloatListColumn, IntegerColumn, TableReader,
    TextColumn, TextListColumn,
};
pub use reasons::explain_reason;
// Release 0.1 offered the scanner from this crate.
pub use repoquarry_screen::{find_credentials, mask_credentials};
pub use rows::{CommitRow, DefinitionRow, DocstringRow, QnaRow};
// Only the other repoquarry crates use this. It is not part of the stable API.
#[doc(hidden)]
pub use spill::Spill;
pub use suite::Suite;
pub use table::{Table, TableKind};
pub use unfinished::{JOURNAL_FOLDER, ensure_finished};
// Only the pipeline uses these. They are not part of the stable API.
#[doc(hidden)]
pub use write::{Extras, TablePart, join_parts};
pub use write::{Row, TableWriter};
