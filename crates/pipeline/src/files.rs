//! The size of the cache's files, and when each was last used.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use walkdir::WalkDir;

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

/// The size of a file, or of all the files in a folder and below it.
pub(crate) fn size_of(path: &Path) -> u64 {
    let entries = WalkDir::new(path).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
    entries.filter(|it| !it.is_dir()).map(|file| file.len()).sum()
}
