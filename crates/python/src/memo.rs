//! Results by the digest of their input, shared between threads.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

const SHARDS: usize = 64;
/// Bounds memory at about half a million results. A forgotten one is only computed again.
const MAX_PER_SHARD: usize = 7_000;

pub(crate) struct Memo<T> {
    shards: Vec<Mutex<HashMap<u128, Arc<T>>>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { shards: (0..SHARDS).map(|_| Mutex::default()).collect() }
    }
}

impl<T> Memo<T> {
    pub(crate) fn get_or(&self, digest: u128, compute: impl FnOnce() -> T) -> Arc<T> {
        let shard = &self.shards[digest as usize % SHARDS];
        let lock = || shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&digest) {
            return Arc::clone(known);
        }
        let result = Arc::new(compute());
        let mut results = lock();
        if results.len() >= MAX_PER_SHARD {
            results.clear();
        }
        results.insert(digest, Arc::clone(&result));
        result
    }
}
