#![doc = include_str!("../README.md")]

mod error;
mod export;
mod input;
mod manifest;
mod output;
mod prompt;
mod select;
mod settings;
mod stored;
mod suites;

pub use repoquarry_labels::Role;

pub use error::{Error, Result};
pub use export::{export, export_with_judge};
pub use manifest::{Manifest, SuiteSummary};
pub use settings::{Format, Settings, Source, Style};
pub use suites::{LabelledRow, Suites};
