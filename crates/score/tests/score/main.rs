//! The crate as its users call it.

mod docstrings;
mod exact;
mod paper;
mod properties;
mod replies;
mod scoreboard;
mod slot;
