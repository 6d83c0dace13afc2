//! Writes the files of an export.

mod card;
mod columns;
mod encoding;
pub(crate) mod folder;
pub(crate) mod harness;
mod row_group;
pub(crate) mod trl;

pub(crate) use card::card;
pub(crate) use columns::Pair;
pub(crate) use encoding::{EncodedPart, Encoding};
pub(crate) use harness::Stops;
