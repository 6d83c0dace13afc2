//! The result of scoring, in the shape of its JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The version of the JSON form of a [`Report`]. New keys do not change it.
pub const FORMAT_VERSION: u32 = 1;

/// The scores of some runs, beside the baselines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// [`FORMAT_VERSION`] when it was written.
    pub format_version: u32,
    /// The seed of any sample of rows that is shown with it.
    pub seed: u64,
    /// Whether missing rows were left out. Otherwise they count as wrong.
    pub partial: bool,
    /// The runs, in the order given.
    pub runs: Vec<RunReport>,
    /// The baselines, on the rows that were scored for any run.
    pub baselines: Vec<RunReport>,
}

/// The scores of one run or baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunReport {
    /// Its name.
    pub name: String,
    /// The suites in which it has a prediction.
    pub suites: BTreeMap<String, SuiteReport>,
}

/// The scores of one run on one suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SuiteReport {
    /// The rows that were scored.
    pub rows: u64,
    /// The suite's rows without a prediction. They are among `rows` unless the report is partial.
    pub missing: u64,
    /// The metrics over all of `rows`. With several samples, a row counts for their mean.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// Exact match on the hard rows, if there are any.
    pub hard: Option<HardRows>,
    /// Exact match by the target's role. Rows without one are under `unknown`.
    pub by_role: BTreeMap<String, Group>,
    /// Exact match by repository.
    pub by_repo: BTreeMap<String, Group>,
    /// Exact match by the year of the commit. Rows without one are under `unknown`.
    pub by_year: BTreeMap<String, Group>,
    /// Exact match by language.
    #[serde(default)]
    pub by_language: BTreeMap<String, Group>,
    /// Exact match on the `trivial` rows and on the `other` ones.
    #[serde(default)]
    pub by_trivial: BTreeMap<String, Group>,
    /// For an in-repo suite, exact match by how many kept commits a row comes after the last training
    /// commit, under keys such as `1`, `2-3` and `4-7`.
    #[serde(default)]
    pub by_commits_since_cut: BTreeMap<String, Group>,
    /// How many wrong predictions are of each [kind](crate::Miss).
    #[serde(default)]
    pub wrong: BTreeMap<String, u64>,
    /// If every row has several samples, the unbiased pass@k by k.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pass_at: BTreeMap<String, Estimate>,
    /// If the tests were run, more about the rows that `passes` is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runnable: Option<Runnable>,
    /// If the tests were run, how many rows of each repository were not, by reason.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub not_run: BTreeMap<String, BTreeMap<String, u64>>,
    /// How it differs from the first earlier run with which it shares rows of this suite.
    pub difference: Option<Difference>,
    /// How it differs from the other earlier runs among the first four.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_differences: Vec<Difference>,
}

/// The metrics over one set of rows. Some are for assertions alone, and some for docstrings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// What the intervals are over.
    pub resampled: Resampled,
    /// See [`exact_match`](crate::exact_match).
    pub exact_match: Estimate,
    /// See [`paper_exact_match`](crate::paper_exact_match).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paper_exact_match: Option<Estimate>,
    /// See [`edit_similarity`](crate::edit_similarity).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit_similarity: Option<Estimate>,
    /// See [`bleu`](crate::bleu), or [`DocstringScores`](crate::DocstringScores) as for the next three.
    pub bleu: Estimate,
    /// ROUGE-L.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rouge_l: Option<Estimate>,
    /// The share that has Google's sections.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub google_style: Option<Estimate>,
    /// The share that names exactly the function's arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments_match: Option<Estimate>,
    /// If the tests were run, the share of the runnable rows whose test passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passes: Option<Estimate>,
}

/// The rows whose tests can be run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Runnable {
    /// How many were scored.
    pub rows: u64,
    /// What the intervals of `passes` are over.
    pub resampled: Resampled,
    /// Their exact match.
    pub exact_match: Estimate,
    /// The share of them that passes without being an exact match.
    pub only_passes: f64,
    /// `passes` on the hard rows among them, if there are any.
    pub hard_passes: Option<Estimate>,
    /// If every row has several samples, the unbiased pass@k of `passes`, by k.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pass_at: BTreeMap<String, Estimate>,
}

impl Report {
    /// Adds `passes`, from a report on the same entrants whose rows are [`Samples::of_test`](crate::Samples::of_test).
    pub fn add_passes(&mut self, tests: Self) {
        let entrants = self.runs.iter_mut().chain(&mut self.baselines);
        for (entrant, mut tested) in entrants.zip(tests.runs.into_iter().chain(tests.baselines)) {
            for (suite, tested) in entrant
                .suites
                .iter_mut()
                .filter_map(|(name, it)| Some((it, tested.suites.remove(name)?)))
            {
                let Metrics {
                    resampled,
                    exact_match: passes,
                    bleu: exact_match,
                    edit_similarity: only_passes,
                    ..
                } = tested.metrics;
                suite.metrics.passes = Some(passes);
                for difference in suite.difference.iter_mut().chain(&mut suite.other_differences) {
                    let same = tested
                        .difference
                        .iter()
                        .chain(&tested.other_differences)
                        .find(|it| it.from == difference.from);
                    difference.metrics.passes = same.map(|it| it.metrics.exact_match);
                }
                suite.runnable = Some(Runnable {
                    rows: tested.rows,
                    resampled,
                    exact_match,
                    only_passes: only_passes.map_or(0.0, |it| it.mean),
                    hard_passes: tested.hard.map(|it| it.exact_match),
                    pass_at: tested.pass_at,
                });
            }
        }
    }
}

/// One metric over one set of rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean over rows.
    pub mean: f64,
    /// The mean of the repositories' means.
    pub repo_mean: f64,
    /// The lower end of the 95% interval of `mean`.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// The lower end of the 95% interval of `repo_mean`. The scores of release 0.1.1 lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo_low: Option<f64>,
    /// Its upper end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo_high: Option<f64>,
}

/// What an interval takes for a random sample, and how many of them there were.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "unit", content = "count", rename_all = "snake_case")]
pub enum Resampled {
    /// Two or more repositories.
    Repositories(usize),
    /// The commits of the only repository, for which alone the interval holds. With one commit it
    /// is the whole scale.
    Commits(usize),
}

/// Exact match on the hard rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HardRows {
    /// How many were scored.
    pub rows: u64,
    /// What the intervals are over.
    pub resampled: Resampled,
    /// Their exact match.
    pub exact_match: Estimate,
}

/// Exact match on the rows that share a label.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// How many were scored.
    pub rows: u64,
    /// Their mean.
    pub exact_match: f64,
    /// For docstrings, their mean BLEU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bleu: Option<f64>,
}

/// A run's scores minus an earlier run's, row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The earlier run's name.
    pub from: String,
    /// The rows that were scored for both.
    pub rows: u64,
    /// The difference in each metric.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The difference on the hard rows among them, if there are any.
    pub hard: Option<HardRows>,
}
