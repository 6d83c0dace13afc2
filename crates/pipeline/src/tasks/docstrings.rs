//! Judges every documented function at a repository's commit.

use rayon::prelude::*;
use repoquarry_extract::{File, Repository};
use repoquarry_filters::{Filter, Verdict};
use repoquarry_python::{Documented, decode, documented_functions};
use serde::{Deserialize, Serialize};

use super::{Summary, Worker};
use crate::cache::Writer;
use crate::event::Activity;
use crate::fault::Stop;

const FILES_AT_ONCE: usize = 256;

/// A function or imported row after the steps that look at it alone.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub verdict: Verdict,
    /// Its code and docstring as they came, when rejected rows are to be written.
    pub original: Option<(String, String)>,
    pub repo_id: Option<String>,
    pub commit_sha: Option<String>,
    pub path: Option<String>,
    pub function_name: Option<String>,
    pub lineno: Option<i32>,
}

pub(super) fn judge(
    worker: &Worker<'_>,
    filter: &Filter,
    repository: &Repository,
    commit: &str,
    activity: &Activity<'_>,
    out: &mut Writer,
) -> Result<Summary, Stop> {
    let settings = &worker.context.settings;
    let files = repository.files(commit, |path| match path.strip_suffix('/') {
        Some(folder) => !worker.rules.is_vendored(folder),
        None => path.ends_with(".py"),
    })?;
    let judge_file = |file: &File| {
        let Some(bytes) = repository.read(file, settings.extract.limits.file_bytes)? else {
            return Ok(Err("over the size limit".to_owned()));
        };
        let is_test = worker.rules.is_test(file.path());
        let judge = |function: Documented<'_>| Candidate {
            verdict: filter.judge(function.code, &function.docstring, is_test),
            original: settings
                .keep_rejected
                .then(|| (function.code.to_owned(), function.docstring)),
            repo_id: None,
            commit_sha: None,
            path: Some(file.path().to_owned()),
            function_name: Some(function.name.to_owned()),
            lineno: function.line.try_into().ok(),
        };
        Ok(match decode(&bytes) {
            Ok(text) => Ok(documented_functions(&text).into_par_iter().map(judge).collect()),
            Err(error) => Err(format!("it {error}")),
        })
    };

    let mut summary = Summary::default();
    for (index, batch) in files.chunks(FILES_AT_ONCE).enumerate() {
        activity.progress((index * FILES_AT_ONCE) as u64, files.len() as u64);
        let judged: Vec<Result<Result<Vec<_>, _>, Stop>> =
            batch.par_iter().map(judge_file).collect();
        for (file, candidates) in batch.iter().zip(judged) {
            match candidates? {
                Ok(candidates) => candidates.iter().try_for_each(|it| out.push(it))?,
                Err(why) => {
                    summary.skipped.add(commit, file.path(), &format!("no docstrings read: {why}"));
                }
            }
        }
    }
    Ok(summary)
}
