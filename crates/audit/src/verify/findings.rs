//! The checks, and the faults that each has found.

use std::fmt;

use repoquarry_text::{counted, escape_line_keeping_tabs, number, number_and_share, start_of};
use serde::Serialize;

use super::near_repeats::{NearRepeats, write_near_repeats};
use crate::Leakage;
use crate::leakage::write_leakage;

const MOST_EXAMPLES: usize = 5;
const EXAMPLE_BYTES: usize = 500;

/// The outcome of `verify`. It prints as one line for each check and example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    sound: bool,
    /// Whether there was a manifest to compare the tables with.
    pub has_manifest: bool,
    /// The tables that were found, from the dataset's folder.
    pub tables: Vec<String>,
    /// Every check, run or not.
    pub checks: Vec<Check>,
    /// Leakage is never a fault. This is empty unless the training suite and an evaluation suite
    /// could be read.
    pub leakage: Vec<Leakage>,
    /// A wider measure of leakage, for the same suites.
    pub near_repeats: Vec<NearRepeats>,
    /// How many docstring pairs there are.
    pub docstrings: u64,
    /// How many of those come from repositories that are held out of training. A model that is
    /// trained on them has seen code of the cross-repo suites.
    pub held_out_docstrings: u64,
}

/// One invariant, and where it is broken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Its name in the crate's README.
    pub name: &'static str,
    /// What holds when it has no fault.
    pub invariant: &'static str,
    /// False when the dataset has nothing that it applies to.
    pub ran: bool,
    /// How many times it is broken.
    pub faults: u64,
    /// The first few of those, each on one line that is safe to print.
    pub examples: Vec<String>,
}

/// An index into [`RULES`].
#[derive(Clone, Copy)]
pub(super) enum Rule {
    Files,
    Schema,
    Labels,
    RepositorySplits,
    CommitIndexes,
    Chronology,
    Join,
    Order,
    Duplicates,
    Counts,
    Caps,
    Anchors,
    SnapshotSuites,
    SnapshotCaps,
    Embeddings,
    Context,
}

const RULES: [(&str, &str); 16] = [
    ("files", "tables are readable, and are those of the manifest"),
    ("schema", "columns are present, of the right kind and not null"),
    ("labels", "labels are valid, and agree with their row and file"),
    ("repository_splits", "no repository is in two splits"),
    ("commit_indexes", "commit indexes have no gap or repeat"),
    ("chronology", "train commits come first, then val, then test"),
    ("join", "rows agree with their commits"),
    ("order", "rows are sorted"),
    ("duplicates", "no row is there twice"),
    ("counts", "the manifest's counts are true"),
    ("caps", "training rows keep to the caps"),
    ("anchors", "snapshots are taken at the last train commit"),
    ("snapshot_suites", "snapshots hold exactly the evaluation suites"),
    ("snapshot_caps", "snapshot training rows keep to their caps"),
    ("embeddings", "vectors are finite and of one width; states are unit or zero"),
    ("context", "each row names up to 32 definitions of its own repository"),
];

/// The checks while they run.
pub(super) struct Findings([Check; RULES.len()]);

impl Findings {
    pub(super) fn new() -> Self {
        let check =
            |(name, invariant)| Check { name, invariant, ran: false, faults: 0, examples: vec![] };
        Self(RULES.map(check))
    }

    /// Records that the rule was checked, and counts a fault if it does not hold. Returns `holds`.
    pub(super) fn require(
        &mut self,
        rule: Rule,
        holds: bool,
        describe: impl FnOnce() -> String,
    ) -> bool {
        let check = &mut self.0[rule as usize];
        check.ran = true;
        if !holds {
            check.faults += 1;
            if check.examples.len() < MOST_EXAMPLES {
                check
                    .examples
                    .push(escape_line_keeping_tabs(&start_of(&describe(), EXAMPLE_BYTES)));
            }
        }
        holds
    }

    pub(super) fn fault(&mut self, rule: Rule, what: impl fmt::Display) {
        self.require(rule, false, || what.to_string());
    }

    /// Marks a check as skipped, when it turns out not to apply to the dataset.
    pub(super) fn mark_skipped(&mut self, rule: Rule) {
        let check = &mut self.0[rule as usize];
        (check.ran, check.faults, check.examples) = (false, 0, Vec::new());
    }

    pub(super) fn finish(
        self,
        has_manifest: bool,
        tables: Vec<String>,
        leakage: Vec<Leakage>,
    ) -> Verification {
        let sound = self.0.iter().all(|check| check.faults == 0);
        Verification {
            sound,
            has_manifest,
            tables,
            checks: self.0.into(),
            leakage,
            near_repeats: Vec::new(),
            docstrings: 0,
            held_out_docstrings: 0,
        }
    }
}

impl Verification {
    /// Whether no check found a fault. It is `sound` in the serialised form.
    pub fn is_sound(&self) -> bool {
        self.sound
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Check { name, invariant, ran, faults, examples } in &self.checks {
            match (ran, faults) {
                (false, _) => writeln!(out, "skip  {name:<17}  does not apply to this dataset")?,
                (true, 0) => writeln!(out, "ok    {name:<17}  {invariant}")?,
                _ => writeln!(out, "FAIL  {name:<17}  {}", counted(*faults, "fault"))?,
            }
            for example in examples {
                writeln!(out, "        {example}")?;
            }
            if let more @ 1.. = faults.saturating_sub(examples.len() as u64) {
                writeln!(out, "        and {} more", number(more))?;
            }
        }
        write_leakage(out, &self.leakage)?;
        write_near_repeats(out, &self.near_repeats)?;
        if self.held_out_docstrings > 0 {
            let share = number_and_share(self.held_out_docstrings, self.docstrings);
            writeln!(out, "\nDocstring pairs from held-out repositories: {share}")?;
        }
        let verdict = if self.sound { "Sound" } else { "Not sound" };
        let faults = counted(self.checks.iter().map(|check| check.faults).sum(), "fault");
        let tables = counted(self.tables.len() as u64, "table");
        let manifest = if self.has_manifest { "with a manifest" } else { "without a manifest" };
        writeln!(out, "\n{verdict}: {faults} in {tables}, {manifest}.")
    }
}
