//! The public API of `repoquarry-imports` in release 0.1.

use std::fmt::Debug;
use std::hash::Hash;
use std::iter::FusedIterator;
use std::path::{Path, PathBuf};

use repoquarry_imports::{
    Columns, Error, MAX_ROW_BYTES, Result, Row, Rows, is_table, read, table_files,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::AutoTraits;

signatures! {
    MAX_ROW_BYTES: u64;
    Row::is_python: fn(&Row) -> bool;
    is_table: fn(&str) -> bool;
    read: fn(&Path, &Columns) -> Result<Rows>;
    table_files: fn(&Path) -> Result<Vec<PathBuf>>;
}

structs! {
    Columns { code: Option<String>, docstring: Option<String>, repo_id: Option<String>,
        commit_sha: Option<String>, path: Option<String>, function_name: Option<String>,
        lineno: Option<String>, language: Option<String> } ..;
    Row { code: Option<String>, docstring: Option<String>, repo_id: Option<String>,
        commit_sha: Option<String>, path: Option<String>, function_name: Option<String>,
        lineno: Option<i32>, language: Option<String> } ..;
}

enums! {
    Error {
        Open { path: PathBuf, cause: std::io::Error },
        NoTable { path: PathBuf },
        Malformed { path: PathBuf, line: Option<u64>, cause: String, remedy: &'static str },
        MissingColumn { path: PathBuf, setting: &'static str, expected: Vec<String>,
            found: Vec<String> },
    } ..;
}

implements! {
    Columns: Clone, Debug, Default, DeserializeOwned, Eq, Hash, Serialize, AutoTraits;
    Error: std::error::Error, Send, Sync, Unpin;
    Row: Clone, Debug, Default, Eq, AutoTraits;
    Rows: Debug, FusedIterator, Iterator<Item = std::result::Result<Row, Error>>, Send, Unpin;
}

type_alias!(Result<u8> = std::result::Result<u8, Error>);
type_alias!(Result<u8, ()> = std::result::Result<u8, ()>);
