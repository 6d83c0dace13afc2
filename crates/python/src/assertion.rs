//! One assertion in one version of a file.

use std::sync::Arc;

use crate::shape::Site;

/// An assert statement or an assertion call.
///
/// Its digests can be compared with those from the same release of this crate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assertion {
    pub(crate) site: Arc<Site>,
    pub(crate) function: Option<Arc<str>>,
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) target_start: usize,
    pub(crate) scope: u128,
    pub(crate) identity: u128,
    pub(crate) body: Option<u128>,
}

impl Assertion {
    /// The line on which the statement or call starts, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// UTF-8 bytes from the start of that line, as CPython's `col_offset`.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// `assert`, `self.NAME`, `pytest.NAME` or `assert_*`.
    pub fn kind(&self) -> &str {
        &self.site.kind
    }

    /// The name of the outermost enclosing function; empty outside one.
    pub fn function(&self) -> &str {
        self.function.as_deref().unwrap_or_default()
    }

    /// Where the target starts in the source: the text before it is the prefix.
    pub fn target_start(&self) -> usize {
        self.target_start
    }

    /// The expected value, without comments or line breaks between tokens. A call's ends with `)`.
    pub fn target(&self) -> &str {
        &self.site.target
    }

    /// Whether the Code2LoRA authors' scripts count this form.
    pub fn is_paper_form(&self) -> bool {
        self.site.in_paper
    }

    /// A digest of its function's name and classes, its syntax, and which repeat of that it is.
    pub fn identity(&self) -> u128 {
        self.identity
    }

    /// A digest shared by the assertions of one function that differ only in their targets.
    pub fn frame(&self) -> u128 {
        self.scope ^ self.site.frame
    }

    /// A digest of the syntax of its function's whole body; none outside a function.
    pub fn function_body(&self) -> Option<u128> {
        self.body
    }
}
