#![doc = include_str!("../README.md")]

mod duplicates;
mod english;
mod error;
mod filter;
mod indentation;
mod markup;
mod minhash;
mod prose;
mod reason;
mod settings;
mod style;
#[cfg(test)]
mod tests;

pub use repoquarry_tokens::Tokenizer;

pub use duplicates::{Deduplicator, Rejection};
pub use english::is_english;
pub use error::Error;
pub use filter::{Filter, Pair, Verdict, check_lengths, check_not_empty, check_tokens, clean_code};
pub use indentation::{cleandoc, unindent};
pub use markup::has_markup;
pub use reason::Reason;
pub use settings::Settings;
pub use style::has_sections;
