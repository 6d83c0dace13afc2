#![doc = include_str!("../README.md")]

mod assertion;
mod blocks;
mod cache;
mod decode;
mod definitions;
mod docstrings;
mod forms;
mod kind;
mod lexer;
mod literal;
mod outline;
mod paragraphs;
mod pieces;
mod problem;
mod quick;
mod quotes;
mod recovery;
#[cfg(any(test, feature = "reference"))]
#[doc(hidden)]
pub mod reference;
mod rewrite;
mod scanner;
mod shape;
mod structured_prefix;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

pub use assertion::Assertion;
pub use decode::{DecodeError, decode};
pub use definitions::{LogicalLine, Outline, OutlineItem};
pub use docstrings::{Documented, StripError, Stripped, documented_functions, has_body, strip};
pub use outline::ItemKind;
pub use problem::{Fault, Problem};
pub use scanner::{Scan, Scanner};
pub use structured_prefix::structured_prefix;
pub use tokens::{Token, tokens};
