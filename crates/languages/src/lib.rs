#![doc = include_str!("../README.md")]

mod any;
mod python;
mod slot;

pub use any::AnyLanguage;
pub use repoquarry_language::Part;
pub use slot::{Mode, ParseSlotError, Slot};
