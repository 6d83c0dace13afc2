//! Replaces a dataset, with its card and its report.

use std::fs;
use std::path::{Path, PathBuf};

use repoquarry_dataset::{FileEntry, JOURNAL_FOLDER, Manifest, Table};
use repoquarry_disk::At;
use repoquarry_progress::Watcher;

use crate::error::Result;
use crate::layout::{Layout, has_digest, unless_damaged};
use crate::ownership;
use crate::replacement::Replacement;
use crate::seal::{self, Page};

/// The card and the report.
pub(crate) const PAGES: [&str; 2] = ["README.md", "report.html"];

pub(crate) static DATASET: Layout = Layout {
    manifest: Manifest::FILE,
    journal: JOURNAL_FOLDER,
    possible_files: || Table::all().map(Table::path).collect(),
    sealed_pages: &PAGES,
    read_manifest: |folder| {
        let files = our_manifest(folder)?.map(|manifest| manifest.files.into_iter());
        Ok(files.map(|files| files.map(|file| (file.path, file.sha256)).collect()))
    },
    replaces_changed_files: true,
};

fn our_manifest(folder: &Path) -> repoquarry_dataset::Result<Option<Manifest>> {
    Ok(Manifest::read(folder)?.filter(|it| it.generator.starts_with("repoquarry")))
}

fn paths(tables: &[Table]) -> Vec<String> {
    tables.iter().map(|table| table.path()).collect()
}

/// A dataset's folder, locked against other builds while a new dataset is staged in it.
#[derive(Debug)]
pub struct Publication {
    pub(crate) files: Replacement,
    previous: Option<Manifest>,
}

impl Publication {
    /// Locks the folder, finishes what a killed build left, and refuses when a file that is not
    /// ours stands where the description or one of `tables` would go.
    pub fn open(folder: &Path, tables: &[Table], watcher: &dyn Watcher) -> Result<Self> {
        let files = Replacement::open(folder, &DATASET, &paths(tables), watcher)?;
        Ok(Self { files, previous: unless_damaged(our_manifest(folder))? })
    }

    /// Refuses as [`open`](Self::open) would, without writing.
    pub fn check(folder: &Path, tables: &[Table]) -> Result<()> {
        ownership::require_folder(folder)?;
        // While a publication is unfinished, the manifest does not say which tables are ours.
        match folder.join(JOURNAL_FOLDER).exists() {
            true => Ok(()),
            false => ownership::claim(folder, &DATASET, &paths(tables)),
        }
    }

    /// The manifest of the dataset that is in place.
    pub fn previous(&self) -> Option<&Manifest> {
        self.previous.as_ref()
    }

    /// Where new tables are written.
    pub fn staging(&self) -> &Path {
        self.files.staging()
    }

    /// Finds the file of a table in the manifest: the staged one, or else the one in place.
    pub fn locate(&self, manifest: &Manifest, table: Table) -> Option<PathBuf> {
        let path = &manifest.file(table)?.path;
        [self.staging(), &self.files.folder]
            .map(|it| it.join(path))
            .into_iter()
            .find(|it| it.is_file())
    }

    /// Whether publishing this manifest would change nothing.
    pub fn is_current(&self, manifest: &Manifest) -> bool {
        !Table::all().any(|table| self.staging().join(table.path()).exists())
            && is_described(&self.files.folder, manifest)
    }

    /// Replaces the previous dataset. Each of the manifest's files is staged or already in place.
    pub fn publish(
        self,
        manifest: &Manifest,
        card: &str,
        report: &str,
        watcher: &dyn Watcher,
    ) -> Result<()> {
        self.prepare(manifest, [card, report])?;
        self.files.finish(watcher)
    }

    /// Stages the manifest and the pages.
    pub(crate) fn prepare(&self, manifest: &Manifest, pages: [&str; 2]) -> Result<()> {
        let json = manifest.to_json();
        for (name, text) in PAGES.into_iter().zip(pages) {
            self.files.stage(name, &seal::sealed(text, &json))?;
        }
        for table in Table::all() {
            let size = self.locate(manifest, table).and_then(|path| path.metadata().ok());
            if size.map(|size| size.len()) != manifest.file(table).map(|file| file.bytes) {
                let cause = "it was changed or removed during the build";
                Err(cause).at(&self.files.folder.join(table.path()))?;
            }
        }
        self.files.stage(Manifest::FILE, &json)
    }
}

/// Whether the folder has this file, with this SHA-256.
pub fn holds(folder: &Path, file: &FileEntry) -> bool {
    has_digest(&folder.join(&file.path), &file.sha256)
}

/// Whether the folder has this manifest, and the card and report that were made for it.
pub fn is_described(folder: &Path, manifest: &Manifest) -> bool {
    let json = manifest.to_json();
    let intact = Page::Intact { manifest: seal::digest(json.as_bytes()) };
    fs::read(folder.join(Manifest::FILE)).is_ok_and(|old| old == json.as_bytes())
        && PAGES.iter().all(|name| Page::read(&folder.join(name)).is_ok_and(|page| page == intact))
}
