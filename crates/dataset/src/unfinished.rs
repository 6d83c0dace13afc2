//! Notices a dataset whose files are part old and part new.

use std::path::Path;

use crate::{Error, Manifest, Result};

/// The hidden folder of a dataset from which a build moves its new files into place. The manifest
/// is the last of them to move.
pub const JOURNAL_FOLDER: &str = ".repoquarry-publishing";

/// Fails if a build has begun to replace the dataset in `folder` and has not finished.
pub fn ensure_finished(folder: &Path) -> Result<()> {
    match folder.join(JOURNAL_FOLDER).join(Manifest::FILE).exists() {
        true => Err(Error::Unfinished { folder: folder.to_owned() }),
        false => Ok(()),
    }
}
