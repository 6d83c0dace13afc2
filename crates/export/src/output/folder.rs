//! The files of an export's folder.

use std::path::Path;

use rayon::prelude::*;
use repoquarry_dataset::{Suite, sha256_file};
use repoquarry_disk::At;
use repoquarry_publish::{Digests, Layout};

use super::{harness, trl};
use crate::manifest::JOURNAL_FOLDER;
use crate::{Format, Manifest, Result};

pub(crate) const CARD: &str = "README.md";

/// A file that was changed after it was exported is the user's, because people edit the tasks.
pub(crate) static EXPORT: Layout = Layout {
    manifest: Manifest::FILE,
    journal: JOURNAL_FOLDER,
    possible_files: || file_names(&Suite::ALL, &Format::ALL),
    sealed_pages: &[],
    read_manifest: |folder| Ok(Manifest::read_as_it_is(folder)?.map(|manifest| manifest.files)),
    replaces_changed_files: false,
};

/// The files that an export of these suites can have, beside its manifest.
pub(crate) fn file_names(suites: &[Suite], formats: &[Format]) -> Vec<String> {
    let mut names = vec![CARD.to_owned(), trl::FILE.to_owned()];
    names.extend(
        formats.iter().flat_map(|format| suites.iter().map(|it| format.file_of(it.name()))),
    );
    names.extend(harness::file_names(suites));
    names
}

/// The SHA-256 of those of the named files that a folder has.
pub(crate) fn digests(folder: &Path, names: &[String]) -> Result<Digests> {
    let files =
        names.par_iter().map(|name| (name, folder.join(name))).filter(|(_, path)| path.exists());
    files.map(|(name, path)| Ok((name.clone(), sha256_file(&path).at(&path)?))).collect()
}
