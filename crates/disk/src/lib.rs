#![doc = include_str!("../README.md")]

mod error;
mod files;
mod lock;

pub use error::{At, Error, Result};
pub use files::{create_parent, files_in, persist, replace, sync_folder, temporary};
pub use lock::{Access, lock};
