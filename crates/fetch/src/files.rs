//! Helpers that the git mirrors and the Hugging Face cache both use.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{AtPath, Result};

pub(crate) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) fn is_commit_id(text: &str) -> bool {
    text.len() == 40 && is_hex(text)
}

/// Creates the parent folder of `path`, and returns it.
pub(crate) fn create_parent(path: &Path) -> Result<&Path> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).at(parent)?;
    Ok(parent)
}

/// Waits for an exclusive lock on `path`. It is released when the file is dropped or the process
/// dies. Some mounts of Lustre and NFS cannot lock, and there the work goes on without one.
pub(crate) fn lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    // Windows cannot lock a file that is open for appending alone.
    let file = File::options().read(true).append(true).create(true).open(path).at(path)?;
    while file.lock().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {}
    Ok(file)
}

/// Replaces a file atomically. A file that already has this content is left alone, so that a
/// read-only cache still works.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    // Create the file ourselves, so that it follows the umask. tempfile would make it readable by
    // this user only, and a cache may be shared.
    let create = |name: &Path| File::create_new(name);
    let mut file = tempfile::Builder::new().make_in(create_parent(path)?, create).at(path)?;
    file.write_all(content).at(path)?;
    file.persist(path).map(drop).map_err(io::Error::from).at(path)
}

pub(crate) fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.at(path),
    }
}

/// Lists the files and links in `folder` and its subfolders. Links are not followed.
pub(crate) fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        if entry.file_type().at(folder)?.is_dir() {
            files.extend(walk(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    Ok(files)
}
