//! The reasons for which the scanner leaves a definition out, and the limits behind them.

/// CPython refuses deeper brackets too.
pub(crate) const MAX_NESTING: usize = 200;
/// A syntax tree takes about a hundred times the memory of its text.
pub(crate) const MAX_STATEMENT_BYTES: usize = 1 << 20;
/// The limit on one statement counts parser steps and not time, so that every machine agrees.
pub(crate) const MAX_PARSER_STEPS: usize = 10_000_000;

/// What is wrong with a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It is neither Python 2 nor Python 3.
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
#[non_exhaustive]
pub struct Problem {
    /// The line of the fault, counted from 1.
    pub line: u32,
    /// The cause.
    pub fault: Fault,
}
