//! Replaces a damaged clone in the cache.

use std::fs;

use repoquarry_fetch::{Mirror, Remote};

use crate::cache::Cache;
use crate::event::{Activity, Event, Observer};

/// Says whether the clone was replaced. A fault may as well be the remote's, and the old clone may
/// hold commits that the remote has lost, so it stays until a new one has `revision`.
pub(crate) fn clone_again(
    cache: &Cache,
    id: &str,
    remote: &Remote,
    revision: Option<&str>,
    observer: Observer<'_>,
) -> bool {
    let activity = Activity::start(observer, format!("fetch {id}"));
    let replace = || {
        let spare = tempfile::tempdir_in(cache.clones()).ok()?;
        let (old, new) = (Mirror::new(&cache.clones(), remote), Mirror::new(spare.path(), remote));
        new.fetch(revision, &|done, total| activity.progress(done, total)).ok()?;
        old.discard().ok()?;
        fs::rename(new.path(), old.path()).ok()
    };
    let note = format!("the cached clone of {id} was damaged, and has been fetched again");
    replace().inspect(|()| observer(Event::Note(&note))).is_some()
}
