//! A file that is kept in the cache as it is, beside the result that refers to it.

use std::path::PathBuf;

use repoquarry_disk::At;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::entry::checksum;
use super::{Cache, Inputs, TABLES};
use crate::error::Result;
use crate::files;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredFile {
    key: String,
    checksum: u64,
}

impl StoredFile {
    /// Moves a finished file into the cache. The same inputs must always give the same bytes.
    pub(crate) fn new(cache: &Cache, inputs: &Inputs, file: TempPath) -> Result<Self> {
        let key = inputs.key();
        let path = cache.sharded(TABLES, &key);
        // Its name is part of its checksum, so it is moved first.
        repoquarry_disk::persist(file, &path)?;
        Ok(Self { key, checksum: checksum(&path).at(&path)? })
    }

    pub(crate) fn path(&self, cache: &Cache) -> PathBuf {
        cache.sharded(TABLES, &self.key)
    }

    /// Whether the file is still there, and undamaged.
    pub(crate) fn is_sound(&self, cache: &Cache) -> bool {
        let path = self.path(cache);
        files::note_use(&path);
        checksum(&path).is_ok_and(|found| found == self.checksum)
    }
}
