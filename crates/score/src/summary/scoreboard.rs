//! Gathers the scores of rows, one row at a time, in memory that grows only with the commits.

use std::collections::BTreeMap;

use super::intervals::{Scale, estimate};
use super::report::{
    Difference, FORMAT_VERSION, Group, HardRows, Metrics, Report, RunReport, SuiteReport,
};
use super::sums::Sums;
use crate::Scores;

/// The group of the rows whose label is not known.
const UNKNOWN: &str = "unknown";

/// A run is compared with at most this many of the first runs, since each pair takes memory.
const REFERENCES: usize = 4;

/// What a row is counted under.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Labels<'a> {
    /// Its suite, such as `cr_test`.
    pub suite: &'a str,
    /// Its repository.
    pub repo_id: &'a str,
    /// Its commit.
    pub commit_sha: &'a str,
    /// Its target's role, where known.
    pub role: Option<&'a str>,
    /// The year of its commit, where known.
    pub year: Option<u16>,
    /// Whether it is known to be a hard row.
    pub hard: bool,
}

impl<'a> Labels<'a> {
    /// The labels of a row about which nothing more is known.
    pub fn new(suite: &'a str, repo_id: &'a str, commit_sha: &'a str) -> Self {
        Self { suite, repo_id, commit_sha, role: None, year: None, hard: false }
    }
}

/// Adds up rows for a [`Report`], which does not depend on their order.
#[derive(Clone, Debug)]
pub struct Scoreboard {
    /// The runs, then the baselines. Every list of entrants below is in this order.
    names: Vec<String>,
    runs: usize,
    partial: bool,
    suites: BTreeMap<String, Suite>,
}

#[derive(Clone, Debug, Default)]
struct Suite {
    rows: u64,
    /// How many predictions each entrant has.
    given: Vec<u64>,
    /// The entrants of each commit of each repository.
    repositories: BTreeMap<String, BTreeMap<String, Vec<Entrant>>>,
    roles: BTreeMap<String, Vec<Sums>>,
    years: BTreeMap<Option<u16>, Vec<Sums>>,
}

/// One run or baseline on one commit.
#[derive(Clone, Debug, Default)]
struct Entrant {
    own: WithHard,
    /// From each earlier run.
    differences: Vec<WithHard>,
}

#[derive(Clone, Copy, Debug, Default)]
struct WithHard {
    all: Sums,
    hard: Sums,
}

impl WithHard {
    fn add(&mut self, row: Sums, is_hard: bool) {
        self.all += row;
        if is_hard {
            self.hard += row;
        }
    }
}

impl Scoreboard {
    /// A board for the runs and baselines of these names. When it is `partial`, a row without a
    /// prediction is left out, and otherwise it counts as wrong.
    pub fn new(runs: &[&str], baselines: &[&str], partial: bool) -> Self {
        let names = runs.iter().chain(baselines).map(|name| (*name).to_owned()).collect();
        Self { names, runs: runs.len(), partial, suites: BTreeMap::new() }
    }

    /// Adds a row, with the scores of each run and each baseline in the order of their names. Add
    /// every row of a suite, also those for which no run has a prediction.
    pub fn add(&mut self, labels: &Labels<'_>, runs: &[Option<Scores>], baselines: &[Scores]) {
        let suite = entry(&mut self.suites, labels.suite);
        suite.rows += 1;
        let is_predicted = runs.iter().any(Option::is_some);
        if self.partial && !is_predicted {
            return;
        }
        let count = self.names.len();
        let given = sized(&mut suite.given, count);
        let commits = entry(&mut suite.repositories, labels.repo_id);
        let commit = sized(entry(commits, labels.commit_sha), count);
        let role = sized(entry(&mut suite.roles, labels.role.unwrap_or(UNKNOWN)), count);
        let year = sized(suite.years.entry(labels.year).or_default(), count);

        for entrant in 0..count {
            let scores = match entrant.checked_sub(self.runs) {
                None => runs.get(entrant).copied().flatten(),
                Some(baseline) => baselines.get(baseline).copied(),
            };
            given[entrant] += u64::from(scores.is_some());
            if self.partial && scores.is_none() {
                continue;
            }
            let scores = scores.unwrap_or_default();
            let row = Sums::of(scores, Scores::default());
            commit[entrant].own.add(row, labels.hard);
            role[entrant] += row;
            year[entrant] += row;
            let earlier = if entrant < self.runs { entrant.min(REFERENCES) } else { 0 };
            for (sums, other) in
                sized(&mut commit[entrant].differences, earlier).iter_mut().zip(runs)
            {
                if other.is_some() || !self.partial {
                    sums.add(Sums::of(scores, other.unwrap_or_default()), labels.hard);
                }
            }
        }
    }

    /// The means with their intervals, which involve no chance. `seed` is recorded as that of any
    /// sample of rows that is shown with the report.
    pub fn report(&self, seed: u64) -> Report {
        let run_report = |(entrant, name): (usize, &String)| {
            let suites = self.suites.iter().filter_map(|(name, suite)| {
                Some((name.clone(), self.suite_report(suite, entrant)?))
            });
            RunReport { name: name.clone(), suites: suites.collect() }
        };
        let mut runs: Vec<_> = self.names.iter().enumerate().map(run_report).collect();
        let baselines = runs.split_off(self.runs);
        Report { format_version: FORMAT_VERSION, seed, partial: self.partial, runs, baselines }
    }

    fn suite_report(&self, suite: &Suite, entrant: usize) -> Option<SuiteReport> {
        let given = *suite.given.get(entrant).filter(|given| **given > 0)?;
        if suite.given[..self.runs].iter().all(|given| *given == 0) {
            return None;
        }
        let (rows, metrics, hard) = suite.estimate(|commit| commit[entrant].own, Scale::Share)?;
        let mut differences =
            (0..self.runs).filter(|&other| suite.given[other] > 0).filter_map(|other| {
                let pick = |commit: &[Entrant]| {
                    commit[entrant].differences.get(other).copied().unwrap_or_default()
                };
                let (rows, metrics, hard) = suite.estimate(pick, Scale::Difference)?;
                Some(Difference { from: self.names[other].clone(), rows, metrics, hard })
            });
        let by_role = suite.roles.iter().map(|(role, sums)| (role.clone(), sums[entrant]));
        let by_repo = suite.repositories.iter().map(|(repo_id, commits)| {
            (repo_id.clone(), commits.values().map(|commit| commit[entrant].own.all).sum())
        });
        let by_year = suite.years.iter().map(|(year, sums)| {
            (year.map_or(UNKNOWN.to_owned(), |year| year.to_string()), sums[entrant])
        });
        Some(SuiteReport {
            rows,
            missing: suite.rows - given,
            metrics,
            hard,
            by_role: groups(by_role),
            by_repo: groups(by_repo),
            by_year: groups(by_year),
            difference: differences.next(),
            other_differences: differences.collect(),
        })
    }
}

impl Suite {
    /// The rows, metrics and hard rows of what `pick` takes from each commit.
    fn estimate(
        &self,
        pick: impl Fn(&[Entrant]) -> WithHard,
        scale: Scale,
    ) -> Option<(u64, Metrics, Option<HardRows>)> {
        let picked = || {
            self.repositories.values().map(|commits| commits.values().map(|commit| pick(commit)))
        };
        let (rows, metrics) =
            estimate(picked().map(|commits| commits.map(|sums| sums.all)), scale)?;
        let hard = estimate(picked().map(|commits| commits.map(|sums| sums.hard)), scale);
        let hard = hard.map(|(rows, Metrics { resampled, exact_match, .. })| HardRows {
            rows,
            resampled,
            exact_match,
        });
        Some((rows, metrics, hard))
    }
}

fn groups(sums: impl Iterator<Item = (String, Sums)>) -> BTreeMap<String, Group> {
    let group = |sums: Sums| Group { rows: sums.rows, exact_match: sums.mean(0) };
    sums.filter(|(_, sums)| sums.rows > 0).map(|(label, sums)| (label, group(sums))).collect()
}

/// Like `BTreeMap::entry`, but copies the key only when it is new.
fn entry<'a, Value: Default>(map: &'a mut BTreeMap<String, Value>, key: &str) -> &'a mut Value {
    if !map.contains_key(key) {
        return map.entry(key.to_owned()).or_default();
    }
    map.get_mut(key).expect("the key is in the map")
}

fn sized<Item: Clone + Default>(items: &mut Vec<Item>, count: usize) -> &mut [Item] {
    if items.is_empty() {
        *items = vec![Item::default(); count];
    }
    items
}
