//! Judges every documented function at a repository's commit.

use rayon::prelude::*;
use repoquarry_extract::File;
use repoquarry_filters::Verdict;
use repoquarry_language::Documented;
use repoquarry_recipe::Part;
use repoquarry_screen::{conceal_credentials, find_credentials};
use serde::{Deserialize, Serialize};

use super::kind::{Kind, Need, Summary, Workbench};
use super::mine::{no_source_files, source_files};
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::Source;
use crate::stop::Stop;

const FILES_AT_ONCE: usize = 256;

/// A function or an imported row, after the filter's steps that need no other row.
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

/// Its records are a [`Candidate`] for each documented function.
#[derive(Debug)]
pub(crate) struct Docstrings;

impl Kind for Docstrings {
    fn name(&self) -> &'static str {
        "docstrings"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Source, Need::Tokenizer]
    }

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        let extract = &setup.settings.extract;
        let inputs = filter_inputs(self, setup)?
            .with("commit", source.repository()?.commit.as_ref()?)
            .with("tests_by_content", setup.settings.tests_by_content)
            .with("vendored", extract.vendored_folders())
            .with("file limit", extract.limits.file_bytes);
        Some(inputs)
    }

    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
        judge_functions(bench, out)
    }
}

/// Names what decides the filter's verdicts, on functions and on imported rows alike.
pub(super) fn filter_inputs(kind: &dyn Kind, setup: &Setup) -> Option<Inputs> {
    let (settings, extract) = (&setup.settings, &setup.settings.extract);
    // Near-duplicates are found later, across all sources, so their settings change no verdict.
    let mut filters = settings.docstrings.clone();
    (filters.drop_near_duplicates, filters.near_duplicate_threshold) = (false, 1.0);
    let test_paths = filters.drop_tests.then_some((extract.rules, &extract.test_paths));
    let inputs = Inputs::new(kind.name(), Verdict::VERSION, libraries::DOCSTRINGS)
        .with("docstrings", filters)
        .with("test paths", test_paths)
        .with("tokenizer", setup.tokenizer.as_ref().map(|tool| &tool.resource.sha256))
        .with("drop_credentials", settings.drop_credentials)
        .with("keep_rejected", settings.keep_rejected);
    settings.builds(Part::Docstrings).then_some(inputs)
}

fn judge_functions(bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
    let (settings, filter) = (&bench.setup.settings, bench.tools.filter(bench.setup)?);
    let (repository, commit) = bench.open_repository()?;
    let python = bench.rules.clone().with_languages(&[Default::default()]);
    let files = source_files(repository, commit, &python)?;
    let other_tests = settings.docstrings.drop_tests.then(|| bench.tests_by_content());
    let rules = python.with_tests(other_tests.transpose()?.unwrap_or_default());
    let judge_file = |file: &File| {
        bench.ensure_not_cancelled()?;
        let Some(bytes) = repository.read(file, settings.extract.limits.file_bytes)? else {
            return Ok(Err("over the size limit".to_owned()));
        };
        let is_test = rules.is_test(file.path());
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
        let language = rules.language_of(file.path()).unwrap_or_default();
        let text = match language.decode(&bytes) {
            Ok(text) => text,
            Err(error) => return Ok(Err(format!("it {error}"))),
        };
        let judge_all = |text: &str| -> Vec<_> {
            language.documented_functions(text).into_par_iter().map(judge).collect()
        };
        let candidates = judge_all(&text);
        // Most files have no function whose text is used, and need no search.
        let is_used = |it: &Candidate| it.original.is_some() || it.verdict.has_read_code();
        if settings.drop_credentials
            && candidates.iter().any(is_used)
            && find_credentials(&text).next().is_some()
        {
            let mut concealed = text.into_owned().into_bytes();
            conceal_credentials(&mut concealed);
            return Ok(Ok(judge_all(&String::from_utf8_lossy(&concealed))));
        }
        Ok(Ok(candidates))
    };

    let mut summary = Summary::default();
    for (index, batch) in files.chunks(FILES_AT_ONCE).enumerate() {
        bench.activity.reach((index * FILES_AT_ONCE) as u64, files.len() as u64)?;
        let judged: Vec<Result<Result<Vec<_>, _>, Stop>> =
            batch.par_iter().map(judge_file).collect();
        for (file, candidates) in batch.iter().zip(judged) {
            match candidates? {
                Ok(candidates) => {
                    summary.candidates += candidates.len() as u64;
                    candidates.iter().try_for_each(|it| out.push(it))?;
                }
                Err(why) => {
                    summary.skipped.add(commit, file.path(), &format!("no docstrings read: {why}"));
                }
            }
        }
    }
    let lack = if files.is_empty() {
        &no_source_files(&rules)
    } else {
        "none of its functions has a docstring"
    };
    summary.why_empty = (summary.candidates == 0).then(|| lack.to_owned());
    Ok(summary)
}
