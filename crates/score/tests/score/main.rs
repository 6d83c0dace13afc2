//! The crate as its users call it.

mod exact;
mod paper;
mod properties;
mod scoreboard;
mod slot;
