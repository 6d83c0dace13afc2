//! Files that appear whole or not at all.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use tempfile::{NamedTempFile, TempPath};

use crate::error::{At, Result};

/// Creates a hidden file in `folder` that is deleted unless it is persisted.
pub(crate) fn temporary(folder: &Path) -> Result<NamedTempFile> {
    fs::create_dir_all(folder).at(folder)?;
    // tempfile would make the file private. This follows the umask, so a group can share a cache.
    let create = |path: &Path| fs::File::create_new(path);
    tempfile::Builder::new().prefix(".repoquarry-").make_in(folder, create).at(folder)
}

/// Gives a temporary file its name, in place of any file that has it.
pub(crate) fn persist(file: TempPath, path: &Path) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).at(folder)?;
    }
    file.persist(path).map_err(|error| error.error).at(path)
}

/// Writes a file in one step. A `durable` one also outlives a power cut.
pub(crate) fn replace(path: &Path, bytes: &[u8], durable: bool) -> Result<()> {
    let mut file = temporary(path.parent().unwrap_or(path))?;
    file.write_all(bytes).at(path)?;
    if durable {
        file.as_file().sync_all().at(path)?;
    }
    persist(file.into_temp_path(), path)
}

/// Notes that a file or folder is used now, if this user may. Listing a folder counts as an access,
/// so a folder gets a new time of modification instead.
pub(crate) fn note_use(path: &Path) {
    let (times, now) = (fs::FileTimes::new(), SystemTime::now());
    let times = if path.is_dir() { times.set_modified(now) } else { times.set_accessed(now) };
    _ = fs::File::open(path).and_then(|file| file.set_times(times));
}

/// When a file or folder was last written, or passed to [`note_use`].
pub(crate) fn last_use(metadata: &fs::Metadata) -> Option<SystemTime> {
    metadata.modified().ok().max(metadata.accessed().ok().filter(|_| metadata.is_file()))
}

/// Adds up the size of all the files in a folder and below it.
pub(crate) fn size_of(path: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => size_of(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    fs::read_dir(path).into_iter().flatten().flatten().map(size).sum()
}
