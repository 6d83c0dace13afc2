//! A bounded cache of results, keyed by the digest of their input and shared between threads.

use std::sync::Arc;

pub(crate) struct Cache<T, const RESULTS: usize = 448_000>(quick_cache::sync::Cache<u128, Arc<T>>);

impl<T, const RESULTS: usize> Default for Cache<T, RESULTS> {
    fn default() -> Self {
        Self(quick_cache::sync::Cache::new(RESULTS))
    }
}

impl<T, const RESULTS: usize> Cache<T, RESULTS> {
    /// The result stored under `digest`. If there is none, computes and stores it.
    pub(crate) fn get_or_compute(&self, digest: u128, compute: impl FnOnce() -> T) -> Arc<T> {
        self.0.get(&digest).unwrap_or_else(|| {
            let result = Arc::new(compute());
            self.0.insert(digest, Arc::clone(&result));
            result
        })
    }
}
