//! Which files a kind of folder holds.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use repoquarry_dataset::{Error as DatasetError, sha256_file};

use crate::error::Result;

pub(crate) const LOCK: &str = ".repoquarry.lock";
/// The folder in which new files gather.
pub(crate) const STAGING: &str = ".repoquarry-staging";

/// The SHA-256 of some files, by their paths in a folder.
pub type Digests = BTreeMap<String, String>;

/// The files of one kind of folder, such as a dataset or an export.
#[derive(Debug)]
pub struct Layout {
    /// The name of the file that lists the others.
    pub manifest: &'static str,
    /// The name that the staging folder takes once its files are complete.
    pub journal: &'static str,
    /// Gives every path that a manifest may list. No other is touched, whatever a manifest says.
    pub possible_files: fn() -> Vec<String>,
    /// The pages that carry a seal and are not listed. One that the user has edited is kept.
    pub sealed_pages: &'static [&'static str],
    /// Reads what the manifest in a folder lists. It gives `None` if there is none of ours.
    pub read_manifest: fn(&Path) -> repoquarry_dataset::Result<Option<Digests>>,
    /// Whether a listed file that has changed since is taken for damaged, and so may be replaced.
    pub replaces_changed_files: bool,
}

impl Layout {
    /// What the manifest lists, or `None` when it is absent, damaged or another program's.
    pub(crate) fn listed_in(&self, folder: &Path) -> Result<Option<Digests>> {
        unless_damaged((self.read_manifest)(folder))
    }

    /// Whether the file at `name` is one that the `listed` files' manifest lets us replace.
    pub(crate) fn owns(&self, folder: &Path, listed: Option<&Digests>, name: &str) -> bool {
        let path = folder.join(name);
        listed.and_then(|listed| listed.get(name)).is_some_and(|digest| {
            if self.replaces_changed_files { !path.is_dir() } else { has_digest(&path, digest) }
        })
    }
}

/// Takes a damaged manifest for an absent one.
pub(crate) fn unless_damaged<T>(read: repoquarry_dataset::Result<Option<T>>) -> Result<Option<T>> {
    match read {
        Err(DatasetError::Manifest { .. }) => Ok(None),
        Err(DatasetError::Read { cause, .. }) if cause.kind() == ErrorKind::IsADirectory => {
            Ok(None)
        }
        read => Ok(read?),
    }
}

pub(crate) fn has_digest(path: &Path, digest: &str) -> bool {
    path.is_file() && sha256_file(path).is_ok_and(|found| found == digest)
}

/// Lists the folders between a file and the top, innermost first.
pub(crate) fn parents(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(end, _)| &name[..end])
}
