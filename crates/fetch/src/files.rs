//! Helpers that the git mirrors and the Hugging Face cache both use.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use repoquarry_disk::{Access, At};
use repoquarry_progress::Watcher;

use crate::error::{Error, Result};

pub(crate) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) fn is_commit_id(text: &str) -> bool {
    text.len() == 40 && is_hex(text)
}

/// Waits for an exclusive lock on `path`, which guards the thing called `what`.
pub(crate) fn lock(path: &Path, what: &str, watcher: &dyn Watcher) -> Result<File> {
    repoquarry_disk::lock(path, Access::Exclusive, what, watcher)?.ok_or(Error::Cancelled)
}

pub(crate) fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => Ok(outcome.at(path)?),
    }
}
