//! The dataset's folder, which is never left half-written.
//!
//! New files gather in a hidden folder. Renaming that folder commits them: from then on it is a
//! journal, which this process or the next one empties into place.

mod journal;
mod ownership;
mod seal;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use repoquarry_dataset::{FileEntry, Manifest, Table, sha256_file};

use self::seal::Page;
use crate::error::{At, Result};
use crate::event::{Event, Observer};
use crate::locking::lock;

const LOCK: &str = ".repoquarry.lock";
const STAGING: &str = ".repoquarry-staging";
const JOURNAL: &str = ".repoquarry-publishing";
/// The card and the report.
const PAGES: [&str; 2] = ["README.md", "report.html"];

/// A dataset's folder, locked against other builds.
#[derive(Debug)]
pub(crate) struct Output {
    folder: PathBuf,
    staging: PathBuf,
    previous: Option<Manifest>,
    _lock: File,
}

impl Output {
    /// Locks the folder, finishes what a killed build left, and refuses when a file that is not
    /// ours stands where the description or one of `tables` would go.
    pub(crate) fn open(folder: &Path, tables: &[Table], observer: Observer<'_>) -> Result<Self> {
        ownership::require_folder(folder)?;
        fs::create_dir_all(folder).at(folder)?;
        let _lock = lock(&folder.join(LOCK), true, &folder.display().to_string(), observer)?;
        let staging = folder.join(STAGING);
        let mut output = Self { folder: folder.to_owned(), staging, previous: None, _lock };
        if folder.join(JOURNAL).exists() {
            let note = format!("finishing an interrupted build's files in {}", folder.display());
            observer(Event::Note(&note));
            journal::replay(folder, observer)?;
        }
        if output.staging.exists() {
            fs::remove_dir_all(&output.staging).at(&output.staging)?;
        }
        output.previous = ownership::claim(folder, tables)?;
        fs::create_dir(&output.staging).at(&output.staging)?;
        Ok(output)
    }

    /// Refuses as [`open`](Self::open) would, without writing.
    pub(crate) fn check(folder: &Path, tables: &[Table]) -> Result<()> {
        ownership::require_folder(folder)?;
        // While a publication is unfinished, the manifest does not tell whose the tables are.
        if folder.join(JOURNAL).exists() {
            Ok(())
        } else {
            ownership::claim(folder, tables).map(drop)
        }
    }

    /// The manifest of the dataset that is in place.
    pub(crate) fn previous(&self) -> Option<&Manifest> {
        self.previous.as_ref()
    }

    /// Whether the folder has this file with this size and SHA-256.
    pub(crate) fn holds(&self, file: &FileEntry) -> bool {
        Table::all().any(|table| table.path() == file.path) && holds(&self.folder, file)
    }

    /// Where new tables are written.
    pub(crate) fn staging(&self) -> &Path {
        &self.staging
    }

    /// The staged file of a table in the manifest, else the one in place.
    pub(crate) fn locate(&self, manifest: &Manifest, table: Table) -> Option<PathBuf> {
        let path = &entry(manifest, table)?.path;
        [self.staging.join(path), self.folder.join(path)].into_iter().find(|path| path.is_file())
    }

    /// Whether publishing this manifest would change nothing.
    pub(crate) fn is_current(&self, manifest: &Manifest) -> bool {
        !Table::all().any(|table| self.staging.join(table.path()).exists())
            && is_described(&self.folder, manifest)
    }

    /// Replaces the previous dataset. Each of the manifest's files is staged or already in place.
    pub(crate) fn publish(
        self,
        manifest: &Manifest,
        card: &str,
        report: &str,
        observer: Observer<'_>,
    ) -> Result<()> {
        self.prepare(manifest, [card, report])?;
        self.commit()?;
        journal::replay(&self.folder, observer)
    }

    /// Does all that needs disk space, and leaves the previous dataset as it is.
    fn prepare(&self, manifest: &Manifest, pages: [&str; 2]) -> Result<()> {
        let tables = Vec::from_iter(Table::all().filter(|&table| entry(manifest, table).is_some()));
        // A build takes long enough for the folder to change under it.
        ownership::claim(&self.folder, &tables)?;
        let json = manifest.to_json();
        for (name, text) in PAGES.into_iter().zip(pages) {
            self.stage(name, &seal::sealed(text, &json))?;
        }
        self.stage(Manifest::FILE, &json)?;
        for table in tables {
            let size = self.locate(manifest, table).and_then(|path| path.metadata().ok());
            if size.map(|size| size.len()) != entry(manifest, table).map(|file| file.bytes) {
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

    fn commit(&self) -> Result<()> {
        fs::rename(&self.staging, self.folder.join(JOURNAL)).at(&self.staging)?;
        sync_folder(&self.folder)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next build.
        _ = fs::remove_dir_all(&self.staging);
        if cfg!(unix) {
            _ = fs::remove_file(self.folder.join(LOCK));
        }
    }
}

fn entry(manifest: &Manifest, table: Table) -> Option<&FileEntry> {
    let path = table.path();
    manifest.files.iter().find(|file| file.path == path)
}

/// Whether the folder has this manifest, and the card and report that were made for it.
pub(crate) fn is_described(folder: &Path, manifest: &Manifest) -> bool {
    let json = manifest.to_json();
    let intact = Page::Intact { manifest: seal::digest(json.as_bytes()) };
    fs::read(folder.join(Manifest::FILE)).is_ok_and(|old| old == json.as_bytes())
        && PAGES.iter().all(|name| Page::read(&folder.join(name)).is_ok_and(|page| page == intact))
}

pub(crate) fn holds(folder: &Path, file: &FileEntry) -> bool {
    let path = folder.join(&file.path);
    path.metadata().is_ok_and(|found| found.is_file() && found.len() == file.bytes)
        && sha256_file(&path).is_ok_and(|digest| digest == file.sha256)
}

/// The folders between a table and the dataset's own, innermost first.
fn parents(table: Table) -> Vec<String> {
    let path = table.path();
    path.rmatch_indices('/').map(|(end, _)| path[..end].to_owned()).collect()
}

/// Makes a folder's list of names outlast a power cut, where the system can.
fn sync_folder(path: &Path) -> Result<()> {
    use ErrorKind::{InvalidInput, Unsupported};
    match File::open(path).map(|folder| folder.sync_all()) {
        Ok(Err(cause)) if !matches!(cause.kind(), InvalidInput | Unsupported) => {
            Err(cause).at(path)
        }
        _ => Ok(()),
    }
}
