#![doc = include_str!("../README.md")]

mod any;
mod python;
mod slot;

pub use any::AnyLanguage;
pub use slot::{ParseSlotError, Slot};
