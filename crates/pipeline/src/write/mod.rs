//! From the results of tasks to Parquet tables, in two groups that are rewritten apart.

mod assertions;
mod docstrings;
mod snapshots;
mod tables;

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::{Counts, FileEntry, Funnel, Suite, Table};
use repoquarry_splits::CrossRepoSplit;
use serde::{Deserialize, Serialize};

use crate::cache::{Inputs, digest};
use crate::config::Settings;
use crate::corpus::Corpus;
use crate::error::Result;
use crate::event::Activity;
use crate::lock::Splits;
use crate::options::Part;
use crate::tasks::Kind;

/// Rises whenever the same results are to give other tables.
const RULES_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// `qna`, `commits` and `snapshots`.
    Assertions,
    Docstrings,
}

/// A group's files, and its part of the manifest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Written {
    pub files: Vec<FileEntry>,
    pub suites: Counts,
    pub dropped: Counts,
    pub credentials: Counts,
    pub funnels: Vec<Funnel>,
    /// Of `qna` or `docstrings`, by repository.
    pub rows: BTreeMap<String, u64>,
}

impl Group {
    /// Those that have tables under these settings.
    pub(crate) fn all(settings: &Settings) -> impl Iterator<Item = Self> {
        [Self::Assertions, Self::Docstrings]
            .into_iter()
            .filter(|it| !it.tables(settings).is_empty())
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Assertions => "write assertions",
            Self::Docstrings => "write docstrings",
        }
    }

    /// The kinds of task whose results it reads.
    pub(crate) fn reads(self, kind: Kind) -> bool {
        match self {
            Self::Assertions => matches!(kind, Kind::Mine | Kind::Anchor | Kind::Embed),
            Self::Docstrings => matches!(kind, Kind::Docstrings | Kind::Import),
        }
    }

    pub(crate) fn tables(self, settings: &Settings) -> Vec<Table> {
        let (builds, mut tables) = (|part| settings.only.contains(&part), Vec::new());
        if self == Self::Assertions && builds(Part::Qna) {
            tables.extend(CrossRepoSplit::ALL.map(Table::Qna));
            tables.extend(CrossRepoSplit::ALL.map(Table::Commits));
        }
        if self == Self::Assertions && builds(Part::Snapshots) {
            tables.extend(Suite::ALL.map(Table::SnapshotQna));
            tables.extend(Suite::ALL.map(Table::SnapshotCommits));
        }
        if self == Self::Docstrings && builds(Part::Docstrings) {
            tables.push(Table::Docstrings);
            tables.extend(settings.keep_rejected.then_some(Table::RejectedDocstrings));
        }
        tables
    }

    pub(crate) fn inputs(self, corpus: &Corpus<'_>, splits: &Splits) -> Inputs {
        let context = &corpus.worker.context;
        let settings = &context.settings;
        let results: Vec<_> = (corpus.works.iter())
            .flat_map(|work| work.tasks.iter().map(move |task| (work, task)))
            .filter(|(_, task)| self.reads(task.kind))
            .map(|(work, task)| (work.job.subject(), task.inputs.key()))
            .collect();
        let inputs = Inputs::new(self.name(), RULES_VERSION)
            .with("tables", Vec::from_iter(self.tables(settings).into_iter().map(Table::path)))
            .with("sources", digest(&results))
            .with("cross-repo splits", digest(splits))
            .with("drop_credentials", settings.drop_credentials);
        match self {
            Self::Assertions => inputs
                .with("seed", settings.seed)
                .with("in_repo_shares", settings.in_repo_shares)
                .with("cap", settings.cap)
                .with("snapshot_cap", settings.snapshot_cap)
                .with("embeddings", context.model.is_some()),
            Self::Docstrings => inputs
                .with("docstrings", &settings.docstrings)
                .with("repositories", !corpus.sources.repositories.is_empty()),
        }
    }

    pub(crate) fn write(
        self,
        corpus: &Corpus<'_>,
        splits: &Splits,
        folder: &Path,
    ) -> Result<Written> {
        let activity = Activity::start(corpus.worker.observer, self.name().to_owned());
        match self {
            Self::Assertions => assertions::write(corpus, splits, folder, &activity),
            Self::Docstrings => docstrings::write(corpus, splits, folder, &activity),
        }
    }
}

/// Adds to a count, which stays absent while it is zero.
fn count(counts: &mut Counts, name: &str, more: usize) {
    match counts.get_mut(name) {
        Some(count) => *count += more as u64,
        None if more > 0 => _ = counts.insert(name.to_owned(), more as u64),
        None => {}
    }
}
