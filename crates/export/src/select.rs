//! Decides which rows are left out of an export, and why.

use foldhash::HashMap;
use rayon::prelude::*;
use repoquarry_dataset::{Suite, SuitePart};
use repoquarry_judge::{Judge, NotRun, Question, UsedEnvironment};
use repoquarry_progress::{Activity, Watcher};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::input::{Dataset, Example};
use crate::prompt::Model;
use crate::suites::labelled_row;
use crate::{Error, Result, Settings};

/// Why a row is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Reason {
    NotHard,
    BeforeSince,
    LongCompletion,
    OverPerCommit,
    OverPerRepo,
    EmptyPrompt,
    NotRun(NotRun),
}

impl Reason {
    pub(crate) fn name(self) -> &'static str {
        if let Self::NotRun(reason) = self { reason.name() } else { self.into() }
    }
}

/// Applies the filters, which judge each row on its own.
pub(crate) fn filter(
    settings: &Settings,
    part: &SuitePart,
    example: &Example,
    completion_tokens: impl FnOnce() -> usize,
) -> Result<Option<Reason>> {
    if let Some((row, _, is_hard)) = example.assertion.filter(|_| part.suite != Suite::Train) {
        if settings.hard && !is_hard {
            return Ok(Some(Reason::NotHard));
        }
        if let Some(since) = settings.since.as_deref() {
            let undated = || {
                let cause = "the dataset's rows have no `committed_at`; build it again with this \
                             release of repoquarry";
                Error::setting("--since", cause)
            };
            if row.commit.committed_at.ok_or_else(undated)? < since {
                return Ok(Some(Reason::BeforeSince));
            }
        }
    }
    let is_long = settings.completion_tokens.is_some_and(|most| completion_tokens() > most);
    Ok(is_long.then_some(Reason::LongCompletion))
}

/// The rows that `runnable`, `per_commit` and `per_repo` leave out, among those that pass the filters.
pub(crate) struct Sample {
    /// By part, then by row of the part. A list ends after the last row that is left out.
    left_out: Vec<Vec<Option<Reason>>>,
    pub(crate) environments: Vec<UsedEnvironment>,
}

/// An evaluation row that passed the filters. The hashes depend on the seed.
struct Candidate {
    /// What to ask of a judge, if there is one.
    question: Option<Box<Result<Question, NotRun>>>,
    repository_hash: u64,
    commit_hash: u64,
    id_hash: u64,
    part: u32,
    row: u32,
}

impl Sample {
    pub(crate) fn draw(
        dataset: &Dataset,
        model: &Model,
        settings: &Settings,
        judge: Option<&dyn Judge>,
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let parts = &dataset.parts;
        let mut sample = Self { left_out: vec![Vec::new(); parts.len()], environments: Vec::new() };
        if !settings.runnable && settings.per_commit.is_none() && settings.per_repo.is_none() {
            return Ok(sample);
        }
        let total = parts
            .iter()
            .filter(|part| part.suite != Suite::Train)
            .map(|part| part.section.rows())
            .sum();
        let sampling = watcher.start_counting("Sampling rows", total);
        let mut suites = Vec::new();
        for suite in dataset.suites().filter(|&suite| suite != Suite::Train) {
            let numbers = (0..parts.len()).into_par_iter().filter(|&at| parts[at].suite == suite);
            let by_part = numbers.map(|part| candidates(dataset, part, model, settings, &sampling));
            suites.push(Vec::from_iter(by_part.collect::<Result<Vec<_>>>()?.into_iter().flatten()));
        }
        drop(sampling);
        if settings.runnable {
            let judge = judge.ok_or_else(|| {
                Error::setting("--runnable", "there is no judge; call export_with_judge")
            })?;
            sample.keep_runnable(&mut suites, judge, dataset, watcher)?;
        }
        for mut candidates in suites {
            if let Some(most) = settings.per_commit {
                sample.keep_first_of_each_commit(&mut candidates, most);
            }
            if let Some(most) = settings.per_repo {
                sample.keep_some_of_each_repository(&mut candidates, most);
            }
        }
        Ok(sample)
    }

    pub(crate) fn reason_to_leave_out(&self, part: usize, row: usize) -> Option<Reason> {
        *self.left_out[part].get(row)?
    }

    fn keep_runnable(
        &mut self,
        suites: &mut [Vec<Candidate>],
        judge: &dyn Judge,
        dataset: &Dataset,
        watcher: &dyn Watcher,
    ) -> Result<()> {
        let questions =
            Vec::from_iter(suites.iter().flatten().filter_map(|it| it.question.clone()?.ok()));
        let judgement = judge.judge(&questions, &dataset.urls(), watcher).map_err(Error::Judge)?;
        let mut verdicts = judgement.verdicts.into_iter();
        for candidates in suites {
            candidates.retain(|candidate| {
                let reason = match candidate.question.as_deref() {
                    Some(Err(reason)) => Some(*reason),
                    Some(Ok(_)) => verdicts.next().and_then(Result::err),
                    None => None,
                };
                reason.inspect(|&it| self.leave_out(candidate, Reason::NotRun(it))).is_none()
            });
        }
        self.environments = judgement.environments;
        Ok(())
    }

    fn keep_first_of_each_commit(&mut self, candidates: &mut Vec<Candidate>, most: usize) {
        let mut seen = HashMap::<u64, usize>::default();
        candidates.retain(|candidate| {
            let rows = seen.entry(candidate.commit_hash).or_default();
            *rows += 1;
            if *rows > most {
                self.leave_out(candidate, Reason::OverPerCommit);
            }
            *rows <= most
        });
    }

    /// Takes one random row from each commit in turn, then a second from each, and so on.
    fn keep_some_of_each_repository(&mut self, candidates: &mut [Candidate], most: usize) {
        candidates.sort_by_key(|it| (it.repository_hash, it.commit_hash, it.id_hash));
        for repository in candidates.chunk_by(|a, b| a.repository_hash == b.repository_hash) {
            let commits = repository.chunk_by(|a, b| a.commit_hash == b.commit_hash);
            let mut turns = Vec::from_iter(commits.flat_map(|commit| commit.iter().enumerate()));
            turns.sort_by_key(|&(turn, _)| turn);
            for (_, candidate) in turns.into_iter().skip(most) {
                self.leave_out(candidate, Reason::OverPerRepo);
            }
        }
    }

    fn leave_out(&mut self, candidate: &Candidate, reason: Reason) {
        let (reasons, row) = (&mut self.left_out[candidate.part as usize], candidate.row as usize);
        reasons.resize(reasons.len().max(row + 1), None);
        reasons[row] = Some(reason);
    }
}

fn candidates(
    dataset: &Dataset,
    part_number: usize,
    model: &Model,
    settings: &Settings,
    sampling: &Activity,
) -> Result<Vec<Candidate>> {
    let hash =
        |text: Option<&str>, seed| xxh3_64_with_seed(text.unwrap_or_default().as_bytes(), seed);
    let part = &dataset.parts[part_number];
    let mut prompter = model.prompter();
    let (mut candidates, mut row) = (Vec::new(), 0);
    dataset.for_each_example(part, |example| {
        let completion_tokens = || prompter.count(&prompter.divide(example).completion);
        if filter(settings, part, example, completion_tokens)?.is_none() {
            let repository_hash = hash(example.repo_id, settings.seed);
            let question = settings.runnable.then(|| labelled_row(example)).flatten().map(|row| {
                let site = row.site();
                site.map(|site| Question {
                    repo_id: row.repo_id,
                    commit_sha: row.commit_sha,
                    site,
                    answers: Vec::new(),
                })
                .into()
            });
            candidates.push(Candidate {
                question,
                repository_hash,
                commit_hash: hash(example.commit_sha, repository_hash),
                id_hash: hash(Some(example.id), settings.seed),
                part: part_number as u32,
                row,
            });
        }
        row += 1;
        Ok(())
    })?;
    sampling.advance(part.section.rows())?;
    Ok(candidates)
}
