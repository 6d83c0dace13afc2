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

pub use repoquarry_records::TableReader;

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
pub use read::{
    CommitKey, DefinitionReader, Detail, Section, StoredAssertion, StoredCommit, StoredDocstring,
    SuitePart, TableFile,
};
pub use reasons::explain_reason;
pub use rows::{CommitRow, DefinitionRow, DocstringRow, QnaRow};
pub use spill::Spill;
pub use suite::Suite;
pub use table::{Table, TableKind};
pub use unfinished::{JOURNAL_FOLDER, ensure_finished};
pub use write::{Extras, Row, TablePart, TableWriter, join_parts};
