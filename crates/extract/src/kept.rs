//! The results of mining. A *row* is one new assertion, and a commit is *kept* if it has a row.

use std::ops::Range;
use std::sync::Arc;

use repoquarry_language::{Assertion, Reading};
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
    /// Its committer date, in seconds since 1970.
    pub committer_time: i64,
    /// Whether the diff may hold a credential, overwritten or not. If not, it need not be searched.
    pub diff_has_credentials: bool,
}

/// One version of a test file, and its new assertions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestFile {
    /// Its path, with `\xNN` for bytes that are not UTF-8.
    pub path: String,
    /// Its decoded text. The prefix of a row is `text[..row.prefix_len]`.
    pub text: Arc<String>,
    /// Its rows, sorted by line and column.
    pub rows: Vec<Row>,
}

/// A new assertion.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The line on which it starts, counted from 1.
    pub line: u32,
    /// The column at which it starts, in UTF-8 bytes from 0.
    pub column: u32,
    /// The form of the assertion, such as `assert`.
    pub kind: String,
    /// The target's role and place.
    pub reading: Reading,
    /// The name of the outermost enclosing function, or an empty string outside any function.
    pub function: String,
    /// How many bytes of the file's text come before the target.
    pub prefix_len: usize,
    /// The text to predict.
    pub target: String,
    /// The previous target, if this assertion replaces one that differed only in its target.
    pub old_target: Option<String>,
    /// Where the whole assertion stands in the file's text.
    pub span: Range<usize>,
    /// Where the code that it checks stands, if that is after the target.
    pub suffix: Option<Range<usize>>,
}

impl Row {
    /// Creates a row without an `old_target`.
    pub(crate) fn new(assertion: &Assertion, source: &str) -> Self {
        Self {
            span: assertion.span(),
            suffix: assertion.cut_suffix(source),
            line: assertion.line(),
            column: assertion.column,
            kind: assertion.form.kind.clone(),
            reading: assertion.form.reading,
            function: assertion.function().to_owned(),
            prefix_len: assertion.target_start(),
            target: assertion.target().to_owned(),
            old_target: None,
        }
    }
}
