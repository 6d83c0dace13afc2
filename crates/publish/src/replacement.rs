//! Replaces the files of a folder, which is never left half-written.
//!
//! New files gather in a hidden folder. Renaming that folder commits them: from then on it is a
//! journal, which this process or the next one empties into place.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use repoquarry_disk::{Access, At, create_parent, lock, sync_folder};
use repoquarry_progress::Watcher;

use crate::error::{Error, Result};
use crate::layout::{LOCK, Layout, STAGING, parents};
use crate::{journal, ownership};

/// A folder that is locked against other processes while its new files are staged.
#[derive(Debug)]
pub struct Replacement {
    pub(crate) folder: PathBuf,
    layout: &'static Layout,
    staging: PathBuf,
    /// How many of the folder and its ancestors did not exist before.
    new_folders: usize,
    _lock: File,
}

impl Replacement {
    /// Locks the folder, finishes what a killed process left, and refuses when a file that is not
    /// ours stands where the manifest, a page or one of the `planned` files would go.
    pub fn open(
        folder: &Path,
        layout: &'static Layout,
        planned: &[String],
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        ownership::require_folder(folder)?;
        let new_folders = folder.ancestors().take_while(|it| !it.exists()).count();
        let name = folder.display().to_string();
        let _lock =
            lock(&folder.join(LOCK), Access::Exclusive, &name, watcher)?.ok_or(Error::Cancelled)?;
        let staging = folder.join(STAGING);
        let this = Self { folder: folder.to_owned(), layout, staging, new_folders, _lock };
        if folder.join(layout.journal).exists() {
            watcher.note(&format!("finishing an interrupted run's files in {name}"));
            journal::replay(folder, layout, watcher)?;
        }
        if this.staging.exists() {
            fs::remove_dir_all(&this.staging).at(&this.staging)?;
        }
        ownership::claim(folder, layout, planned)?;
        fs::create_dir(&this.staging).at(&this.staging)?;
        Ok(this)
    }

    /// Where the new files are written. Their writer syncs them.
    pub fn staging(&self) -> &Path {
        &self.staging
    }

    /// Writes a small file there.
    pub fn stage(&self, name: &str, text: &str) -> Result<()> {
        let path = self.staging.join(name);
        create_parent(&path)?;
        let mut file = File::create(&path).at(&path)?;
        Ok(file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).at(&path)?)
    }

    /// Puts the staged manifest in place, with the files that it lists. Each of those is staged or
    /// already there.
    pub fn finish(self, watcher: &dyn Watcher) -> Result<()> {
        self.commit()?;
        journal::replay(&self.folder, self.layout, watcher)
    }

    /// Does everything that needs disk space without touching the previous files, and then makes a
    /// journal of the staging folder.
    pub(crate) fn commit(&self) -> Result<()> {
        let listed = (self.layout.read_manifest)(&self.staging)?.unwrap_or_default();
        let names = Vec::from_iter(listed.into_keys());
        // The work takes long enough for the folder to change under it.
        ownership::claim(&self.folder, self.layout, &names)?;
        for parent in names.iter().flat_map(|name| parents(name)) {
            let path = self.folder.join(parent);
            fs::create_dir_all(&path).at(&path)?;
            sync_folder(&self.staging.join(parent))?;
        }
        sync_folder(&self.staging)?;
        fs::rename(&self.staging, self.folder.join(self.layout.journal)).at(&self.staging)?;
        Ok(sync_folder(&self.folder)?)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next run.
        _ = fs::remove_dir_all(&self.staging);
        if cfg!(unix) {
            _ = fs::remove_file(self.folder.join(LOCK));
        }
        // This removes only the folders that stayed empty.
        _ = self.folder.ancestors().take(self.new_folders).try_for_each(fs::remove_dir);
    }
}
