//! The readers take any bytes, and gzip changes neither the rows nor whether there is an error.

#![no_main]

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use repoquarry_imports::{Columns, Row, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let rows = |name, bytes| rows(&folder.path().join(name), bytes);
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    let packed = encoder.finish().unwrap();

    assert_eq!(rows("a.jsonl", bytes), rows("a.jsonl.gz", &packed));
    rows("b.jsonl.gz", bytes);
    rows("c.csv", bytes);
});

/// None after an error, which has to name the file.
fn rows(file: &Path, bytes: &[u8]) -> Option<Vec<Row>> {
    std::fs::write(file, bytes).unwrap();
    let rows = read(file, &Columns::default()).and_then(Iterator::collect);
    rows.inspect_err(|error| assert!(error.to_string().contains(file.to_str().unwrap()))).ok()
}
