//! The dataset's folder, which is never left half-written.
//!
//! New files gather in a hidden folder. Renaming that folder commits them: from then on it is a
//! journal, which this process or the next one empties into place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use repoquarry_dataset::{Manifest, Table};

use crate::error::{At, Result};
use crate::layout::{JOURNAL, LOCK, PAGES, STAGING, parents, sync_folder};
use crate::listener::Listener;
use crate::locking::{Access, lock};
use crate::seal::{self, Page};
use crate::{journal, ownership};

/// A dataset's folder, locked against other builds while a new dataset is staged in it.
#[derive(Debug)]
pub struct Publication {
    folder: PathBuf,
    staging: PathBuf,
    previous: Option<Manifest>,
    _lock: File,
}

impl Publication {
    /// Locks the folder, finishes what a killed build left, and refuses when a file that is not
    /// ours stands where the description or one of `tables` would go.
    pub fn open(folder: &Path, tables: &[Table], listener: &dyn Listener) -> Result<Self> {
        ownership::require_folder(folder)?;
        fs::create_dir_all(folder).at(folder)?;
        let _lock =
            lock(&folder.join(LOCK), Access::Exclusive, &folder.display().to_string(), listener)?;
        let staging = folder.join(STAGING);
        let mut output = Self { folder: folder.to_owned(), staging, previous: None, _lock };
        if folder.join(JOURNAL).exists() {
            let note = format!("finishing an interrupted build's files in {}", folder.display());
            listener.note(&note);
            journal::replay(folder, listener)?;
        }
        if output.staging.exists() {
            fs::remove_dir_all(&output.staging).at(&output.staging)?;
        }
        output.previous = ownership::claim(folder, tables)?;
        fs::create_dir(&output.staging).at(&output.staging)?;
        Ok(output)
    }

    /// Refuses as [`open`](Self::open) would, without writing.
    pub fn check(folder: &Path, tables: &[Table]) -> Result<()> {
        ownership::require_folder(folder)?;
        // While a publication is unfinished, the manifest does not say which tables are ours.
        if folder.join(JOURNAL).exists() {
            Ok(())
        } else {
            ownership::claim(folder, tables).map(drop)
        }
    }

    /// The manifest of the dataset that is in place.
    pub fn previous(&self) -> Option<&Manifest> {
        self.previous.as_ref()
    }

    /// Where new tables are written.
    pub fn staging(&self) -> &Path {
        &self.staging
    }

    /// Finds the file of a table in the manifest: the staged one, or else the one in place.
    pub fn locate(&self, manifest: &Manifest, table: Table) -> Option<PathBuf> {
        let path = &manifest.file(table)?.path;
        [self.staging.join(path), self.folder.join(path)].into_iter().find(|path| path.is_file())
    }

    /// Whether publishing this manifest would change nothing.
    pub fn is_current(&self, manifest: &Manifest) -> bool {
        !Table::all().any(|table| self.staging.join(table.path()).exists())
            && is_described(&self.folder, manifest)
    }

    /// Replaces the previous dataset. Each of the manifest's files is staged or already in place.
    pub fn publish(
        self,
        manifest: &Manifest,
        card: &str,
        report: &str,
        listener: &dyn Listener,
    ) -> Result<()> {
        self.prepare(manifest, [card, report])?;
        self.commit()?;
        journal::replay(&self.folder, listener)
    }

    /// Does everything that needs disk space, without touching the previous dataset.
    pub(crate) fn prepare(&self, manifest: &Manifest, pages: [&str; 2]) -> Result<()> {
        let tables = Vec::from_iter(Table::all().filter(|&table| manifest.file(table).is_some()));
        // A build takes long enough for the folder to change under it.
        ownership::claim(&self.folder, &tables)?;
        let json = manifest.to_json();
        for (name, text) in PAGES.into_iter().zip(pages) {
            self.stage(name, &seal::sealed(text, &json))?;
        }
        self.stage(Manifest::FILE, &json)?;
        for table in tables {
            let size = self.locate(manifest, table).and_then(|path| path.metadata().ok());
            if size.map(|size| size.len()) != manifest.file(table).map(|file| file.bytes) {
                let cause = io::Error::other("it was changed or removed during the build");
                return Err(cause).at(&self.folder.join(table.path()));
            }
            for parent in parents(table) {
                let path = self.folder.join(&parent);
                fs::create_dir_all(&path).at(&path)?;
                sync_folder(&self.staging.join(parent))?;
            }
        }
        sync_folder(&self.staging)
    }

    fn stage(&self, name: &str, text: &str) -> Result<()> {
        let path = self.staging.join(name);
        let mut file = File::create(&path).at(&path)?;
        file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).at(&path)
    }

    pub(crate) fn commit(&self) -> Result<()> {
        fs::rename(&self.staging, self.folder.join(JOURNAL)).at(&self.staging)?;
        sync_folder(&self.folder)
    }
}

impl Drop for Publication {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next build.
        _ = fs::remove_dir_all(&self.staging);
        if cfg!(unix) {
            _ = fs::remove_file(self.folder.join(LOCK));
        }
    }
}

/// Whether the folder has this manifest, and the card and report that were made for it.
pub fn is_described(folder: &Path, manifest: &Manifest) -> bool {
    let json = manifest.to_json();
    let intact = Page::Intact { manifest: seal::digest(json.as_bytes()) };
    fs::read(folder.join(Manifest::FILE)).is_ok_and(|old| old == json.as_bytes())
        && PAGES.iter().all(|name| Page::read(&folder.join(name)).is_ok_and(|page| page == intact))
}
