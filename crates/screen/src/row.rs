//! What a screen sees of a row, and what it can decide.

use std::ops::Range;

/// The text of one row of a dataset.
#[derive(Debug)]
#[non_exhaustive]
pub enum Row<'a> {
    /// An assertion to complete. Neighbours that share the string of their file are searched
    /// together, so pass the rows of a file in one call.
    Assertion {
        /// The whole test file, because what gives a secret away may stand after the target.
        file: &'a str,
        /// Whether the file is known to hold no credential, and so need not be searched.
        is_file_clean: bool,
        /// Where the assertion stands in the file.
        span: Range<usize>,
        /// How many bytes of the file the row shows, with its target and its suffix.
        shown: usize,
        /// The target that it replaced, if any.
        old_target: Option<&'a str>,
        /// For a row that a model will be trained on, the part of the file that no benchmark may share.
        trained: Option<Range<usize>>,
    },
    /// A function and its docstring.
    Pair {
        /// The function.
        code: &'a str,
        /// Its docstring.
        docstring: &'a str,
    },
    /// Text whose row cannot be dropped, such as the diff of a commit that other rows refer to.
    /// A screen masks what it finds there.
    Text(&'a mut String),
}

/// What a screen did with a row in which it found something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The row stays as it is, because the policy only counts such rows.
    Kept,
    /// The row stays, with the finding overwritten. The screen does that to a text. An assertion
    /// shares its file with others, so there the caller does, with [`masked`](crate::masked).
    Masked,
    /// The row must not be published.
    Dropped,
}

/// What one screen found in one row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The name under which it is counted.
    pub reason: &'static str,
    /// What was done with the row.
    pub verdict: Verdict,
    /// The name of the benchmark and the id of the item that the row holds.
    pub matched: Option<(String, String)>,
}

/// One question that is asked of every row.
pub(crate) trait Screen: Send + Sync {
    /// Returns one answer for each row, which is `None` where it found nothing.
    fn judge(&self, rows: &mut [Row<'_>]) -> Vec<Option<Finding>>;
}
