#![doc = include_str!("../README.md")]

mod analysis;
mod cache;
mod definition;
mod files;
mod module;
mod namespace;
mod project;
mod ranking;
mod resolver;
mod syntax;

pub use definition::{Definition, Kind};
pub use files::{Entry, Files};
pub use ranking::{MAX_CONTEXT_BYTES, MAX_DEFINITIONS};
pub use resolver::{Context, Contexts, Resolver, TestFile, Unreadable};
