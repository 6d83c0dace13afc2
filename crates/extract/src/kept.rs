//! What mining gives.

use serde::{Deserialize, Serialize};

/// A commit that gave at least one row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KeptCommit {
    /// Its id, in hexadecimal.
    pub sha: String,
    /// Its author date, in ISO 8601.
    pub timestamp: String,
    /// The changes to production files since the previous kept commit, as `git diff` writes them.
    pub diff: String,
    /// The files with new assertions, sorted by path.
    pub files: Vec<TestFile>,
}

/// One version of a test file, and its new assertions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestFile {
    /// Its path, with `\xNN` for bytes that are not UTF-8.
    pub path: String,
    /// Its decoded text, at least as far as the last target. Every prefix is a start of this.
    pub text: String,
    /// Sorted by line and column.
    pub rows: Vec<Row>,
}

/// A new assertion.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: u32,
    /// UTF-8 bytes from the start of that line.
    pub column: u32,
    /// `assert`, `self.NAME`, `pytest.NAME` or `assert_*`.
    pub kind: String,
    /// The outermost enclosing function; empty outside one.
    pub function: String,
    /// How many bytes of the file's text come before the target.
    pub prefix_len: usize,
    /// The text to predict.
    pub target: String,
    /// The target that it had, when it replaces an assertion that differed in nothing else.
    pub old_target: Option<String>,
}

impl Row {
    /// The row of an assertion that replaces none.
    pub(crate) fn new(assertion: &repoquarry_python::Assertion) -> Self {
        Self {
            line: assertion.line(),
            column: assertion.column(),
            kind: assertion.kind().to_owned(),
            function: assertion.function().to_owned(),
            prefix_len: assertion.target_start(),
            target: assertion.target().to_owned(),
            old_target: None,
        }
    }
}
