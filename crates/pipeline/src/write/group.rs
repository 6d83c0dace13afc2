//! The tables are written in two groups, so that a change to one leaves the other's files alone.

use repoquarry_dataset::{Table, TableKind};
use repoquarry_recipe::{Part, Settings};
use repoquarry_splits::CrossRepoSplit;

use super::written::Written;
use crate::cache::{Inputs, digest, libraries};
use crate::environment::Environment;
use crate::plan::{Plan, SourcePlan};
use crate::split::Splits;
use crate::tasks::{Anchor, AnchorContext, Context, Docstrings, Embed, Import, Kind, Mine};

/// Raise this when the same results are to give other tables.
const RULES_VERSION: u32 = 8;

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
            .filter(|it| it.possible_tables(settings).next().is_some())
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

    /// Lists its tables under these settings, whatever the splits turn out to be.
    pub(crate) fn possible_tables(self, settings: &Settings) -> impl Iterator<Item = Table> {
        Table::all().filter(move |table| {
            let (group, is_built) = match table.kind() {
                TableKind::Qna | TableKind::Commits => {
                    (Self::Assertions, settings.builds(Part::Qna))
                }
                TableKind::Definitions => (Self::Assertions, settings.context),
                TableKind::Docstrings => (Self::Docstrings, settings.builds(Part::Docstrings)),
                TableKind::RejectedDocstrings => {
                    (Self::Docstrings, settings.builds(Part::Docstrings) && settings.keep_rejected)
                }
                kind => (Self::Assertions, kind.is_snapshot() && settings.builds(Part::Snapshots)),
            };
            group == self && is_built
        })
    }

    /// Lists its tables. Those of `ood_test` are there only if that split is asked for or in use.
    pub(crate) fn tables(self, settings: &Settings, splits: &Splits) -> Vec<Table> {
        let ood = CrossRepoSplit::Ood;
        let has_ood = settings.holdout_after.is_some() || splits.values().any(|&it| it == ood);
        self.possible_tables(settings)
            .filter(|it| has_ood || it.repository_split() != Some(ood))
            .collect()
    }

    /// Names everything that can change its files.
    pub(crate) fn inputs(self, plan: &Plan, splits: &Splits) -> Inputs {
        let tables = self.tables(&plan.setup.settings, splits);
        self.inputs_of(plan, &Vec::from_iter(&plan.sources), &tables, splits)
    }

    /// Names everything that can change the rows which some of the sources give to these tables.
    pub(super) fn inputs_of(
        self,
        plan: &Plan,
        sources: &[&SourcePlan],
        tables: &[Table],
        splits: &Splits,
    ) -> Inputs {
        let settings = &plan.setup.settings;
        let results: Vec<_> = (sources.iter())
            .flat_map(|planned| planned.tasks.iter().map(move |task| (planned, task)))
            .filter(|(_, task)| self.reads().iter().any(|&kind| task.is(kind)))
            .map(|(planned, task)| (planned.source.name(), task.inputs.key()))
            .collect();
        let inputs = Inputs::new(self.name(), RULES_VERSION, libraries::WRITING)
            .with("tables", Vec::from_iter(tables.iter().map(|table| table.path())))
            .with("sources", digest(&results))
            .with("cross-repo splits", digest(splits))
            .with("benchmarks", Vec::from_iter(plan.benchmarks.iter().map(|it| &it.described)))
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
                .with("tokenizer", plan.setup.tokenizer.as_ref().map(|tool| &tool.resource.sha256))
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
