//! The tables are written in two groups, so that a change to one leaves the other's files alone.

use repoquarry_dataset::{Suite, Table};
use repoquarry_recipe::{Part, Settings};
use repoquarry_splits::CrossRepoSplit;

use super::written::Written;
use crate::cache::{Inputs, digest, libraries};
use crate::environment::Environment;
use crate::plan::Plan;
use crate::split::Splits;
use crate::tasks::{Anchor, AnchorContext, Context, Docstrings, Embed, Import, Kind, Mine};

/// Raise this when the same results are to give other tables.
const RULES_VERSION: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// `qna`, `commits`, `snapshots` and `context`.
    Assertions,
    Docstrings,
}

impl Group {
    /// Lists the groups that have tables under these settings.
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

    /// Lists the kinds of task whose results it reads.
    pub(crate) fn reads(self) -> &'static [&'static dyn Kind] {
        match self {
            Self::Assertions => &[&Mine, &Anchor, &Context, &AnchorContext, &Embed],
            Self::Docstrings => &[&Docstrings, &Import],
        }
    }

    pub(crate) fn tables(self, settings: &Settings) -> Vec<Table> {
        let (builds, mut tables) = (|part| settings.builds(part), Vec::new());
        if self == Self::Assertions && builds(Part::Qna) {
            tables.extend(CrossRepoSplit::ALL.map(Table::Qna));
            tables.extend(CrossRepoSplit::ALL.map(Table::Commits));
        }
        if self == Self::Assertions && builds(Part::Snapshots) {
            tables.extend(Suite::ALL.map(Table::SnapshotQna));
            tables.extend(Suite::ALL.map(Table::SnapshotCommits));
        }
        if self == Self::Assertions && settings.context {
            tables.push(Table::Definitions);
        }
        if self == Self::Docstrings && builds(Part::Docstrings) {
            tables.push(Table::Docstrings);
            tables.extend(settings.keep_rejected.then_some(Table::RejectedDocstrings));
        }
        tables
    }

    /// Names everything that can change its files.
    pub(crate) fn inputs(self, plan: &Plan, splits: &Splits) -> Inputs {
        let settings = &plan.setup.settings;
        let results: Vec<_> = (plan.sources.iter())
            .flat_map(|planned| planned.tasks.iter().map(move |task| (planned, task)))
            .filter(|(_, task)| self.reads().iter().any(|&kind| task.is(kind)))
            .map(|(planned, task)| (planned.source.name(), task.inputs.key()))
            .collect();
        let inputs = Inputs::new(self.name(), RULES_VERSION, libraries::WRITING)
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
                .with("embeddings", plan.setup.model.is_some()),
            Self::Docstrings => inputs
                .with("docstrings", &settings.docstrings)
                .with("repositories", plan.repositories().next().is_some()),
        }
    }

    /// Returns what was written for these inputs if the dataset's folder still holds it, and
    /// otherwise the reason for writing it again.
    pub(crate) fn find_written(
        self,
        environment: &Environment<'_>,
        inputs: &Inputs,
    ) -> Result<Written, String> {
        let Environment { config, cache, .. } = environment;
        let found = cache.get::<Written>(inputs);
        let written = found.ok_or_else(|| cache.why_missing(self.name(), inputs))?.summary;
        match written.files.iter().find(|file| !repoquarry_publish::holds(&config.out, file)) {
            Some(file) => Err(format!("{} is missing or differs", file.path)),
            None => Ok(written),
        }
    }
}
