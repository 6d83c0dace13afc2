//! Files that appear whole or not at all, and the folders that hold them.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};
use walkdir::WalkDir;

use crate::{At, Result};

/// Creates the folder that holds `path`, and returns it.
pub fn create_parent(path: &Path) -> Result<&Path> {
    let parent = path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
    fs::create_dir_all(parent).at(parent).map(|()| parent)
}

/// Creates a hidden file in `folder` that is deleted unless it is persisted.
pub fn temporary(folder: &Path) -> Result<NamedTempFile> {
    fs::create_dir_all(folder).at(folder)?;
    // tempfile would make the file private. This follows the umask, so a group can share a cache.
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(".repoquarry-").make_in(folder, create).at(folder)
}

/// Gives a temporary file its name, in place of any file that has it.
pub fn persist(file: TempPath, path: &Path) -> Result<()> {
    create_parent(path)?;
    file.persist(path).map_err(|error| error.error).at(path)
}

/// Writes a file in one step. A `durable` one also outlives a power cut.
///
/// A file that already has these bytes is left alone, so that a read-only cache still works.
pub fn replace(path: &Path, bytes: &[u8], durable: bool) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let mut file = temporary(create_parent(path)?)?;
    file.write_all(bytes).at(path)?;
    if durable {
        file.as_file().sync_all().at(path)?;
    }
    persist(file.into_temp_path(), path)
}

/// Makes a folder's list of names outlast a power cut, where the system can.
pub fn sync_folder(path: &Path) -> Result<()> {
    use ErrorKind::{InvalidInput, Unsupported};
    match File::open(path).map(|folder| folder.sync_all()) {
        Ok(Err(cause)) if !matches!(cause.kind(), InvalidInput | Unsupported) => {
            Err(cause).at(path)
        }
        _ => Ok(()),
    }
}

/// Lists the files and links in `folder` and below it. Links are not followed.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).into_iter();
    let files = entries.filter(|entry| !entry.as_ref().is_ok_and(|it| it.file_type().is_dir()));
    files.map(|file| file.map(walkdir::DirEntry::into_path).at(folder)).collect()
}
