//! Has a judge run the tests, and adds up what passes.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use repoquarry_judge::{Judge, NotRun, Question, UsedEnvironment};
use repoquarry_progress::Watcher;
use repoquarry_score::{Reading, Report, Samples, Scoreboard};

use crate::error::{Error, Result};
use crate::marking::Marks;
use crate::rows::Rows;

/// One sample: its answer if it has a whole one, and whether it is an exact match.
pub(crate) type Attempt = (Option<String>, bool);

pub(crate) fn attempt(reading: &Reading<'_>, is_exact: bool, target: &str) -> Attempt {
    (reading.answer().or_else(|| is_exact.then(|| target.to_owned())), is_exact)
}

/// What the tests say, by the places of the rows.
pub(crate) struct Tested {
    /// For each run and then each baseline, the scores of its samples, or why the row is not judged.
    pub rows: HashMap<usize, Result<Vec<Option<Samples>>, NotRun>>,
    pub environments: Vec<UsedEnvironment>,
}

impl Tested {
    pub(crate) fn ask(
        judge: &dyn Judge,
        rows: &Rows,
        marks: &[Marks],
        places: &[usize],
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let (mut found, mut asked, mut questions) = (HashMap::default(), Vec::new(), Vec::new());
        for &place in places {
            let row = &rows.all[place];
            let cause = "--execute needs each assertion's file, which an export of docstrings or of an \
                         earlier release lacks; export the assertions again";
            let site = match row.site.as_deref().ok_or_else(|| Error::Usage(cause.to_owned()))? {
                Ok(site) => site.clone(),
                Err(reason) => {
                    found.insert(place, Err(*reason));
                    continue;
                }
            };
            let of_runs =
                marks.iter().map(|run| run.attempts.get(&place).cloned().unwrap_or_default());
            let attempts =
                Vec::from_iter(of_runs.chain(rows.baseline_attempts(row).map(|it| vec![it])));
            let answers =
                BTreeSet::from_iter(attempts.iter().flatten().filter_map(|it| it.0.clone()));
            let (repo_id, commit_sha) = (row.commit.repo_id.clone(), row.commit.sha.clone());
            questions.push(Question {
                repo_id,
                commit_sha,
                site,
                answers: answers.into_iter().collect(),
            });
            asked.push((place, attempts));
        }
        let judgement = judge
            .judge(&questions, &rows.suites.urls(), watcher)
            .map_err(repoquarry_export::Error::Judge)?;
        for (((place, attempts), question), verdict) in
            asked.into_iter().zip(&questions).zip(judgement.verdicts)
        {
            let scores = verdict.map(|passes| {
                let passes = |answer: &String| {
                    question
                        .answers
                        .binary_search(answer)
                        .is_ok_and(|at| passes.get(at) == Some(&true))
                };
                let sum = |attempts: &Vec<Attempt>| {
                    let each = attempts.iter().map(|(answer, is_exact)| {
                        Samples::of_test(answer.as_ref().is_some_and(passes), *is_exact)
                    });
                    each.reduce(|mut all, one| {
                        all += one;
                        all
                    })
                };
                attempts.iter().map(sum).collect()
            });
            found.insert(place, scores);
        }
        Ok(Self { rows: found, environments: judgement.environments })
    }

    /// `board` is an empty one for the report's entrants.
    pub(crate) fn add_to(&self, report: &mut Report, mut board: Scoreboard, rows: &Rows) {
        let mut not_run = BTreeMap::<&str, BTreeMap<String, BTreeMap<String, u64>>>::new();
        for (&place, tested) in &self.rows {
            let labels = rows.all[place].labels();
            match tested {
                Ok(scores) => {
                    let (runs, baselines) = scores.split_at(report.runs.len());
                    board.add(&labels, runs, &Vec::from_iter(baselines.iter().flatten().copied()));
                }
                Err(reason) => {
                    let by_repo = not_run
                        .entry(labels.suite)
                        .or_default()
                        .entry(reason.name().to_owned())
                        .or_default();
                    *by_repo.entry(labels.repo_id.to_owned()).or_default() += 1;
                }
            }
        }
        report.add_passes(board.report(report.seed));
        for (name, suite) in report.runs.iter_mut().flat_map(|run| &mut run.suites) {
            suite.not_run = not_run.get(&**name).cloned().unwrap_or_default();
        }
    }
}
