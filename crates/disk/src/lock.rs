//! Locks that keep two builds apart, and end with the process that holds them.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::Duration;

use repoquarry_progress::Watcher;

use crate::{At, Result, create_parent};

const RETRY_AFTER: Duration = Duration::from_millis(50);

/// Whether others may hold a lock at the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Others may hold shared locks too.
    Shared,
    /// Nobody else may hold any. On Unix the holder may remove the lock's file.
    Exclusive,
}

/// Creates the file and waits for its lock, which lasts until the result is dropped.
///
/// `what` names the thing that the lock guards, as in `the cache`. On a file system that cannot
/// lock, it warns and goes on. It returns `None` if the watcher cancels the wait.
pub fn lock(
    path: &Path,
    access: Access,
    what: &str,
    watcher: &dyn Watcher,
) -> Result<Option<File>> {
    let mut waiting = None;
    loop {
        create_parent(path)?;
        // NFS needs read access for a shared lock, and write access for an exclusive one.
        let file = File::options().read(true).append(true).create(true).open(path).at(path)?;
        let locked = match access {
            Access::Shared => file.try_lock_shared(),
            Access::Exclusive => file.try_lock(),
        };
        match locked {
            Ok(()) if is_still_at(&file, path).at(path)? => return Ok(Some(file)),
            Ok(()) => {}
            Err(TryLockError::WouldBlock) if watcher.is_cancelled() => return Ok(None),
            Err(TryLockError::WouldBlock) => {
                let waiting = waiting.get_or_insert_with(|| {
                    watcher.note(&format!("waiting for another repoquarry that is using {what}"));
                    format!("wait for {what}")
                });
                // A watcher that is a function can cancel only in reply to an event.
                watcher.report(waiting, 0, 0);
                thread::sleep(RETRY_AFTER);
            }
            Err(TryLockError::Error(cause)) if cause.kind() == ErrorKind::Interrupted => {}
            // Some mounts of Lustre and NFS answer ENOSYS, ENOLCK or EOPNOTSUPP.
            Err(TryLockError::Error(cause)) => {
                watcher.warn(&format!(
                    "the file system cannot lock {} ({cause}); let only one repoquarry use {what} at a time",
                    path.display()
                ));
                return Ok(Some(file));
            }
        }
    }
}

/// Whether the locked file still has its name. A lock on a removed file keeps nobody out.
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
    use std::fs;
    use std::sync::mpsc;

    use repoquarry_progress::{Callback, Event};

    use super::*;

    struct Impatient;

    impl Watcher for Impatient {
        fn is_cancelled(&self) -> bool {
            true
        }
    }

    #[test]
    fn shared_locks_admit_each_other_and_nobody_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let shared = || lock(&path, Access::Shared, "it", &Impatient).unwrap().unwrap();
        let _both = (shared(), shared());
        assert!(lock(&path, Access::Exclusive, "it", &Impatient).unwrap().is_none());
    }

    #[test]
    #[cfg(unix)]
    fn a_waiter_says_so_and_locks_the_new_file_when_the_old_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let first = lock(&path, Access::Exclusive, "it", &()).unwrap();
        let (sender, events) = mpsc::channel();
        let tell = |event: Event<'_>| _ = sender.send(format!("{event:?}"));
        thread::scope(|scope| {
            let waiter = scope.spawn(|| {
                lock(&path, Access::Exclusive, "the cache", &Callback::new(&tell)).unwrap()
            });
            assert!(events.recv().unwrap().contains("another repoquarry that is using the cache"));
            fs::remove_file(&path).unwrap();
            drop(first);
            let _second = waiter.join().unwrap();
            assert!(File::open(&path).unwrap().try_lock_shared().is_err());
        });
    }
}
