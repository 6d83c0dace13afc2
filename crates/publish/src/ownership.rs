//! Which files in the folder are ours to replace.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use repoquarry_dataset::{Error as DatasetError, Manifest, Table};

use crate::error::{Error, Result};
use crate::layout::{PAGES, parents};
use crate::seal::Page;

pub(crate) fn require_folder(path: &Path) -> Result<()> {
    if path.is_file() { Err(Error::Occupied { path: path.to_owned() }) } else { Ok(()) }
}

/// Refuses if someone else's file stands where one of ours would go. Otherwise it returns the
/// manifest of the dataset that is there.
pub(crate) fn claim(folder: &Path, tables: &[Table]) -> Result<Option<Manifest>> {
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
    // A sealed card shows that the folder is ours even when its manifest is lost. Nothing then says
    // which tables are ours, so the journal sets aside those that differ from the new ones.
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
        let is_listed = previous.as_ref().is_some_and(|old| old.file(table).is_some());
        if is_taken(&path) && !is_listed && !is_manifest_lost {
            return refuse(path);
        }
    }
    Ok(previous)
}

/// Returns `None` when the manifest is absent, damaged or another program's.
pub(crate) fn our_manifest(folder: &Path) -> Result<Option<Manifest>> {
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

/// Whether anything has this name, even a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
