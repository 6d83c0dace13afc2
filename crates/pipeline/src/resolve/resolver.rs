//! What the parts of the first stage share.

use repoquarry_dataset::Failure;
use repoquarry_progress::Event;
use repoquarry_recipe::Location;

use crate::environment::Environment;
use crate::error::Result;
use crate::lock::Lock;
use crate::source::Source;
use crate::stop::{SourceError, Stop, isolate};

/// This many hide a server's delays, and are few enough that it does not refuse them.
pub(super) const FETCHES_AT_ONCE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Build,
    /// Uses only what is on disk, and plans as if the rest had been fetched.
    DryRun,
}

pub(super) struct Resolver<'a> {
    pub environment: &'a Environment<'a>,
    pub mode: Mode,
}

/// What the stage has gathered so far, beside the sources themselves.
pub(super) struct Resolution {
    pub lock: Lock,
    pub failures: Vec<Failure>,
    /// In a dry run, a stand-in for each source that a build would have to fetch first.
    pub unfetched: Vec<Source>,
}

impl Resolution {
    pub(super) fn starting_from(lock: Lock) -> Self {
        Self { lock, failures: Vec::new(), unfetched: Vec::new() }
    }
}

/// What became of looking for one source or tool.
pub(super) enum Attempt<T> {
    Found(T),
    /// This is a dry run, and a build would fetch it.
    Unfetched,
    Failed(Failure),
}

impl Resolver<'_> {
    /// Looks for one source or tool. A failure is reported at once, because the build may run for
    /// hours afterwards. `is_fetchable` says whether a build could get it from the network.
    pub(super) fn attempt<T>(
        &self,
        subject: &str,
        is_fetchable: bool,
        find: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<Attempt<T>> {
        let watcher = self.environment.watcher;
        watcher.ensure_not_cancelled()?;
        let found: Result<T, SourceError> = isolate(find)?;
        // A download that was broken off is no failure of its source.
        watcher.ensure_not_cancelled()?;
        Ok(match found {
            Ok(found) => Attempt::Found(found),
            Err(_) if is_fetchable && self.mode == Mode::DryRun => Attempt::Unfetched,
            Err(error) => {
                watcher.hear(Event::Failed { subject, cause: &error.cause });
                Attempt::Failed(error.failure_of(subject))
            }
        })
    }

    /// Whether a build would ask the hub for these files.
    pub(super) fn is_fetchable(&self, location: &Location) -> bool {
        !self.environment.config.offline && matches!(location, Location::Hub { .. })
    }

    pub(super) fn is_offline(&self) -> bool {
        self.environment.config.offline || self.mode == Mode::DryRun
    }
}
