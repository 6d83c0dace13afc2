//! Gathers the scores of rows, one row at a time, in memory that grows only with the commits.

use std::collections::BTreeMap;
use std::iter::{repeat, repeat_n};

use super::intervals::{Scale, estimate};
use super::report::{
    Difference, Estimate, FORMAT_VERSION, Group, HardRows, Metrics, Report, RunReport, SuiteReport,
};
use super::samples::{METRICS, Samples, Task, pass_at};
use super::sums::Sums;
use crate::Miss;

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
    /// Whether its target is too short to learn from, where known.
    pub trivial: Option<bool>,
    /// For a row of an in-repo suite, how many kept commits it comes after the last training commit.
    pub commits_since_cut: Option<u32>,
    /// The name of its language, in any case.
    pub language: &'static str,
}

impl<'a> Labels<'a> {
    /// The labels of a row about which nothing more is known.
    pub fn new(suite: &'a str, repo_id: &'a str, commit_sha: &'a str) -> Self {
        Self {
            suite,
            repo_id,
            commit_sha,
            role: None,
            year: None,
            hard: false,
            trivial: None,
            commits_since_cut: None,
            language: "python",
        }
    }
}

/// Adds up rows for a [`Report`], which does not depend on their order.
#[derive(Clone, Debug)]
pub struct Scoreboard {
    /// The runs, then the baselines. Every list of entrants below is in this order.
    names: Vec<String>,
    runs: usize,
    partial: bool,
    task: Task,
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
    trivial: BTreeMap<bool, Vec<Sums>>,
    languages: BTreeMap<&'static str, Vec<Sums>>,
    /// By the logarithm of the commits since the training cut.
    distances: BTreeMap<u32, Vec<Sums>>,
    misses: Vec<[u64; Miss::NAMES.len()]>,
}

/// One run or baseline on one commit.
#[derive(Clone, Debug, Default)]
struct Entrant {
    own: WithHard,
    /// From each earlier run.
    differences: Vec<WithHard>,
    /// How many rows with several samples have each number of samples and of matches.
    draws: BTreeMap<(u32, u32), u64>,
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
        Self { names, runs: runs.len(), partial, task: Task::default(), suites: BTreeMap::new() }
    }

    /// The same board for another task than assertions.
    #[must_use]
    pub fn for_task(self, task: Task) -> Self {
        Self { task, ..self }
    }

    /// Adds a row, with the scores of each run and each baseline in the order of their names. Add
    /// every row of a suite, also those for which no run has a prediction.
    pub fn add<T: Copy + Into<Samples>>(
        &mut self,
        labels: &Labels<'_>,
        runs: &[Option<T>],
        baselines: &[T],
    ) {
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
        let trivial = labels.trivial.map(|it| sized(suite.trivial.entry(it).or_default(), count));
        let distance = labels.commits_since_cut.map(|it| it.max(1).ilog2());
        let distance = distance.map(|it| sized(suite.distances.entry(it).or_default(), count));
        let language = sized(suite.languages.entry(labels.language).or_default(), count);
        let mut groups = [Some(role), Some(year), Some(language), trivial, distance];
        let (misses, samples) = (sized(&mut suite.misses, count), |it: Option<T>| {
            it.map_or_else(Samples::default, T::into)
        });

        for entrant in 0..count {
            let scores = match entrant.checked_sub(self.runs) {
                None => runs.get(entrant).copied().flatten(),
                Some(baseline) => baselines.get(baseline).copied(),
            };
            given[entrant] += u64::from(scores.is_some());
            if self.partial && scores.is_none() {
                continue;
            }
            let own = samples(scores);
            let row = Sums::of(own.means(), Default::default());
            commit[entrant].own.add(row, labels.hard);
            groups.iter_mut().flatten().for_each(|group| group[entrant] += row);
            misses[entrant]
                .iter_mut()
                .zip(own.misses())
                .for_each(|(all, more)| *all += u64::from(more));
            if own.count() > 1 {
                *commit[entrant].draws.entry((own.count(), own.matches())).or_default() += 1;
            }
            let earlier = if entrant < self.runs { entrant.min(REFERENCES) } else { 0 };
            for (sums, other) in
                sized(&mut commit[entrant].differences, earlier).iter_mut().zip(runs)
            {
                if other.is_some() || !self.partial {
                    sums.add(Sums::of(own.means(), samples(*other).means()), labels.hard);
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
        let (rows, metrics, hard) =
            suite.estimate(|commit| commit[entrant].own, Scale::Share, self.task)?;
        let mut differences =
            (0..self.runs).filter(|&other| suite.given[other] > 0).filter_map(|other| {
                let pick = |commit: &[Entrant]| {
                    commit[entrant].differences.get(other).copied().unwrap_or_default()
                };
                let (rows, metrics, hard) = suite.estimate(pick, Scale::Difference, self.task)?;
                Some(Difference { from: self.names[other].clone(), rows, metrics, hard })
            });
        let by_role = suite.roles.iter().map(|(role, sums)| (role.clone(), sums[entrant]));
        let by_repo = suite.repositories.iter().map(|(repo_id, commits)| {
            (repo_id.clone(), commits.values().map(|commit| commit[entrant].own.all).sum())
        });
        let by_year = suite.years.iter().map(|(year, sums)| {
            (year.map_or(UNKNOWN.to_owned(), |year| year.to_string()), sums[entrant])
        });
        let by_trivial = suite.trivial.iter().map(|(&is_trivial, sums)| {
            (if is_trivial { "trivial" } else { "other" }.to_owned(), sums[entrant])
        });
        let by_distance = suite.distances.iter().map(|(power, sums)| match 1_u64 << power {
            1 => ("1".to_owned(), sums[entrant]),
            least => (format!("{least}-{}", 2 * least - 1), sums[entrant]),
        });
        let wrong = Miss::NAMES.iter().zip(suite.misses[entrant]).filter(|it| it.1 > 0);
        Some(SuiteReport {
            by_language: groups(
                self.task,
                suite.languages.iter().map(|(name, sums)| (name.to_lowercase(), sums[entrant])),
            ),
            by_trivial: groups(self.task, by_trivial),
            by_commits_since_cut: groups(self.task, by_distance),
            wrong: wrong.map(|(name, count)| ((*name).to_owned(), count)).collect(),
            pass_at: suite
                .pass_at(entrant)
                .filter(|_| self.task == Task::Assertions)
                .unwrap_or_default(),
            rows,
            missing: suite.rows - given,
            runnable: None,
            not_run: BTreeMap::new(),
            metrics,
            hard,
            by_role: groups(self.task, by_role),
            by_repo: groups(self.task, by_repo),
            by_year: groups(self.task, by_year),
            difference: differences.next(),
            other_differences: differences.collect(),
        })
    }
}

impl Suite {
    /// It is `None` unless each of the entrant's rows has several samples. A missing row passes under no k.
    fn pass_at(&self, entrant: usize) -> Option<BTreeMap<String, Estimate>> {
        let commits =
            || self.repositories.values().map(|it| it.values().map(|commit| &commit[entrant]));
        let draws = || commits().flatten().flat_map(|it| &it.draws);
        let fewest = draws().map(|((count, _), _)| *count).min()?;
        if draws().map(|it| it.1).sum::<u64>() < self.given[entrant] {
            return None;
        }
        let at = |k: u32| {
            let sums = |commit: &Entrant| {
                let rows = commit.draws.iter().flat_map(|(&(count, matches), &rows)| {
                    repeat_n(pass_at(k, count, matches), rows as usize)
                });
                let all = rows.chain(repeat(0.0)).take(commit.own.all.rows as usize);
                all.map(|chance| Sums::of([chance; METRICS], Default::default())).sum()
            };
            let (_, metrics) =
                estimate(commits().map(|it| it.map(sums)), Scale::Share, Task::Assertions)?;
            Some((k.to_string(), metrics.exact_match))
        };
        [1, 2, 5, 10, fewest].into_iter().filter(|&k| k <= fewest).map(at).collect()
    }
    /// The rows, metrics and hard rows of what `pick` takes from each commit.
    fn estimate(
        &self,
        pick: impl Fn(&[Entrant]) -> WithHard,
        scale: Scale,
        task: Task,
    ) -> Option<(u64, Metrics, Option<HardRows>)> {
        let picked = || {
            self.repositories.values().map(|commits| commits.values().map(|commit| pick(commit)))
        };
        let (rows, metrics) =
            estimate(picked().map(|commits| commits.map(|sums| sums.all)), scale, task)?;
        let hard = estimate(picked().map(|commits| commits.map(|sums| sums.hard)), scale, task);
        let hard = hard.map(|(rows, Metrics { resampled, exact_match, .. })| HardRows {
            rows,
            resampled,
            exact_match,
        });
        Some((rows, metrics, hard))
    }
}

fn groups(task: Task, sums: impl Iterator<Item = (String, Sums)>) -> BTreeMap<String, Group> {
    let bleu = |sums: Sums| (task == Task::Docstrings).then(|| sums.mean(3));
    let group = |sums: Sums| Group { rows: sums.rows, exact_match: sums.mean(0), bleu: bleu(sums) };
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
