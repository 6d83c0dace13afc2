//! Reads git objects from many threads, each through a reader with its own cache.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use gix::objs::{FindHeader, Kind};
use gix::odb::pack::Find;
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use gix::{ObjectId, Repository, ThreadSafeRepository};
use rayon::prelude::*;

use crate::error::{Error, Result};

/// A pack stores an old version of a file as a delta against a newer one. So a reader that goes
/// from new to old needs only a small cache.
const DELTA_CACHE_BYTES: usize = 8 << 20;

/// A pool of readers. They keep their caches between uses.
pub(crate) struct Objects {
    pub git: ThreadSafeRepository,
    idle: Mutex<Vec<Reader>>,
}

pub(crate) struct Reader(Repository);

impl Objects {
    pub(crate) fn new(git: ThreadSafeRepository) -> Self {
        Self { git, idle: Mutex::default() }
    }

    pub(crate) fn with_reader<T>(&self, work: impl FnOnce(&Reader) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = idle().pop();
        let reader = reader.unwrap_or_else(|| {
            let mut git = self.git.to_thread_local();
            git.objects.set_pack_cache(|| Box::new(MemoryCappedHashmap::new(DELTA_CACHE_BYTES)));
            git.objects.ignore_replacements = true;
            Reader(git)
        });
        let result = work(&reader);
        idle().push(reader);
        result
    }

    /// Runs `work` on every item in parallel. Each reader gets neighbouring items, which tend to
    /// share deltas. If several fail, the first in order is returned, so the error does not depend
    /// on the threads.
    pub(crate) fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&Reader, &T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let run = (items.len() / (rayon::current_num_threads() * 16)).clamp(1, 256);
        let runs: Vec<Result<Vec<U>>> = items
            .par_chunks(run)
            .with_max_len(1)
            .map(|run| self.with_reader(|it| run.iter().map(|item| work(it, item)).collect()))
            .collect();
        let mut results = Vec::with_capacity(items.len());
        for run in runs {
            results.extend(run?);
        }
        Ok(results)
    }
}

impl Reader {
    pub(crate) fn read(&self, id: ObjectId, kind: Kind) -> Result<Vec<u8>> {
        // gix panics in a debug build when it is asked for an id of another hash function.
        if id.kind() != self.0.object_hash() {
            return Err(Error::MissingObject(id.to_string()));
        }
        let mut buffer = Vec::new();
        let (object, place_in_pack) = look_up(id, || self.0.objects.try_find(&id, &mut buffer))?;
        let damaged = |cause| Err(Error::Damaged { what: format!("object {id}"), cause });
        if object.kind != kind {
            return damaged(format!("it is a {}, not a {kind}", object.kind));
        }
        // gix verifies the checksum only of packed objects. Commits are always verified, because a
        // damaged one could be its own parent.
        let needs_check = place_in_pack.is_none() || kind == Kind::Commit;
        if needs_check && object.verify_checksum(&id).is_err() {
            return damaged("its content does not match its id".to_owned());
        }
        let length = object.data.len();
        buffer.truncate(length);
        Ok(buffer)
    }

    /// The bytes of a tree. No tree at all reads like an empty one.
    pub(crate) fn read_tree(&self, tree: Option<ObjectId>) -> Result<Vec<u8>> {
        // Git knows the empty tree without storing it, so it may be missing.
        let stored = tree.filter(|id| !id.is_empty_tree());
        stored.map_or(Ok(Vec::new()), |id| self.read(id, Kind::Tree))
    }

    /// The content of a blob, or `None` if it is larger than `max_bytes`.
    pub(crate) fn read_blob_within(&self, id: ObjectId, max_bytes: u64) -> Result<Option<Vec<u8>>> {
        (self.size(id)? <= max_bytes).then(|| self.read(id, Kind::Blob)).transpose()
    }

    /// An object's size, without inflating it.
    pub(crate) fn size(&self, id: ObjectId) -> Result<u64> {
        Ok(look_up(id, || self.0.objects.try_header(&id))?.size)
    }
}

/// Turns a failed or empty look-up into an error that names the object.
fn look_up<T>(id: ObjectId, find: impl FnOnce() -> gix::Result<Option<T>>) -> Result<T> {
    // gix trusts the offsets and lengths in a pack, so damage there can make it panic.
    catch_unwind(AssertUnwindSafe(find))
        .map_err(|_| Error::Damaged {
            what: format!("object {id}"),
            cause: "its pack cannot be decoded".to_owned(),
        })?
        .map_err(|error| Error::damaged(format!("object {id}"), &error))?
        .ok_or_else(|| Error::MissingObject(id.to_string()))
}
