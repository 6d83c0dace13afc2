//! The libraries whose version can change a cached result, for each kind of work.
//!
//! These lists are part of the cache's keys, so a result is made again when a parser or grammar
//! changes. A test holds them to `Cargo.lock`, and the crates that call a parser, a detector or a
//! tokenizer require its exact version.

/// Each is a crate's name and version.
pub(crate) type Libraries = &'static [(&'static str, &'static str)];

/// Decoding and parsing test files, and writing diffs.
pub(crate) const MINING: Libraries = &[
    ("repoquarry-extract", "0.2.0"),
    ("repoquarry-grammars", "0.1.0"),
    ("repoquarry-language", "0.1.0"),
    ("repoquarry-languages", "0.1.0"),
    ("repoquarry-python", "0.2.0"),
    ("repoquarry-screen", "0.2.0"),
    ("repoquarry-text", "0.1.0"),
    ("encoding_rs", "0.8.44"),
    ("gix-imara-diff", "0.3.4"),
    ("globset", "0.4.22"),
    ("tree-sitter", "0.27.3"),
    ("tree-sitter-go", "0.25.0"),
    ("tree-sitter-java", "0.23.5"),
    ("tree-sitter-javascript", "0.25.0"),
    ("tree-sitter-python", "0.25.0"),
    ("tree-sitter-rust", "0.24.2"),
    ("tree-sitter-typescript", "0.23.2"),
    ("unicode_names2", "4.0.0"),
];

/// Finding, stripping and judging documented functions.
pub(crate) const DOCSTRINGS: Libraries = &[
    ("repoquarry-extract", "0.2.0"),
    ("repoquarry-filters", "0.2.0"),
    ("repoquarry-language", "0.1.0"),
    ("repoquarry-languages", "0.1.0"),
    ("repoquarry-python", "0.2.0"),
    ("repoquarry-screen", "0.2.0"),
    ("repoquarry-text", "0.1.0"),
    ("repoquarry-tokens", "0.1.0"),
    ("encoding_rs", "0.8.44"),
    ("globset", "0.4.22"),
    ("regex", "1.13.2"),
    ("ruff_python_parser", "0.0.10"),
    ("tokenizers", "0.23.2"),
    ("tree-sitter", "0.27.3"),
    ("tree-sitter-python", "0.25.0"),
    ("unicode_names2", "4.0.0"),
    ("whatlang", "0.18.0"),
];

/// Finding the definitions that a test uses.
pub(crate) const CONTEXT: Libraries = &[("repoquarry-context", "0.2.0")];

/// Reading the rows of an import.
pub(crate) const TABLE_READERS: Libraries = &[
    ("repoquarry-imports", "0.2.0"),
    ("repoquarry-records", "0.1.0"),
    ("repoquarry-text", "0.1.0"),
    ("csv", "1.4.0"),
    ("csv-core", "0.1.13"),
    ("parquet", "60.2.0"),
    ("serde_json", "1.0.157"),
];

/// Identifying licences.
pub(crate) const LICENSES: Libraries = &[("repoquarry-screen", "0.2.0"), ("spdx", "0.13.8")];

/// Loading a tokenizer or model, and making vectors.
pub(crate) const EMBEDDING: Libraries = &[
    ("repoquarry-embed", "0.2.0"),
    ("repoquarry-screen", "0.2.0"),
    ("repoquarry-tokens", "0.1.0"),
    ("candle-core", "0.11.1"),
    ("candle-nn", "0.11.1"),
    ("gemm", "0.19.0"),
    ("gemm-f32", "0.19.0"),
    ("pulp", "0.22.3"),
    ("tokenizers", "0.23.2"),
];

/// Capping, labelling, screening and encoding the tables.
pub(crate) const WRITING: Libraries = &[
    ("repoquarry-audit", "0.2.0"),
    ("repoquarry-dataset", "0.2.0"),
    ("repoquarry-filters", "0.2.0"),
    ("repoquarry-grammars", "0.1.0"),
    ("repoquarry-labels", "0.2.0"),
    ("repoquarry-language", "0.1.0"),
    ("repoquarry-languages", "0.1.0"),
    ("repoquarry-python", "0.2.0"),
    ("repoquarry-screen", "0.2.0"),
    ("repoquarry-smartcap", "0.2.0"),
    ("repoquarry-splits", "0.2.0"),
    ("repoquarry-text", "0.1.0"),
    ("parquet", "60.2.0"),
    ("zstd-sys", "2.2.1+zstd.1.6.0"),
];
