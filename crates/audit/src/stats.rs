//! The statistics of a dataset, and how they are printed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use repoquarry_dataset::Suite;
use repoquarry_text::{number, number_and_share, write_table};
use serde::Serialize;

use crate::leakage::write_leakage;
use crate::{Leakage, Quantiles};

/// What a dataset holds, counted from its tables. It prints as a few plain tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Whether the assertions counted are those of `snapshots/`, because there is no `qna/`.
    pub from_snapshots: bool,
    /// The five usual suites in order, and then `ood_test` if the dataset has it.
    pub suites: Vec<SuiteStats>,
    /// Rows by `assertion_type`.
    pub assertion_types: BTreeMap<String, u64>,
    /// Lengths of `prefix`, or `None` if there are no rows.
    pub prefix_bytes: Option<Quantiles>,
    /// Lengths of `target`, or `None` if there are no rows.
    pub target_characters: Option<Quantiles>,
    /// One entry for each evaluation suite that has rows. It is empty without the training table.
    pub leakage: Vec<Leakage>,
    /// Docstring pairs by `source`.
    pub docstrings: BTreeMap<String, u64>,
    /// Every table.
    pub files: Vec<FileStats>,
    /// Rows by `target_role`.
    pub target_roles: BTreeMap<String, u64>,
    /// The context of the rows, or `None` if the dataset was built without it.
    pub context: Option<ContextStats>,
}

/// How many rows have context, and how large it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ContextStats {
    /// The rows with at least one definition.
    pub rows: u64,
    /// How many definitions each of those rows has, or `None` if there are no such rows.
    pub definitions: Option<Quantiles>,
    /// How much text those definitions have together.
    pub bytes: Option<Quantiles>,
}

/// The size of one suite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SuiteStats {
    /// The suite.
    pub suite: Suite,
    /// Repositories with a commit in it.
    pub repositories: u64,
    /// Its kept commits, including those that the cap left without rows.
    pub commits: u64,
    /// Its rows before the cap.
    pub assertions: u64,
    /// Its rows.
    pub rows: u64,
    /// Its rows that ask for an expected value or an exception, are neither trivial nor copyable,
    /// and, in an evaluation suite, do not repeat a training row.
    pub hard_rows: u64,
}

/// The size of one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileStats {
    /// The path from the dataset's folder, with `/` between parts.
    pub path: String,
    /// Its rows.
    pub rows: u64,
    /// Its size on disk.
    pub bytes: u64,
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.suites.iter().any(|suite| suite.commits > 0) {
            let title = if self.from_snapshots { "Snapshot suite" } else { "Suite" };
            let rows = self.suites.iter().map(|suite| {
                let counts = [suite.repositories, suite.commits, suite.assertions, suite.rows];
                let [repositories, commits, assertions, rows] = counts.map(number);
                [suite.suite.name().to_owned(), repositories, commits, assertions, rows]
            });
            write_table(out, [title, "repositories", "commits", "before the cap", "rows"], rows)?;
            write_leakage(out, &self.leakage)?;
            writeln!(out)?;
        }
        write_hard_rows(out, &self.suites)?;
        write_shares(out, "Target role", &self.target_roles)?;
        write_shares(out, "Assertion type", &self.assertion_types)?;
        let context = self.context.clone().unwrap_or_default();
        if self.context.is_some() {
            let share = number_and_share(context.rows, self.suites.iter().map(|it| it.rows).sum());
            writeln!(out, "Rows with context: {share}\n")?;
        }
        let lengths = [
            ("prefix, bytes", self.prefix_bytes),
            ("target, characters", self.target_characters),
            ("context, definitions", context.definitions),
            ("context, bytes", context.bytes),
        ];
        let rows = Vec::from_iter(lengths.into_iter().filter_map(|(name, quantiles)| {
            let Quantiles { min, median, p90, p99, max } = quantiles?;
            let [min, median, p90, p99, max] = [min, median, p90, p99, max].map(number);
            Some([name.to_owned(), min, median, p90, p99, max])
        }));
        if !rows.is_empty() {
            write_table(out, ["Length", "min", "median", "90%", "99%", "max"], rows)?;
            writeln!(out)?;
        }
        write_shares(out, "Docstring source", &self.docstrings)?;
        let files = self.files.iter().map(|f| [f.path.clone(), number(f.rows), number(f.bytes)]);
        write_table(out, ["File", "rows", "bytes"], files)
    }
}

/// Writes the hard rows of each suite that has rows, and a blank line, unless there are none.
fn write_hard_rows(out: &mut fmt::Formatter, suites: &[SuiteStats]) -> fmt::Result {
    let rows = Vec::from_iter(suites.iter().filter(|suite| suite.rows > 0).map(|suite| {
        let hard = number_and_share(suite.hard_rows, suite.rows);
        [suite.suite.name().to_owned(), number(suite.rows), hard]
    }));
    if rows.is_empty() {
        return Ok(());
    }
    write_table(out, ["Hard rows", "rows", "hard"], rows)?;
    writeln!(out)
}

/// Writes counts, largest first, and a blank line, unless there are none.
fn write_shares(
    out: &mut fmt::Formatter,
    title: &str,
    counts: &BTreeMap<String, u64>,
) -> fmt::Result {
    if counts.is_empty() {
        return Ok(());
    }
    let total = counts.values().sum::<u64>() as f64;
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let rows = counts.into_iter().map(|(name, &count)| {
        [name.clone(), number(count), format!("{:.1}%", 100.0 * count as f64 / total)]
    });
    write_table(out, [title, "rows", "share"], rows)?;
    writeln!(out)
}
