//! A bounded cache of results, keyed by the digest of their input and shared between threads.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

/// Each shard has its own lock, so threads seldom wait for each other.
const SHARDS: usize = 64;
const DEFAULT_CAPACITY: usize = 448_000;

pub(crate) struct Cache<T> {
    shards: Vec<Mutex<HashMap<u128, Arc<T>>>>,
    /// A full shard is emptied, and its results are computed again when they are needed.
    max_per_shard: usize,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self::with_capacity(DEFAULT_CAPACITY)
    }
}

impl<T> Cache<T> {
    pub(crate) fn with_capacity(results: usize) -> Self {
        let shards = (0..SHARDS).map(|_| Mutex::default()).collect();
        Self { shards, max_per_shard: results / SHARDS }
    }

    /// The result stored under `digest`. If there is none, computes and stores it.
    pub(crate) fn get_or_compute(&self, digest: u128, compute: impl FnOnce() -> T) -> Arc<T> {
        let shard = &self.shards[digest as usize % SHARDS];
        let lock = || shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&digest) {
            return Arc::clone(known);
        }
        let result = Arc::new(compute());
        let mut results = lock();
        if results.len() >= self.max_per_shard {
            results.clear();
        }
        results.insert(digest, Arc::clone(&result));
        result
    }
}
