//! What the caller hears while it waits.

/// Hears how the wait goes, and can end it. Every method does nothing by default.
pub trait Watcher {
    /// Hears something worth knowing, such as the id of the job.
    fn note(&self, _text: &str) {}

    /// Hears that a job will not start without the user's help.
    fn warn(&self, _text: &str) {}

    /// Hears that `done` of the `total` elements of `jobs` have left the queue.
    fn progress(&self, _jobs: &str, _done: u64, _total: u64) {}

    /// Is asked several times a second whether to stop waiting.
    fn is_cancelled(&self) -> bool {
        false
    }
}
