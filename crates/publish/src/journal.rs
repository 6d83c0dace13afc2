//! Moves a committed dataset into place.
//!
//! The remaining steps are worked out from the files alone, so any process can finish what a killed
//! one began. The old manifest says which files are ours, so it is the last to be replaced.

use std::fs;
use std::path::{Path, PathBuf};

use repoquarry_dataset::{Manifest, Table};

use crate::error::{At, Result};
use crate::layout::{JOURNAL, PAGES, holds, parents, sync_folder};
use crate::listener::Listener;
use crate::ownership::{is_taken, our_manifest};
use crate::seal::Page;

/// One change to the dataset's folder. Paths are relative to that folder.
#[derive(Debug)]
pub(crate) enum Step {
    /// Keeps a card or report that the user changed.
    KeepEdited(&'static str),
    /// Keeps a file that nothing proves to be ours.
    KeepUnknown(String),
    MoveIn(String),
    Remove(String),
    RemoveIfEmpty(String),
    Sync(String),
    RemoveJournal,
}

/// Takes every step that remains.
pub(crate) fn replay(folder: &Path, listener: &dyn Listener) -> Result<()> {
    remaining(folder)?.iter().try_for_each(|step| step.take(folder, listener))
}

pub(crate) fn remaining(folder: &Path) -> Result<Vec<Step>> {
    let journal = folder.join(JOURNAL);
    let Some(new) = Manifest::read(&journal)? else { return Ok(vec![Step::RemoveJournal]) };
    let old = our_manifest(folder)?;
    let mut steps = Vec::new();
    for table in Table::all() {
        let path = folder.join(table.path());
        let was_ours = old.as_ref().is_some_and(|old| old.file(table).is_some()) && !path.is_dir();
        match new.file(table) {
            Some(file) if journal.join(&file.path).is_file() => {
                if is_taken(&path) && !was_ours && !holds(folder, file) {
                    steps.push(Step::KeepUnknown(table.path()));
                }
                steps.push(Step::MoveIn(table.path()));
            }
            None if was_ours => {
                steps.extend(is_taken(&path).then(|| Step::Remove(table.path())));
                steps.extend(parents(table).into_iter().map(Step::RemoveIfEmpty));
            }
            _ => {}
        }
    }
    for name in PAGES.into_iter().filter(|name| journal.join(name).is_file()) {
        if matches!(Page::read(&folder.join(name))?, Page::Edited | Page::Foreign) {
            steps.push(Step::KeepEdited(name));
        }
        steps.push(Step::MoveIn(name.to_owned()));
    }
    if old.is_none() && is_taken(&folder.join(Manifest::FILE)) {
        steps.push(Step::KeepUnknown(Manifest::FILE.to_owned()));
    }
    let mut folders = Vec::from_iter(Table::all().flat_map(parents).chain([String::new()]));
    folders.sort();
    folders.dedup();
    steps.extend(folders.into_iter().map(Step::Sync));
    steps.push(Step::MoveIn(Manifest::FILE.to_owned()));
    steps.extend([Step::Sync(String::new()), Step::RemoveJournal]);
    Ok(steps)
}

impl Step {
    pub(crate) fn take(&self, folder: &Path, listener: &dyn Listener) -> Result<()> {
        let journal = folder.join(JOURNAL);
        let keep = |name: &str, spare: PathBuf, why: &str| {
            let path = folder.join(name);
            fs::rename(&path, &spare).at(&path)?;
            let note = format!("{} {why}, so it is kept as {}", path.display(), spare.display());
            listener.note(&note);
            Ok(())
        };
        match self {
            Self::KeepEdited(name) => {
                let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
                keep(name, unused_path(folder, &format!("{stem}.edited"), extension), "was edited")
            }
            // The extension changes, so that `*.parquet` finds only the dataset.
            Self::KeepUnknown(name) => {
                let why = "is not one that an intact manifest.json vouches for";
                keep(name, unused_path(folder, &format!("{name}.old"), ""), why)
            }
            Self::MoveIn(name) => {
                let path = folder.join(name);
                fs::create_dir_all(path.parent().unwrap_or(folder)).at(&path)?;
                fs::rename(journal.join(name), &path).at(&path)
            }
            Self::Remove(name) => fs::remove_file(folder.join(name)).at(&folder.join(name)),
            Self::RemoveIfEmpty(name) => {
                _ = fs::remove_dir(folder.join(name));
                Ok(())
            }
            Self::Sync(name) if folder.join(name).is_dir() => sync_folder(&folder.join(name)),
            Self::Sync(_) => Ok(()),
            Self::RemoveJournal => fs::remove_dir_all(&journal).at(&journal),
        }
    }
}

fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let (mut path, mut number) = (folder.join(format!("{stem}{extension}")), 1);
    while is_taken(&path) {
        number += 1;
        path = folder.join(format!("{stem}-{number}{extension}"));
    }
    path
}
