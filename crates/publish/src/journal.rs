//! Moves committed files into place.
//!
//! The remaining steps are worked out from the files alone, so any process can finish what a killed
//! one began. The old manifest says which files are ours, so it is the last to be replaced.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use repoquarry_disk::{At, create_parent, sync_folder};
use repoquarry_progress::Watcher;

use crate::error::Result;
use crate::layout::{Layout, has_digest, parents};
use crate::ownership::is_taken;
use crate::seal::Page;

/// One change to the folder. Paths are relative to that folder.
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
pub(crate) fn replay(folder: &Path, layout: &Layout, watcher: &dyn Watcher) -> Result<()> {
    Ok(remaining(folder, layout)?.iter().try_for_each(|step| step.take(folder, layout, watcher))?)
}

pub(crate) fn remaining(folder: &Path, layout: &Layout) -> Result<Vec<Step>> {
    let journal = folder.join(layout.journal);
    let Some(new) = (layout.read_manifest)(&journal)? else { return Ok(vec![Step::RemoveJournal]) };
    let (old, names) = (layout.listed_in(folder)?, (layout.possible_files)());
    let mut steps = Vec::new();
    for name in &names {
        let path = folder.join(name);
        let was_ours = || layout.owns(folder, old.as_ref(), name);
        match new.get(name) {
            Some(digest) if journal.join(name).is_file() => {
                if is_taken(&path) && !was_ours() && !has_digest(&path, digest) {
                    steps.push(Step::KeepUnknown(name.clone()));
                }
                steps.push(Step::MoveIn(name.clone()));
            }
            None if old.as_ref().is_some_and(|old| old.contains_key(name)) => {
                steps.extend((is_taken(&path) && was_ours()).then(|| Step::Remove(name.clone())));
                steps.extend(parents(name).map(|parent| Step::RemoveIfEmpty(parent.to_owned())));
            }
            _ => {}
        }
    }
    for &name in layout.sealed_pages.iter().filter(|name| journal.join(name).is_file()) {
        if matches!(Page::read(&folder.join(name))?, Page::Edited | Page::Foreign) {
            steps.push(Step::KeepEdited(name));
        }
        steps.push(Step::MoveIn(name.to_owned()));
    }
    if old.is_none() && is_taken(&folder.join(layout.manifest)) {
        steps.push(Step::KeepUnknown(layout.manifest.to_owned()));
    }
    let folders = BTreeSet::from_iter(names.iter().flat_map(|name| parents(name)).chain([""]));
    steps.extend(folders.into_iter().map(|folder| Step::Sync(folder.to_owned())));
    steps.push(Step::MoveIn(layout.manifest.to_owned()));
    steps.extend([Step::Sync(String::new()), Step::RemoveJournal]);
    Ok(steps)
}

impl Step {
    pub(crate) fn take(
        &self,
        folder: &Path,
        layout: &Layout,
        watcher: &dyn Watcher,
    ) -> repoquarry_disk::Result<()> {
        let journal = folder.join(layout.journal);
        let keep = |name: &str, spare: PathBuf, why: &str| {
            let path = folder.join(name);
            fs::rename(&path, &spare).at(&path)?;
            let note = format!("{} {why}, so it is kept as {}", path.display(), spare.display());
            watcher.note(&note);
            Ok(())
        };
        match self {
            Self::KeepEdited(name) => {
                let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
                keep(name, unused_path(folder, &format!("{stem}.edited"), extension), "was edited")
            }
            // The extension changes, so that `*.parquet` finds only the dataset.
            Self::KeepUnknown(name) => {
                let why = format!("is not one that an intact {} vouches for", layout.manifest);
                keep(name, unused_path(folder, &format!("{name}.old"), ""), &why)
            }
            Self::MoveIn(name) => {
                let path = folder.join(name);
                create_parent(&path)?;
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
