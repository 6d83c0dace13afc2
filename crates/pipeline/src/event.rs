//! What a build tells its caller on the way.

/// Called from any thread.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// One piece of news. Its text comes partly from repositories, and may hold control characters.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Event<'a> {
    /// A stage of `tasks` tasks begins, and the one before is over.
    Stage { name: &'a str, tasks: u64 },
    /// A task, such as `mine pallets/click`, begins. Several run at once.
    Started { task: &'a str },
    /// A task has done `done` of its `total` commits, objects, bytes or repositories.
    Progress { task: &'a str, done: u64, total: u64 },
    /// A task that started is over, whether it worked or not.
    Finished { task: &'a str },
    /// This share of the stage's work, from 0 to 1, is done. It weighs sources by their size.
    Share(f64),
    /// Something worth knowing.
    Note(&'a str),
    /// Something that makes the dataset less than it could be.
    Warning(&'a str),
    /// A source is left out. The build goes on.
    Failed { subject: &'a str, cause: &'a str },
}

/// Reports a task as started, and as finished when dropped.
pub(crate) struct Activity<'a> {
    task: String,
    observer: Observer<'a>,
}

impl<'a> Activity<'a> {
    pub(crate) fn start(observer: Observer<'a>, task: String) -> Self {
        observer(Event::Started { task: &task });
        Self { task, observer }
    }

    pub(crate) fn task(&self) -> &str {
        &self.task
    }

    pub(crate) fn progress(&self, done: u64, total: u64) {
        (self.observer)(Event::Progress { task: &self.task, done, total });
    }
}

impl Drop for Activity<'_> {
    fn drop(&mut self) {
        (self.observer)(Event::Finished { task: &self.task });
    }
}
