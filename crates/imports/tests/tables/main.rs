//! Tables go in as bytes, and come out as rows or a message.

mod delimited;
mod folders;
mod json_lines;
mod parquet_files;
mod properties;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use repoquarry_imports::{Columns, Result, Row, read};

fn rows_with(name: &str, bytes: impl AsRef<[u8]>, columns: &Columns) -> Result<Vec<Row>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read(&path, columns)?.collect()
}

fn rows(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Row>> {
    rows_with(name, bytes, &Columns::default())
}

/// Each row's code and docstring, with `-` for none.
#[track_caller]
fn pairs(name: &str, bytes: impl AsRef<[u8]>) -> Vec<[String; 2]> {
    let pair = |row: Row| [row.code, row.docstring].map(|text| text.unwrap_or("-".into()));
    rows(name, bytes).unwrap().into_iter().map(pair).collect()
}

#[track_caller]
fn assert_fails(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let message = rows(name, bytes).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(words), "{message}");
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
