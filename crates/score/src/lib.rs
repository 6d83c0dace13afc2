#![doc = include_str!("../README.md")]

mod above;
mod code;
mod exact;
mod form;
mod lexer;
mod slot;
mod syntax;

pub use above::target_above;
pub use exact::exact_match;
pub use slot::{ParseSlotError, Slot};
