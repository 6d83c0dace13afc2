//! An assertion that the scanner found, with its position, its target and its digests.
//!
//! The *target* is the expected value, which a model is asked to predict. A *digest* is a 128-bit
//! hash of syntax that lets a caller recognise the same assertion in another version of the file.

use std::sync::Arc;

use crate::shape::LineAssertion;

/// An assert statement or an assertion call.
///
/// Digests are not stable across releases of this crate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assertion {
    pub(crate) in_line: Arc<LineAssertion>,
    pub(crate) function: Option<Arc<str>>,
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) target_start: usize,
    pub(crate) scope: u128,
    pub(crate) identity: u128,
    pub(crate) body: Option<u128>,
}

impl Assertion {
    /// The line on which the statement or call starts, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column at which it starts, in UTF-8 bytes from 0, like CPython's `col_offset`.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// The form of the assertion: `assert`, `self.NAME`, `pytest.NAME` or `assert_*`.
    pub fn kind(&self) -> &str {
        &self.in_line.kind
    }

    /// The name of the outermost enclosing function, or an empty string outside any function.
    pub fn function(&self) -> &str {
        self.function.as_deref().unwrap_or_default()
    }

    /// The byte offset of the target in the source. The text before it is the prefix.
    pub fn target_start(&self) -> usize {
        self.target_start
    }

    /// The expected value, without comments or line breaks between tokens. The target of a call
    /// ends with `)`.
    pub fn target(&self) -> &str {
        &self.in_line.target
    }

    /// Whether the Code2LoRA authors' scripts count this form.
    pub fn is_paper_form(&self) -> bool {
        self.in_line.is_paper_form
    }

    /// A digest that stays the same when the assertion is moved or reformatted. It covers the name
    /// of the function with its classes, the assertion's syntax, and how many equal assertions come
    /// before it in the function.
    pub fn identity(&self) -> u128 {
        self.identity
    }

    /// A digest shared by the assertions of one function that differ only in their targets.
    pub fn frame(&self) -> u128 {
        self.scope ^ self.in_line.frame
    }

    /// A digest of the syntax of the enclosing function's body, or `None` outside any function.
    pub fn function_body(&self) -> Option<u128> {
        self.body
    }
}
