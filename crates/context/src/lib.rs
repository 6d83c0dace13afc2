#![doc = include_str!("../README.md")]

mod analysis;
mod branches;
mod files;
mod layout;
mod module;
mod namespace;
mod project;
mod ranking;
mod resolver;
mod syntax;

pub use repoquarry_language::{Context, Contexts, Definition, Entry, Files, Kind, TestFile};

pub use layout::PROJECT_FILES;
pub use ranking::{MAX_CONTEXT_BYTES, MAX_DEFINITIONS};
pub use resolver::Resolver;
