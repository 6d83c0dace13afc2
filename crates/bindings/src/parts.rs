//! Single steps of a build, for people's own pipelines.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyString;
use pythonize::pythonize;
use rayon::prelude::*;
use repoquarry::host::Error;
use repoquarry_filters::{Deduplicator, Filter, Settings, Tokenizer};
use repoquarry_labels::copyable_in_file;
use repoquarry_language::Assertion;
use repoquarry_languages::AnyLanguage;
use repoquarry_recipe::Pin;
use repoquarry_score::{Scores, Slot};
use repoquarry_smartcap::{Candidate, Caps, cap_commit};
use repoquarry_splits::{Chronology, Member, Shares, assign_with_holdout};
use serde::Serialize;

use crate::background;
use crate::errors::usage;
use crate::values::setting;

const BOM: char = '\u{feff}';

/// A file's bytes, or its text.
#[derive(FromPyObject)]
pub(crate) enum Source {
    Text(PyBackedStr),
    Bytes(PyBackedBytes),
}

impl Source {
    fn decoded(&self, language: AnyLanguage) -> PyResult<String> {
        let bytes: &[u8] = match self {
            Self::Bytes(bytes) => bytes,
            // A byte order mark overrules any encoding that the text declares.
            Self::Text(text) => &format!("{BOM}{}", text.trim_start_matches(BOM)).into_bytes(),
        };
        let text =
            language.decode(bytes).map_err(|cause| usage(format_args!("the source {cause}")))?;
        Ok(text.into_owned())
    }
}

#[derive(Serialize)]
struct AssertionRow<'a> {
    lineno: u32,
    col_offset: u32,
    assertion_type: &'a str,
    test_function: &'a str,
    prefix: &'a str,
    target: &'a str,
    target_role: &'static str,
    trivial: bool,
    copyable: bool,
}

/// The line and the cause of a definition that was left out.
type Problem = (u32, String);

fn language_named(name: &str) -> PyResult<AnyLanguage> {
    match AnyLanguage::listed(&[name.to_owned()]).map_err(usage)?[..] {
        [language] => Ok(language),
        _ => Err(usage("name one language")),
    }
}

#[pyfunction]
pub(crate) fn find_assertions<'py>(
    py: Python<'py>,
    source: Source,
    language: &str,
) -> PyResult<(Bound<'py, PyAny>, Vec<Problem>)> {
    let language = language_named(language)?;
    let text = source.decoded(language)?;
    let mut scan = py.detach(|| language.scanner().scan(&text));
    scan.assertions.retain(|it| !it.target().is_empty());
    let rows = py.detach(|| labelled_rows(&text, &scan.assertions));
    let problems = scan.problems.iter().map(|problem| (problem.line, problem.fault.to_string()));
    Ok((pythonize(py, &rows)?, problems.collect()))
}

fn labelled_rows<'a>(text: &'a str, assertions: &'a [Assertion]) -> Vec<AssertionRow<'a>> {
    let prefix = |found: &Assertion| &text[..found.target_start()];
    let copyable = copyable_in_file(assertions.iter().map(|found| (prefix(found), found.target())));
    let rows = assertions.iter().zip(copyable).map(|(found, copyable)| AssertionRow {
        lineno: found.line(),
        col_offset: found.column,
        assertion_type: &found.form.kind,
        test_function: found.function(),
        prefix: prefix(found),
        target: found.target(),
        target_role: found.form.reading.role.name(),
        trivial: Caps::default().is_trivial(found.target()),
        copyable,
    });
    rows.collect()
}

/// The name, line, code and docstring of each documented function.
#[pyfunction]
pub(crate) fn find_docstrings(
    py: Python<'_>,
    source: Source,
) -> PyResult<Vec<(String, u32, String, String)>> {
    let text = source.decoded(AnyLanguage::default())?;
    let found = py.detach(|| AnyLanguage::default().documented_functions(&text)).into_iter();
    Ok(found.map(|it| (it.name.to_owned(), it.line, it.code.to_owned(), it.docstring)).collect())
}

/// For each pair of code and docstring, its cleaned columns, or else the reason why it is dropped.
#[pyfunction]
pub(crate) fn filter_docstrings<'py>(
    console: &Bound<'py, PyAny>,
    rows: Vec<(String, String)>,
    tokenizer: Option<String>,
    settings: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Decision {
        Kept(repoquarry_filters::Pair),
        Dropped(&'static str),
    }

    let settings: Settings = setting("the settings", settings)?;
    settings.validate().map_err(usage)?;
    let decisions = background::run(console, move |host| {
        let path = tokenizer.map(|name| host.find_tokenizer(&name)).transpose()?;
        let tokenizer = path.map(|found| Tokenizer::load(found.path)).transpose();
        let mut seen = Deduplicator::new(&settings);
        let filter = Filter::new(settings, tokenizer.map_err(|it| Error::Usage(it.to_string()))?);
        let verdicts = rows.par_iter().map(|(code, docstring)| {
            let goes_on = !host.cancelled.load(Ordering::Relaxed);
            goes_on.then(|| filter.judge(code, docstring, false))
        });
        // Nobody reads the result of cancelled work.
        let verdicts = verdicts.collect::<Option<Vec<_>>>().unwrap_or_default();
        let decide = |(verdict, row)| match seen.admit(verdict, row) {
            Ok(pair) => Decision::Kept(pair),
            Err(rejection) => Decision::Dropped(rejection.reason.name()),
        };
        Ok(Vec::from_iter(verdicts.into_iter().zip(0..).map(decide)))
    })?;
    Ok(pythonize(console.py(), &decisions)?)
}

/// A row's test file, test function and target.
#[derive(FromPyObject)]
pub(crate) struct CapRow(PyBackedStr, PyBackedStr, PyBackedStr);

impl Candidate for CapRow {
    fn file(&self) -> &str {
        &self.0
    }

    fn function(&self) -> &str {
        &self.1
    }

    fn target(&self) -> &str {
        &self.2
    }
}

/// The indices of the rows to keep, of one commit.
#[pyfunction]
pub(crate) fn smart_cap(
    rows: Vec<CapRow>,
    caps: &Bound<'_, PyAny>,
    seed: u64,
    repo_id: &str,
    commit_sha: &str,
) -> PyResult<Vec<usize>> {
    Ok(cap_commit(&rows, &setting("the caps", caps)?, seed, repo_id, commit_sha).kept)
}

fn shares(given: Option<&Bound<'_, PyAny>>) -> PyResult<Shares> {
    given.map_or(Ok(Shares::default()), |given| setting("shares", given))
}

#[pyfunction]
pub(crate) fn split_commits(
    commits: usize,
    shares: Option<&Bound<'_, PyAny>>,
) -> PyResult<Vec<&'static str>> {
    let history = Chronology::new(commits, self::shares(shares)?);
    Ok((0..commits).map(|index| history.split_of(index).name()).collect())
}

/// Takes each repository's id, rows, root commits and pin.
#[pyfunction]
pub(crate) fn split_repositories(
    repositories: Vec<(String, u64, Vec<String>, Option<String>)>,
    shares: Option<&Bound<'_, PyAny>>,
    seed: u64,
) -> PyResult<BTreeMap<String, &'static str>> {
    let members = repositories.iter().map(|(id, rows, roots, pin)| {
        let mut member = Member::new(id, roots.clone(), *rows);
        if let Some(pin) = pin {
            member.pinned = Some(Pin::try_from(pin.clone()).map_err(usage)?.into());
        }
        Ok(member)
    });
    let members = members.collect::<PyResult<Vec<_>>>()?;
    let splits = assign_with_holdout(&members, self::shares(shares)?, seed, None).map_err(usage)?;
    Ok(repositories.into_iter().zip(splits).map(|((id, ..), split)| (id, split.name())).collect())
}

/// The columns that say where a prediction goes: of an export, of its docstrings, or of a dataset.
#[derive(FromPyObject)]
pub(crate) enum Place {
    #[pyo3(from_item_all)]
    Slot { slot: PyBackedStr, lead: Option<PyBackedStr> },
    #[pyo3(from_item_all)]
    Docstring { signature: PyBackedStr },
    #[pyo3(from_item_all)]
    Prefix {
        assertion_type: PyBackedStr,
        prefix: PyBackedStr,
        language: PyBackedStr,
        stored_slot: Option<PyBackedStr>,
    },
}

#[pyfunction]
pub(crate) fn metrics<'py>(
    prediction: &Bound<'py, PyString>,
    answer: &str,
    place: Place,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, prediction) = (prediction.py(), prediction.to_string_lossy());
    let (slot, target) = match place {
        Place::Docstring { signature } => {
            return Ok(pythonize(
                py,
                &repoquarry_score::DocstringScores::of(&prediction, answer, &signature),
            )?);
        }
        Place::Prefix { assertion_type, prefix, language, stored_slot } => {
            let slot = Slot::in_language(language_named(&language)?, &assertion_type, &prefix);
            let stored = stored_slot.and_then(|it| it.parse::<Slot>().ok());
            (Slot { place: stored.unwrap_or(slot).place, ..slot }, answer.to_owned())
        }
        Place::Slot { slot, lead } => {
            let slot: Slot = slot.parse().map_err(usage)?;
            (slot.with_lead(lead.as_deref()), slot.target_in(answer))
        }
    };
    Ok(pythonize(py, &Scores::of(slot, &prediction, &target))?)
}
