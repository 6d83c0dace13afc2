#![doc = include_str!("../README.md")]

mod assertion;
mod definition;
mod documentation;
mod files;
mod language;
mod place;
mod resolver;
mod role;
mod scanner;

pub use assertion::{Assertion, Claim, Form, Reading};
pub use definition::{Definition, Kind};
pub use documentation::{Sections, Signature};
pub use files::{Entry, Files};
pub use language::{Conventions, FileRole, Language};
pub use place::{Answer, Part, Place, special_token_len, starts_with_end_marker};
pub use resolver::{Context, Contexts, ReadError, Resolver, TestFile, Unreadable};
pub use role::Role;
pub use scanner::{DecodeError, Documented, Fault, Problem, Scan, Scanner};
