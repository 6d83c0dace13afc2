//! The folder for files that are not finished, and the removal of those that a killed build left.

use std::fs::{self, DirEntry, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::inputs::digest;

pub(super) const FOLDER: &str = "unfinished";
/// No task runs this long without finishing a file.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// Each machine has its own folder, because on some clusters a lock keeps out only its own machine.
pub(super) fn folder(root: &Path) -> PathBuf {
    let machine = fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
    root.join(FOLDER).join(&digest(&machine)[..16])
}

/// Does nothing while another build holds the cache's lock. What cannot be removed now stays for later.
pub(super) fn sweep(root: &Path, lock_file: &Path) {
    let Ok(lock) = File::options().read(true).append(true).open(lock_file) else { return };
    let own = lock.try_lock().is_ok().then(|| folder(root));
    let age = |entry: &DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in fs::read_dir(root.join(FOLDER)).into_iter().flatten().flatten() {
        let path = entry.path();
        if own.as_ref() == Some(&path) || age(&entry) > Some(ABANDONED_AFTER) {
            _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
        }
    }
}
