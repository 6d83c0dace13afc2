//! Locks that keep two builds apart, and end with the process that holds them.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::error::{At, Result};
use crate::event::{Event, Observer};

/// Creates the file and waits for its lock, which lasts until the result is dropped.
///
/// `what` names the thing it guards, as in `the cache`. On Unix, the holder of an exclusive lock
/// may remove the file.
pub(crate) fn lock(
    path: &Path,
    exclusive: bool,
    what: &str,
    observer: Observer<'_>,
) -> Result<File> {
    let mut waiting = Some(format!("waiting for another repoquarry that is using {what}"));
    loop {
        // NFS needs read access for a shared lock, and write access for an exclusive one.
        let file = File::options().read(true).append(true).create(true).open(path).at(path)?;
        let locked = match if exclusive { file.try_lock() } else { file.try_lock_shared() } {
            Ok(()) => Ok(()),
            Err(TryLockError::Error(cause)) => Err(cause),
            Err(TryLockError::WouldBlock) => {
                if let Some(note) = waiting.take() {
                    observer(Event::Note(&note));
                }
                if exclusive { file.lock() } else { file.lock_shared() }
            }
        };
        match locked {
            Ok(()) if is_still_at(&file, path).at(path)? => return Ok(file),
            Ok(()) => {}
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            // ENOSYS, ENOLCK or EOPNOTSUPP, from some mounts of Lustre and NFS.
            Err(cause) => {
                observer(Event::Warning(&format!(
                    "the file system cannot lock {} ({cause}); let only one repoquarry use {what} at a time",
                    path.display()
                )));
                return Ok(file);
            }
        }
    }
}

/// A lock on a file that its last holder removed keeps nobody out.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let identity = |found: std::fs::Metadata| (found.dev(), found.ino());
    match file.metadata().and_then(|held| Ok(identity(held) == identity(path.metadata()?))) {
        Err(cause)
            if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle) =>
        {
            Ok(false)
        }
        other => other,
    }
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::{fs, thread};

    use super::*;

    #[test]
    fn shared_locks_admit_each_other_and_nobody_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let shared = || lock(&path, false, "it", &|event| panic!("{event:?}")).unwrap();
        let _both = (shared(), shared());
        assert!(File::open(&path).unwrap().try_lock().is_err());
    }

    #[test]
    #[cfg(unix)]
    fn a_waiter_says_so_and_locks_the_new_file_when_the_old_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let first = lock(&path, true, "it", &|_| {}).unwrap();
        let (sender, events) = mpsc::channel();
        let observer = |event: Event<'_>| sender.send(format!("{event:?}")).unwrap();
        thread::scope(|scope| {
            let waiter = scope.spawn(|| lock(&path, true, "the cache", &observer).unwrap());
            assert!(events.recv().unwrap().contains("another repoquarry that is using the cache"));
            fs::remove_file(&path).unwrap();
            drop(first);
            let _second = waiter.join().unwrap();
            assert!(File::open(&path).unwrap().try_lock_shared().is_err());
        });
    }
}
