//! An assertion that a scanner found.
//!
//! The *target* is the expected value, which a model is asked to predict. A *digest* is a 128-bit
//! hash of syntax that lets a caller recognise the same assertion in another version of the file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Place, Role};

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
    /// The text to predict.
    pub target: String,
    /// The target's role and place.
    pub reading: Reading,
    /// A digest of its syntax.
    pub shape: u128,
    /// A digest of its syntax without the target.
    pub frame: u128,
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

    /// A digest shared by the assertions of one function that differ only in their targets.
    pub fn frame(&self) -> u128 {
        self.scope ^ self.form.frame
    }
}
