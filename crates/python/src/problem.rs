//! The limits past which the scanner leaves a definition out.

/// CPython refuses deeper brackets too.
pub(crate) const MAX_NESTING: usize = 200;
/// A syntax tree takes about a hundred times the memory of its text.
pub(crate) const MAX_STATEMENT_BYTES: usize = 1 << 20;
/// The limit on one statement counts parser steps and not time, so that every machine agrees.
pub(crate) const MAX_PARSER_STEPS: usize = 10_000_000;
