//! Which files in the folder are ours to replace.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use repoquarry_dataset::{Error as DatasetError, Manifest, Table};

use super::seal::Page;
use super::{PAGES, entry, parents};
use crate::error::{Error, Result};

pub(super) fn require_folder(path: &Path) -> Result<()> {
    if path.is_file() { Err(Error::Occupied { path: path.to_owned() }) } else { Ok(()) }
}

/// Our manifest in the folder, once it is clear that nobody else's file is in the way.
pub(super) fn claim(folder: &Path, tables: &[Table]) -> Result<Option<Manifest>> {
    let refuse = |path: PathBuf| Err(Error::Occupied { path });
    let previous = our_manifest(folder)?;
    let mut is_sealed = false;
    for path in PAGES.map(|name| folder.join(name)) {
        match Page::read(&path)? {
            Page::Absent => {}
            Page::Foreign => return refuse(path),
            Page::Edited | Page::Intact { .. } => is_sealed = true,
        }
    }
    // A seal shows that the folder is ours although its manifest is lost. Nothing then says which
    // tables are, so the journal sets aside those that differ from the new ones.
    let is_manifest_lost = previous.is_none() && is_sealed;
    let manifest = folder.join(Manifest::FILE);
    if previous.is_none() && !is_sealed && is_taken(&manifest) {
        return refuse(manifest);
    }
    for &table in tables {
        // A link may lead to another file system, which no rename reaches.
        let mut parents = parents(table).into_iter().map(|parent| folder.join(parent));
        if let Some(path) =
            parents.find(|path| path.symlink_metadata().is_ok_and(|it| !it.is_dir()))
        {
            return refuse(path);
        }
        let path = folder.join(table.path());
        let is_listed = previous.as_ref().is_some_and(|old| entry(old, table).is_some());
        if is_taken(&path) && !is_listed && !is_manifest_lost {
            return refuse(path);
        }
    }
    Ok(previous)
}

/// None when the manifest is absent, damaged or another program's.
pub(super) fn our_manifest(folder: &Path) -> Result<Option<Manifest>> {
    use ErrorKind::{InvalidData, IsADirectory};
    match Manifest::read(folder) {
        Ok(manifest) => Ok(manifest.filter(|it| it.generator.starts_with("repoquarry"))),
        Err(DatasetError::Manifest { .. }) => Ok(None),
        Err(DatasetError::Read { cause, .. })
            if matches!(cause.kind(), InvalidData | IsADirectory) =>
        {
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

/// A link counts, even one that leads nowhere.
pub(super) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
