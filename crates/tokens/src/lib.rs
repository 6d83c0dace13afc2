#![doc = include_str!("../README.md")]

mod cut;
mod error;
mod load;
#[cfg(test)]
mod tests;
mod tokenizer;
mod word_ends;
mod words;

pub use error::Error;
pub use tokenizer::Tokenizer;
pub use words::Counter;
