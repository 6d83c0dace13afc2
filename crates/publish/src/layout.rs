//! Where the files of a dataset's folder are.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use repoquarry_dataset::{FileEntry, Table, sha256_file};

use crate::error::{At, Result};

pub(crate) const LOCK: &str = ".repoquarry.lock";
/// The folder in which new files gather.
pub(crate) const STAGING: &str = ".repoquarry-staging";
/// The name that the staging folder takes once its files are complete.
pub(crate) const JOURNAL: &str = repoquarry_dataset::JOURNAL_FOLDER;
/// The card and the report.
pub(crate) const PAGES: [&str; 2] = ["README.md", "report.html"];

/// Whether the folder has this file, with this size and SHA-256.
pub fn holds(folder: &Path, file: &FileEntry) -> bool {
    let path = folder.join(&file.path);
    path.metadata().is_ok_and(|found| found.is_file() && found.len() == file.bytes)
        && sha256_file(&path).is_ok_and(|digest| digest == file.sha256)
}

/// Lists the folders between a table and the dataset's own, innermost first.
pub(crate) fn parents(table: Table) -> Vec<String> {
    let path = table.path();
    path.rmatch_indices('/').map(|(end, _)| path[..end].to_owned()).collect()
}

/// Makes a folder's list of names outlast a power cut, where the system can.
pub(crate) fn sync_folder(path: &Path) -> Result<()> {
    use ErrorKind::{InvalidInput, Unsupported};
    match File::open(path).map(|folder| folder.sync_all()) {
        Ok(Err(cause)) if !matches!(cause.kind(), InvalidInput | Unsupported) => {
            Err(cause).at(path)
        }
        _ => Ok(()),
    }
}
