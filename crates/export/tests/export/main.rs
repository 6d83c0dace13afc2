//! The crate as its users call it, on generated datasets and tokenizers.

mod context;
mod fixture;
mod folder;
mod prompts;
mod reading;
mod selection;
mod styles;
mod tokenizer;
