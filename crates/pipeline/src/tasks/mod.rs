//! The tasks of one repository or imported file, and the one routine that runs them anywhere.

mod anchor;
mod docstrings;
#[cfg(feature = "embed")]
mod embed;
mod import;
mod job;
mod license;
mod mine;
mod worker;

use repoquarry_extract::Skipped;
use serde::{Deserialize, Serialize};

pub(crate) use self::docstrings::Candidate;
pub(crate) use self::job::{Context, ImportJob, Job, RepositoryJob, Tool};
pub(crate) use self::worker::Worker;
use crate::cache::{Entry, Inputs};
use crate::fault::Fault;

/// What a task does, and the records of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// No records.
    License,
    /// A `KeptCommit` each, with no split labels.
    Mine,
    /// A `TestFile` for each test file at the last training commit.
    Anchor,
    /// A [`Candidate`] for each documented function.
    Docstrings,
    /// A [`Vectors`] for each kept commit.
    Embed,
    /// A [`Candidate`] for each row.
    Import,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::License => "license",
            Self::Mine => "mine",
            Self::Anchor => "anchor",
            Self::Docstrings => "docstrings",
            Self::Embed => "embed",
            Self::Import => "import",
        }
    }
}

/// What is known of a result without reading its records. Each kind of task fills its own part.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub license: Option<String>,
    pub roots: Vec<String>,
    pub kept_commits: u64,
    pub assertions: u64,
    pub skipped: Skipped,
}

/// The embeddings of one kept commit, as the bits of float16 values.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Vectors {
    pub diff: Vec<u16>,
    pub state: Vec<u16>,
}

#[derive(Debug)]
pub(crate) struct Task {
    pub kind: Kind,
    pub inputs: Inputs,
    pub result: Option<Entry<Summary>>,
}

/// A job, and how far it has come.
#[derive(Debug)]
pub(crate) struct Work {
    pub job: Job,
    /// Each after those that it reads.
    pub tasks: Vec<Task>,
    /// Whether its licence is not allowed. No other task is then left.
    pub is_excluded: bool,
    pub fault: Option<Fault>,
}

impl Work {
    pub(crate) fn task(&self, kind: Kind) -> Option<&Task> {
        self.tasks.iter().find(|task| task.kind == kind)
    }

    pub(crate) fn result(&self, kind: Kind) -> Option<&Entry<Summary>> {
        self.task(kind)?.result.as_ref()
    }

    pub(crate) fn missing(&self) -> usize {
        self.tasks.iter().filter(|task| task.result.is_none()).count()
    }

    /// Such as `mine pallets/click`.
    pub(crate) fn name_of(&self, kind: Kind) -> String {
        format!("{} {}", kind.name(), self.job.subject())
    }
}
