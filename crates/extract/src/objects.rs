//! Reads git objects from many threads.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gix::objs::{Data, FindHeader, Kind};
use gix::odb::pack::Find;
use gix::{ObjectId, Repository, ThreadSafeRepository};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::packs::{Content, Packs, Recent};

/// A pool of readers, which share what they inflate.
pub(crate) struct Objects {
    pub git: ThreadSafeRepository,
    packs: OnceLock<Arc<Packs>>,
    idle: Mutex<Vec<Reader>>,
}

/// It asks `packs` first. `git` finds loose objects, and says what is wrong with damaged ones.
pub(crate) struct Reader {
    packs: Arc<Packs>,
    recent: RefCell<Recent>,
    git: Repository,
}

impl Objects {
    pub(crate) fn new(git: ThreadSafeRepository) -> Self {
        Self { git, packs: OnceLock::new(), idle: Mutex::default() }
    }

    pub(crate) fn with_reader<T>(&self, work: impl FnOnce(&Reader) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = idle().pop();
        let reader = reader.unwrap_or_else(|| {
            let mut git = self.git.to_thread_local();
            git.objects.ignore_replacements = true;
            let packs = self.packs.get_or_init(|| self.open_packs()).clone();
            Reader { packs, recent: RefCell::default(), git }
        });
        let result = work(&reader);
        idle().push(reader);
        result
    }

    fn open_packs(&self) -> Arc<Packs> {
        let store = &self.git.objects;
        let alternates = store.alternate_db_paths().unwrap_or_default();
        let folders = [store.path().to_owned()].into_iter().chain(alternates);
        Arc::new(Packs::open(folders, store.object_hash()))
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
    pub(crate) fn read(&self, id: ObjectId, kind: Kind) -> Result<Content> {
        // gix panics in a debug build when it is asked for an id of another hash function.
        if id.kind() != self.git.object_hash() {
            return Err(Error::MissingObject(id.to_string()));
        }
        let (found, content, is_packed) = look_up(id, || self.find(id))?;
        let object = Data { kind: found, object_hash: id.kind(), data: &content };
        let damaged = |cause| Err(Error::Damaged { what: format!("object {id}"), cause });
        if object.kind != kind {
            return damaged(format!("it is a {}, not a {kind}", object.kind));
        }
        // Only packed objects have had a checksum verified. Commits are always verified, because a
        // damaged one could be its own parent.
        let needs_check = !is_packed || kind == Kind::Commit;
        if needs_check && object.verify_checksum(&id).is_err() {
            return damaged("its content does not match its id".to_owned());
        }
        Ok(content)
    }

    /// An object's kind and content, and whether it is in a pack.
    fn find(&self, id: ObjectId) -> gix::Result<Option<(Kind, Content, bool)>> {
        if let Some((kind, content)) = self.packs.read(id, &mut self.recent.borrow_mut()) {
            return Ok(Some((kind, content, true)));
        }
        let mut buffer = Vec::new();
        let found = self.git.objects.try_find(&id, &mut buffer)?;
        let found = found.map(|(object, place)| (object.kind, object.data.len(), place.is_some()));
        Ok(found.map(|(kind, length, is_packed)| {
            buffer.truncate(length);
            (kind, Arc::new(buffer), is_packed)
        }))
    }

    /// The bytes of a tree. No tree at all reads like an empty one.
    pub(crate) fn read_tree(&self, tree: Option<ObjectId>) -> Result<Content> {
        // Git knows the empty tree without storing it, so it may be missing.
        let stored = tree.filter(|id| !id.is_empty_tree());
        stored.map_or_else(|| Ok(Content::default()), |id| self.read(id, Kind::Tree))
    }

    /// The content of a blob, or `None` if it is larger than `max_bytes`.
    pub(crate) fn read_blob_within(&self, id: ObjectId, max_bytes: u64) -> Result<Option<Vec<u8>>> {
        let read = || self.read(id, Kind::Blob).map(Arc::unwrap_or_clone);
        (self.size(id)? <= max_bytes).then(read).transpose()
    }

    /// An object's size, without putting it together.
    pub(crate) fn size(&self, id: ObjectId) -> Result<u64> {
        look_up(id, || match self.packs.size(id) {
            Some(size) => Ok(Some(size)),
            None => Ok(self.git.objects.try_header(&id)?.map(|header| header.size)),
        })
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
