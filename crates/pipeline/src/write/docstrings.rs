//! Finds duplicates across all sources, and writes the pairs that are left.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::{DocstringRow, Funnel, Table};
use repoquarry_filters::{Deduplicator, Reason, Settings};

use super::tables::Tables;
use super::{Group, Written, count};
use crate::config::REPOSITORIES_LABEL;
use crate::corpus::Corpus;
use crate::credentials;
use crate::error::Result;
use crate::event::Activity;
use crate::lock::Splits;
use crate::tasks::{Candidate, Job, Kind};

pub(super) fn write(
    corpus: &Corpus<'_>,
    splits: &Splits,
    folder: &Path,
    activity: &Activity<'_>,
) -> Result<Written> {
    let settings = &corpus.worker.context.settings;
    let mut tables = Tables::create(folder, Group::Docstrings.tables(settings), false)?;
    let mut deduplicator = Deduplicator::new(&settings.docstrings);
    let mut written = Written::default();
    // Each source's label, and its rows by the reason they were dropped for.
    let mut tallies: Vec<(&str, BTreeMap<Option<&str>, u64>)> = Vec::new();
    // Where each row came from, when a rejected row may have to name it.
    let mut places: Vec<Box<str>> = Vec::new();

    for (done, work) in corpus.works.iter().enumerate() {
        activity.progress(done as u64, corpus.works.len() as u64);
        let (source, result) = match &work.job {
            Job::Repository(_) => (REPOSITORIES_LABEL, work.result(Kind::Docstrings)),
            Job::Import(job) => (job.label.as_str(), work.result(Kind::Import)),
        };
        if tallies.last().is_none_or(|(label, _)| *label != source) {
            tallies.push((source, BTreeMap::new()));
        }
        let (Some(result), Some((_, tally))) = (result, tallies.last_mut()) else { continue };
        for (index, candidate) in result.records::<Candidate>()?.enumerate() {
            let mut candidate = candidate?;
            let mut row = labelled(&mut candidate, source, &work.job, splits);
            let admitted = deduplicator.admit(candidate.verdict, places.len() as u64);
            if settings.keep_rejected {
                places.push(place(&row, &work.job, index).into());
            }
            let mut reason = None;
            match admitted {
                Ok(pair) => {
                    (row.code, row.docstring) = (pair.code, pair.docstring);
                    row.docstring_indented = pair.docstring_indented;
                    if credentials::is_in(&row.code) || credentials::is_in(&row.docstring) {
                        count(&mut written.credentials, "docstrings", 1);
                        reason = settings.drop_credentials.then_some(credentials::REASON);
                    }
                }
                Err(rejection) => {
                    reason = Some(rejection.reason.name());
                    let matched = rejection.matched.and_then(|row| places.get(row as usize));
                    row.matched = matched.map(|place| place.to_string());
                }
            }
            *tally.entry(reason).or_default() += 1;
            if reason.is_none() {
                if let Job::Repository(job) = &work.job {
                    count(&mut written.rows, &job.id, 1);
                }
                tables.push(Table::Docstrings, row)?;
            } else if let Some(mut original) = candidate.original {
                if settings.drop_credentials {
                    repoquarry_dataset::mask_credentials(&mut original.0);
                    repoquarry_dataset::mask_credentials(&mut original.1);
                }
                row.docstring_indented = repoquarry_filters::cleandoc(&original.1);
                ((row.code, row.docstring), row.reason) = (original, reason.map(str::to_owned));
                tables.push(Table::RejectedDocstrings, row)?;
            }
        }
    }
    let funnels = tallies.iter().map(|(source, tally)| funnel(source, tally, &settings.docstrings));
    Ok(Written { files: tables.finish()?, funnels: funnels.collect(), ..written })
}

/// A row with all but its text.
fn labelled(candidate: &mut Candidate, source: &str, job: &Job, splits: &Splits) -> DocstringRow {
    let mut row = DocstringRow::default();
    (row.repo_id, row.commit_sha) = match job {
        Job::Repository(job) => (Some(job.id.clone()), job.commit.clone()),
        Job::Import(_) => (candidate.repo_id.take(), candidate.commit_sha.take()),
    };
    (row.source, row.path) = (source.to_owned(), candidate.path.take());
    (row.function_name, row.lineno) = (candidate.function_name.take(), candidate.lineno);
    row.cross_repo_split = row.repo_id.as_ref().and_then(|id| splits.get(id)).copied();
    row
}

/// `repo_id:path:line`, or `source:file:row` for an import.
fn place(row: &DocstringRow, job: &Job, index: usize) -> String {
    match (job, &row.path, row.lineno) {
        (Job::Repository(job), Some(path), Some(line)) => format!("{}:{path}:{line}", job.id),
        _ => format!("{}:{}", job.subject(), index + 1),
    }
}

/// Every step of the recipe, and those beyond it that are on or have dropped a row.
fn funnel(source: &str, tally: &BTreeMap<Option<&str>, u64>, settings: &Settings) -> Funnel {
    let is_on = |reason: Reason| match reason {
        Reason::TestFile => settings.drop_tests,
        Reason::Stub => settings.drop_stubs,
        Reason::NearDuplicate => settings.drop_near_duplicates,
        _ => true,
    };
    let rows = |reason| tally.get(&reason).copied().unwrap_or(0);
    let steps = Reason::ALL.iter().filter(|&&reason| is_on(reason)).map(|reason| reason.name());
    let steps = steps.chain(Some(credentials::REASON).filter(|&reason| rows(Some(reason)) > 0));
    let mut funnel = Funnel::default();
    (funnel.source, funnel.found, funnel.kept) =
        (source.to_owned(), tally.values().sum(), rows(None));
    funnel.dropped = steps.map(|reason| (reason.to_owned(), rows(Some(reason)))).collect();
    funnel
}
