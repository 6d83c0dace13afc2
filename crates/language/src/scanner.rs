//! Reads a source file.

use crate::Assertion;

/// Finds assertions. One scanner serves all the versions of a repository, from many threads, so it
/// may keep a cache, as long as that never changes a result.
pub trait Scanner: Send + Sync {
    /// Finds the assertions in a decoded file.
    fn scan(&self, source: &str) -> Scan;

    /// The same for a file that is also production code, whose own assertions do not count.
    fn scan_among_code(&self, source: &str) -> Scan {
        self.scan(source)
    }
}

/// The result of scanning one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// The assertions, in source order.
    pub assertions: Vec<Assertion>,
    /// The definitions that may hold assertions and were left out.
    pub problems: Vec<Problem>,
}

/// What is wrong with a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// No version of the language accepts it.
    #[error("syntax error")]
    Syntax,
    /// Its brackets are nested more than 200 deep.
    #[error("brackets nested more than 200 deep")]
    TooDeep,
    /// One statement is longer than 1 MiB or takes more than ten million parser steps.
    #[error("a statement over 1 MiB or ten million parser steps")]
    TooMuchWork,
}

/// A function, or a statement outside any function, that was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The line of the fault, counted from 1.
    pub line: u32,
    /// The cause.
    pub fault: Fault,
}

/// Why a file cannot be decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The file declares an encoding that is not supported.
    #[error("declares the unsupported encoding {0:?}")]
    UnknownEncoding(String),
    /// The bytes are not valid in the declared encoding, or in UTF-8 when none is declared.
    #[error("is not valid {0}")]
    Invalid(String),
    /// No person wrote it.
    #[error("is generated or minified")]
    Generated,
}

/// A function or method that has a docstring.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Documented<'a> {
    /// Its own name, without its class's.
    pub name: &'a str,
    /// The line of its header, counted from 1.
    pub line: u32,
    /// Its source text in whole lines, from its first decorator to its last statement.
    pub code: &'a str,
    /// The value of the literal, with escapes evaluated and indentation kept.
    pub docstring: String,
}
