//! A bounded cache of results, keyed by the digest of their input and shared between threads.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

/// Each shard has its own lock, so threads seldom wait for each other.
const SHARDS: usize = 64;
/// This bounds the cache at about half a million results. A full shard is emptied, and its results
/// are computed again when they are needed.
const MAX_PER_SHARD: usize = 7_000;

pub(crate) struct Cache<T> {
    shards: Vec<Mutex<HashMap<u128, Arc<T>>>>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { shards: (0..SHARDS).map(|_| Mutex::default()).collect() }
    }
}

impl<T> Cache<T> {
    /// The result stored under `digest`. If there is none, computes and stores it.
    pub(crate) fn get_or_compute(&self, digest: u128, compute: impl FnOnce() -> T) -> Arc<T> {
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
