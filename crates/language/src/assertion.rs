//! An assertion that a scanner found.
//!
//! The *target* is the expected value, which a model is asked to predict. A *digest* is a 128-bit
//! hash of syntax that lets a caller recognise the same assertion in another version of the file.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Place, Role};

const MAX_SUFFIX_CHARS: usize = 2000;

/// An assertion in a file. Its digests are not stable across releases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assertion {
    /// What its own text says. Equal assertions may share this.
    pub form: Arc<Form>,
    /// The name of the outermost enclosing function.
    pub function: Option<Arc<str>>,
    /// The line on which it starts, counted from 1.
    pub line: u32,
    /// The column at which it starts, in UTF-8 bytes from 0.
    pub column: u32,
    /// The byte offset of the target in the source. The text before it is the prefix.
    pub target_start: usize,
    /// If the code that it checks stands after its target, the bytes from the target's end to the end
    /// of the statement and its block. Otherwise 0.
    pub suffix_len: usize,
    /// A digest of the names of the function and its classes.
    pub scope: u128,
    /// A digest that stays the same when the assertion is moved or reformatted. It covers the scope,
    /// the assertion's syntax, and how many equal assertions come before it in the function.
    pub identity: u128,
    /// A digest of the syntax of the enclosing function's body.
    pub body: Option<u128>,
}

/// What an assertion's own text says, wherever it stands.
#[derive(Debug, PartialEq, Eq)]
pub struct Form {
    /// Its name in the column `assertion_type`.
    pub kind: String,
    /// Whether the Code2LoRA authors' scripts count it.
    pub is_paper_form: bool,
    /// The text to predict. It is empty for an assertion that gives no row, but may be rewritten as one that does.
    pub target: String,
    /// The target's role and place.
    pub reading: Reading,
    /// The bytes that it has in the source before its target, in it, and after it.
    pub lengths: [usize; 3],
    /// A digest of its syntax.
    pub shape: u128,
    /// A digest of its syntax without the target.
    pub frame: u128,
}

/// The kind of check that an assertion makes, with its operands. The framework's spelling, the order
/// of a symmetric check, messages, tolerances and the modules in front of names do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claim<'a> {
    /// A digest of it.
    pub digest: u64,
    /// A digest of it without `names`.
    pub pattern: u64,
    /// The names in it that could be variables, in order.
    pub names: Vec<&'a str>,
}

/// How a target stands in its assertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// What the target is to the assertion.
    pub role: Role,
    /// The place that a prediction fills.
    pub place: Place,
}

impl Assertion {
    /// The name of the outermost enclosing function, or an empty string outside any function.
    pub fn function(&self) -> &str {
        self.function.as_deref().unwrap_or_default()
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The text to predict.
    pub fn target(&self) -> &str {
        &self.form.target
    }

    /// The length of its prefix, in bytes.
    pub fn target_start(&self) -> usize {
        self.target_start
    }

    /// Where its own text stands in the source.
    pub fn span(&self) -> Range<usize> {
        let [before, target, after] = self.form.lengths;
        self.target_start - before..self.target_start + target + after
    }

    /// Where its whole suffix stands in the source, if it has one.
    pub fn suffix(&self) -> Option<Range<usize>> {
        let start = self.target_start + self.form.lengths[1];
        (self.suffix_len > 0).then(|| start..start + self.suffix_len)
    }

    /// Where the column `suffix` stands in `source`: the suffix, cut at a line's end if it is long.
    pub fn cut_suffix(&self, source: &str) -> Option<Range<usize>> {
        let whole = self.suffix()?;
        let text = source.get(whole.clone())?;
        let Some((limit, next)) = text.char_indices().nth(MAX_SUFFIX_CHARS) else {
            return Some(whole);
        };
        let line_end = if next == '\n' { None } else { text[..limit].rfind('\n') };
        Some(whole.start..whole.start + line_end.unwrap_or(limit))
    }

    /// A digest shared by the assertions of one function that differ only in their targets.
    pub fn frame(&self) -> u128 {
        self.scope ^ self.form.frame
    }
}
