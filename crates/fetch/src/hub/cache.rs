//! One hub repository's folder in the cache, in the layout of Python's `huggingface_hub`:
//! - `blobs/<etag>` holds a file's content, named by its hash.
//! - `snapshots/<commit>/<file>` is a link to a blob.
//! - `refs/<revision>` holds the commit that a branch or tag names.
//! - `.no_exist/<commit>/<file>` records that a commit has no such file.
//! - `.repoquarry/<commit>.json` lists a commit's files, and is our own addition.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use repoquarry_disk::{At, create_parent, files_in, replace};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files::{self, is_commit_id};

const LISTING_VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub(super) enum RepoKind {
    Model,
    Dataset,
}

impl RepoKind {
    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Model => "models",
            Self::Dataset => "datasets",
        }
    }
}

/// The names of all the files in a commit. With it, we can tell a complete download from a partial
/// one without asking the hub.
#[derive(Serialize, Deserialize)]
struct Listing {
    version: u32,
    files: Vec<String>,
}

/// Whether `name` stays inside any folder that it is joined to, on every platform.
pub(super) fn is_relative_path(name: &str) -> bool {
    let reserved: &[char] = if cfg!(windows) { &['\\', '\0', ':'] } else { &['\\', '\0'] };
    !name.contains(reserved) && name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

pub(super) struct Cache {
    pub(super) root: PathBuf,
    folder: PathBuf,
    locks: PathBuf,
}

impl Cache {
    pub(super) fn new(root: &Path, kind: RepoKind, name: &str) -> Self {
        let name = format!("{}--{}", kind.plural(), name.replace('/', "--"));
        Self { root: root.into(), folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    pub(super) fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub(super) fn commit_of(&self, revision: &str) -> Option<String> {
        let text = fs::read_to_string(self.folder.join("refs").join(revision)).ok()?;
        Some(text.trim().to_owned()).filter(|commit| is_commit_id(commit))
    }

    pub(super) fn record_commit(&self, revision: &str, commit: &str) -> Result<()> {
        Ok(replace(&self.folder.join("refs").join(revision), commit.as_bytes(), false)?)
    }

    pub(super) fn is_absent(&self, commit: &str, file: &str) -> bool {
        self.absence_marker(commit, file).is_file()
    }

    pub(super) fn record_absent(&self, commit: &str, file: &str) -> Result<()> {
        Ok(replace(&self.absence_marker(commit, file), b"", false)?)
    }

    pub(super) fn listing(&self, commit: &str) -> Option<Vec<String>> {
        let listing: Listing =
            serde_json::from_slice(&fs::read(self.listing_path(commit)).ok()?).ok()?;
        (listing.version == LISTING_VERSION).then_some(listing.files)
    }

    pub(super) fn record_listing(&self, commit: &str, files: &[String]) -> Result<()> {
        let path = self.listing_path(commit);
        let listing = Listing { version: LISTING_VERSION, files: files.to_vec() };
        Ok(replace(&path, &serde_json::to_vec(&listing).at(&path)?, false)?)
    }

    /// The names of the commit's files that are in the cache now.
    pub(super) fn present(&self, commit: &str) -> Option<Vec<String>> {
        let folder = self.snapshot(commit);
        let name =
            |path: &PathBuf| Some(path.strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/"));
        Some(files_in(&folder).ok()?.iter().filter_map(name).collect())
    }

    /// Links `file` in the commit's snapshot to the blob `etag`. If that blob is missing or has the
    /// wrong size, `download` is first called with a path to write it to.
    pub(super) fn store(
        &self,
        commit: &str,
        file: &str,
        etag: &str,
        size: Option<u64>,
        download: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let _lock =
            files::lock(&self.locks.join(format!("{etag}.lock")), "a file of the hub", &())?;
        let blob = self.folder.join("blobs").join(etag);
        if !fs::metadata(&blob).is_ok_and(|found| size.is_none_or(|size| size == found.len())) {
            let partial = blob.with_added_extension("incomplete");
            create_parent(&partial)?;
            if let Err(error) = download(&partial) {
                // Remove the bad bytes, or `huggingface_hub` would resume its download from them.
                let _ = fs::remove_file(&partial);
                return Err(error);
            }
            File::options()
                .append(true)
                .open(&partial)
                .and_then(|file| file.sync_all())
                .at(&partial)?;
            fs::rename(&partial, &blob).at(&blob)?;
        }
        let link = self.snapshot(commit).join(file);
        if link.is_file() {
            return Ok(());
        }
        create_parent(&link)?;
        // A link whose blob was deleted may be in the way.
        let _ = fs::remove_file(&link);
        #[cfg(unix)]
        let linked = {
            let up = "../".repeat(file.split('/').count() + 1);
            std::os::unix::fs::symlink(format!("{up}blobs/{etag}"), &link)
        };
        #[cfg(not(unix))]
        let linked = fs::hard_link(&blob, &link);
        // On a file system without links, move the blob into the snapshot instead.
        Ok(linked.or_else(|_| fs::rename(&blob, &link)).at(&link)?)
    }

    fn absence_marker(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join(".no_exist").join(commit).join(file)
    }

    fn listing_path(&self, commit: &str) -> PathBuf {
        self.folder.join(".repoquarry").join(format!("{commit}.json"))
    }
}
