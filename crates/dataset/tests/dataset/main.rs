//! The crate as its users call it, on real files.

mod cap;
mod card;
mod fixture;
mod label;
mod manifest;
mod read;
mod write;
