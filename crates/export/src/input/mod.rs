//! Reads the rows of a dataset of any age, in parts that threads can read side by side.

mod assertions;
mod columns;
mod context;
mod docstrings;
mod tables;
mod training;

use std::path::Path;

use repoquarry_dataset::Manifest;
use repoquarry_labels::Labels;
use repoquarry_smartcap::Caps;

pub(crate) use self::columns::{Columns, for_each_batch};
pub(crate) use self::context::ContextTable;
use self::tables::Tables;
pub(crate) use self::tables::{Part, SUITES, TRAIN};
use self::training::Training;
use crate::progress::Meter;
use crate::{Error, OnProgress, Result, Source};

/// One row of a dataset, as a text and what should follow it.
pub(crate) struct Example<'a> {
    pub(crate) id: &'a str,
    pub(crate) repo_id: Option<&'a str>,
    pub(crate) commit_sha: Option<&'a str>,
    pub(crate) prefix: &'a str,
    pub(crate) target: &'a str,
    /// Only an assertion has these.
    pub(crate) assertion: Option<AssertionFacts<'a>>,
    /// Only a docstring has this.
    pub(crate) source: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(crate) struct AssertionFacts<'a> {
    pub(crate) assertion_type: &'a str,
    pub(crate) committed_at: Option<&'a str>,
    pub(crate) labels: Labels,
    pub(crate) verbatim: Option<bool>,
    pub(crate) hard: bool,
    pub(crate) test_file: &'a str,
    /// These are read only when the export has a use for them.
    pub(crate) context_ids: &'a [&'a str],
}

/// The tables of one [`Source`], with what is needed to label their rows.
pub(crate) struct Dataset {
    pub(crate) tables: Tables,
    pub(crate) training: Training,
    /// Whether the manifest says that the dataset was built under the `paper` rules.
    pub(crate) has_paper_rules: bool,
    /// The table of definitions, if the prompts are to hold context.
    pub(crate) context: Option<ContextTable>,
    caps: Caps,
}

impl Dataset {
    /// Finds the tables. Until [`Self::read_training`] is called, no row repeats a training row.
    pub(crate) fn open(dir: &Path, source: Source) -> Result<Self> {
        repoquarry_dataset::ensure_finished(dir)?;
        let no_tables = || Error::NoTables { dir: dir.to_owned(), part: source.name() };
        let tables = Tables::find(dir, source)?.ok_or_else(no_tables)?;
        let settings = Manifest::read(dir)?.unwrap_or_default().settings;
        Ok(Self {
            tables,
            training: Training::default(),
            has_paper_rules: settings.rules == "paper",
            context: None,
            caps: settings.cap.unwrap_or_default(),
        })
    }

    /// Reads the training rows that `verify` measures leakage against: those of `qna`, or those of
    /// the snapshots in a dataset that has no `qna`.
    pub(crate) fn read_training(&mut self, dir: &Path, on_progress: OnProgress) -> Result<()> {
        let qna = match self.tables.source {
            Source::Qna => None,
            Source::Snapshots => Tables::find(dir, Source::Qna)?,
            Source::Docstrings => return Ok(()),
        };
        self.training = Training::read(qna.as_ref().unwrap_or(&self.tables), on_progress)?;
        Ok(())
    }

    /// Visits the rows of a part in order.
    pub(crate) fn for_each_example(
        &self,
        part: &Part,
        meter: &Meter,
        mut visit: impl FnMut(&Example) -> Result<()>,
    ) -> Result<()> {
        if self.tables.source == Source::Docstrings {
            return docstrings::for_each(&self.tables, part, meter, visit);
        }
        assertions::for_each(&self.tables, part, self.context.is_some(), meter, |row, stored| {
            let labels = row.complete_labels(
                &self.caps,
                stored.target_role,
                stored.trivial,
                stored.copyable,
            );
            let repeats_training_row = part.suite != TRAIN && self.training.has(row);
            let facts = AssertionFacts {
                assertion_type: row.assertion_type,
                committed_at: stored.committed_at,
                labels,
                verbatim: stored.verbatim,
                hard: labels.is_hard(repeats_training_row),
                test_file: row.test_file,
                context_ids: &stored.context_ids,
            };
            let worked_out_id;
            let id = match stored.id {
                Some(id) => id,
                None => {
                    worked_out_id = row.id();
                    worked_out_id.as_str()
                }
            };
            visit(&Example {
                id,
                repo_id: Some(row.repo_id),
                commit_sha: Some(row.commit_sha),
                prefix: row.prefix,
                target: row.target,
                assertion: Some(facts),
                source: None,
            })
        })
    }
}
