#![doc = include_str!("../README.md")]

mod answers;
mod blocks;
mod cache;
mod calls;
mod claims;
mod decode;
mod definitions;
mod difficulty;
mod docstrings;
mod forms;
mod kind;
mod lexemes;
mod lexer;
mod literal;
mod outline;
mod paragraphs;
mod pieces;
mod problem;
mod quick;
mod quotes;
mod reading;
mod recovery;
#[cfg(any(test, feature = "reference"))]
pub mod reference;
mod rewrite;
mod scanner;
mod shape;
mod structured_prefix;
mod suffix;
mod syntax;
mod test_files;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod unfinished;

pub use repoquarry_language::{Assertion, DecodeError, Documented, Fault, Problem, Scan};

pub use answers::{
    answer_in, cut, lead, lead_digest, matches, opens_with_assertion, opens_with_prose,
    target_above, type_of,
};
pub use claims::{claims, stored_claim, target_digest, variables, variables_among};
pub use decode::decode;
pub use definitions::{LogicalLine, Outline, OutlineItem};
pub use difficulty::difficulty;
pub use docstrings::{
    StripError, Stripped, documented_functions, has_body, sections, signature, strip,
};
pub use outline::ItemKind;
pub use scanner::Scanner;
pub use structured_prefix::structured_prefix;
pub use test_files::{is_test_path, looks_like_test};
pub use tokens::{Token, tokens};
pub use unfinished::{readings, recover};
