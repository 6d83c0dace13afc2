//! Replaces a damaged clone in the cache.

use std::fs;

use repoquarry_fetch::{Mirror, Remote};
use repoquarry_progress::Watcher;

use crate::cache::Cache;

/// Returns whether the clone was replaced.
///
/// The old clone stays until a new one has `revision`. The error may really have been the remote's,
/// and the old clone may hold commits that the remote has lost.
pub(crate) fn clone_again(
    cache: &Cache,
    id: &str,
    remote: &Remote,
    revision: Option<&str>,
    watcher: &dyn Watcher,
) -> bool {
    let activity = watcher.start(format!("fetch {id}"));
    let replace = || {
        fs::create_dir_all(&cache.scratch).ok()?;
        let spare = tempfile::tempdir_in(&cache.scratch).ok()?;
        let (old, new) = (Mirror::new(&cache.clones(), remote), Mirror::new(spare.path(), remote));
        new.fetch_watched(revision, &activity).ok()?;
        old.discard().ok()?;
        fs::rename(new.path(), old.path()).ok()
    };
    let note = format!("the cached clone of {id} was damaged, and has been fetched again");
    replace().inspect(|()| watcher.note(&note)).is_some()
}
