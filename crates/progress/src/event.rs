//! What long work tells its caller on the way.

/// Something that happened. Its text comes partly from repositories, and may hold control characters.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Event<'a> {
    /// A stage of `tasks` tasks begins, and the one before is over. An unknown number is 0.
    Stage { name: &'a str, tasks: u64 },
    /// A task, such as `mine pallets/click`, begins. Several run at once.
    Started { task: &'a str },
    /// A task has done `done` of its `total` commits, rows or bytes. An unknown total is 0.
    Progress { task: &'a str, done: u64, total: u64 },
    /// A task that started is over, whether it worked or not.
    Finished { task: &'a str },
    /// This share of the stage's work, from 0 to 1, is done. It weighs sources by their size.
    Share(f64),
    /// Something worth knowing.
    Note(&'a str),
    /// Something that makes the result less than it could be.
    Warning(&'a str),
    /// A source is left out. The work goes on.
    Failed { subject: &'a str, cause: &'a str },
}
