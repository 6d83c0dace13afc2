//! Which files in the folder are ours to replace.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::layout::{Layout, parents};
use crate::seal::Page;

/// Refuses if someone else's file stands where the manifest, a page or one of `planned` would go.
pub(crate) fn claim(folder: &Path, layout: &Layout, planned: &[String]) -> Result<()> {
    let refuse = |path: PathBuf| Err(Error::Occupied { path });
    let previous = layout.listed_in(folder)?;
    let mut is_sealed = false;
    for path in layout.sealed_pages.iter().map(|name| folder.join(name)) {
        match Page::read(&path)? {
            Page::Absent => {}
            Page::Foreign => return refuse(path),
            Page::Edited | Page::Intact { .. } => is_sealed = true,
        }
    }
    // A sealed card shows that the folder is ours even when its manifest is lost. Nothing then says
    // which tables are ours, so the journal sets aside those that differ from the new ones.
    let is_manifest_lost = previous.is_none() && is_sealed;
    let manifest = folder.join(layout.manifest);
    if previous.is_none() && !is_sealed && is_taken(&manifest) {
        return refuse(manifest);
    }
    for name in planned {
        // A link may lead to another file system, which no rename reaches.
        let mut parents = parents(name).map(|parent| folder.join(parent));
        if let Some(path) =
            parents.find(|path| path.symlink_metadata().is_ok_and(|it| !it.is_dir()))
        {
            return refuse(path);
        }
        let path = folder.join(name);
        if is_taken(&path) && !is_manifest_lost && !layout.owns(folder, previous.as_ref(), name) {
            return refuse(path);
        }
    }
    Ok(())
}

pub(crate) fn require_folder(path: &Path) -> Result<()> {
    if path.is_file() { Err(Error::Occupied { path: path.to_owned() }) } else { Ok(()) }
}

/// Whether anything has this name, even a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
