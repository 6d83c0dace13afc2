//! Divides a table into parts that each belong to one suite, and that threads can read side by side.

use std::collections::BTreeMap;
use std::ops::Range;

use repoquarry_records::Batch;

use crate::{Result, Suite, TableKind, TableReader};

const SPLIT_COLUMNS: [&str; 2] = ["cross_repo_split", "in_repo_split"];
/// A part becomes one row group of an export, so this must not depend on the number of threads.
const MAX_PART_ROWS: u64 = 4096;

/// Some or all of the rows of a table.
#[derive(Clone, Debug)]
pub struct Section {
    /// The table.
    pub table: TableReader,
    /// The runs of consecutive rows, in order.
    runs: Vec<Range<u64>>,
}

/// The rows of one suite among a few thousand neighbouring rows.
#[derive(Clone, Debug)]
pub struct SuitePart {
    /// The suite.
    pub suite: Suite,
    /// The rows.
    pub section: Section,
}

impl Section {
    /// All the rows of a table.
    pub fn whole(table: TableReader) -> Self {
        Self { runs: Vec::from_iter(Some(0..table.rows())), table }
    }

    /// How many rows it has.
    pub fn rows(&self) -> u64 {
        self.runs.iter().map(|run| run.end - run.start).sum()
    }

    /// Each batch that it reaches into, with the places of its rows in that batch.
    pub fn batches(
        &self,
        columns: &[&str],
    ) -> impl Iterator<Item = Result<(Batch, Vec<Range<usize>>)>> + use<> {
        let span = self
            .runs
            .first()
            .zip(self.runs.last())
            .map_or(0..0, |(first, last)| first.start..last.end);
        let runs = self.runs.clone();
        self.table.batches(span, columns).map(move |batch| {
            let batch = batch?;
            let (start, end) = (batch.first_row, batch.first_row + batch.len() as u64);
            let within = runs[runs.partition_point(|run| run.end <= start)..]
                .iter()
                .take_while(|run| run.start < end);
            let place = |row: u64| (row.clamp(start, end) - start) as usize;
            let places = within.map(|run| place(run.start)..place(run.end)).collect();
            Ok((batch, places))
        })
    }
}

impl SuitePart {
    /// Divides a table of this kind. The parts of each suite are in the order of their rows. This
    /// reads only the split columns, which are small.
    pub fn all_of(table: &TableReader, kind: TableKind) -> Result<Vec<Self>> {
        let mut parts = Vec::new();
        for group in table.row_groups() {
            let mut runs = BTreeMap::<_, Vec<Range<u64>>>::new();
            for batch in table.batches(group.clone(), &SPLIT_COLUMNS) {
                let batch = batch?;
                let [cross_repo, in_repo] = batch.columns::<&str, _>(SPLIT_COLUMNS);
                for (at, row) in (0..batch.len()).zip(batch.first_row..) {
                    let names = match kind {
                        TableKind::Docstrings => (cross_repo.get(at).unwrap_or("train"), "train"),
                        _ => (cross_repo.required(at)?, in_repo.required(at)?),
                    };
                    let no_suite =
                        || batch.invalid(at, format_args!("the splits {names:?} name no suite"));
                    let suite = suite_of(names).ok_or_else(no_suite)?;
                    let runs =
                        runs.entry(((row - group.start) / MAX_PART_ROWS, suite)).or_default();
                    match runs.last_mut() {
                        Some(run) if run.end == row => run.end += 1,
                        _ => runs.push(row..row + 1),
                    }
                }
            }
            let part = |((_, suite), runs)| Self {
                suite,
                section: Section { table: table.clone(), runs },
            };
            parts.extend(runs.into_iter().map(part));
        }
        Ok(parts)
    }
}

/// The split of a commit does not matter in a repository that is held out.
fn suite_of((cross_repo, in_repo): (&str, &str)) -> Option<Suite> {
    let in_repo = if cross_repo == "train" { in_repo.parse().ok()? } else { Default::default() };
    Some(Suite::of(cross_repo.parse().ok()?, in_repo))
}
