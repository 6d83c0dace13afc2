//! The commands. Each returns its result as plain Python values, and the text that the shell prints.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use pythonize::pythonize;
use repoquarry::host::{self, Export, Testing, Worker};
use repoquarry_evaluate::{Options, Run};
use serde_json::json;

use crate::background;
use crate::values::setting;

type Reply<'py> = PyResult<(Bound<'py, PyAny>, String)>;

/// Slurm's nodes run this same Python, which finds the package wherever it is installed.
fn worker(py: Python<'_>) -> PyResult<Worker> {
    let program = py.import("sys")?.getattr("executable")?.extract()?;
    Ok(Worker { program, args: vec!["-m".into(), "repoquarry".into()] })
}

#[pyfunction]
pub(crate) fn main(py: Python<'_>, args: Vec<OsString>) -> PyResult<u8> {
    let worker = worker(py)?;
    Ok(py.detach(|| host::main(args, worker)))
}

/// The recipe, the lists of repositories, the dataset and the cache. Their names need not be UTF-8.
type Paths = (Option<PathBuf>, Vec<PathBuf>, Option<PathBuf>, Option<PathBuf>);

#[pyfunction]
pub(crate) fn build<'py>(
    console: &Bound<'py, PyAny>,
    keywords: &Bound<'py, PyAny>,
    paths: Paths,
    quiet: bool,
) -> PyResult<(PathBuf, Bound<'py, PyAny>, String)> {
    let mut options: repoquarry_recipe::Options = setting("the keywords", keywords)?;
    (options.recipe, options.repos_from, options.out, options.cache_dir) = paths;
    Worker { program: options.worker, args: options.worker_args } = worker(console.py())?;
    let (outcome, summary) = background::run(console, move |host| host.build(options, quiet))?;
    let timings = outcome.timings.iter().map(|(stage, time)| (stage, time.as_secs_f64()));
    let fields = json!({
        "manifest": outcome.manifest.to_json(),
        "findings": outcome.findings,
        "is_written": outcome.is_written,
        "tasks_run": outcome.tasks_run,
        "tasks_cached": outcome.tasks_cached,
        "timings": Vec::from_iter(timings),
    });
    Ok((outcome.out, pythonize(console.py(), &fields)?, summary))
}

#[pyfunction]
pub(crate) fn verify<'py>(console: &Bound<'py, PyAny>, dataset: PathBuf) -> Reply<'py> {
    let verification = background::run(console, move |host| host.verify(&dataset))?;
    Ok((as_json(console.py(), &verification)?, verification.to_string()))
}

/// How to run tests, as `_testing.py` hands it over.
#[derive(FromPyObject)]
pub(crate) struct GivenTesting<'py> {
    options: Bound<'py, PyAny>,
    slurm: Bound<'py, PyAny>,
    environments: Option<PathBuf>,
    no_sandbox: bool,
}

impl GivenTesting<'_> {
    fn request(self) -> PyResult<Testing> {
        let mut options: repoquarry_recipe::Options = setting("the keywords", &self.options)?;
        options.slurm = setting("`slurm`", &self.slurm)?;
        Worker { program: options.worker, args: options.worker_args } = worker(self.options.py())?;
        Ok(Testing { options, environments: self.environments, no_sandbox: self.no_sandbox })
    }
}

#[pyfunction]
pub(crate) fn export<'py>(
    console: &Bound<'py, PyAny>,
    paths: (PathBuf, PathBuf, Option<PathBuf>),
    tokenizer: String,
    keywords: &Bound<'py, PyAny>,
    testing: GivenTesting<'py>,
    offline: bool,
    quiet: bool,
) -> Reply<'py> {
    let (dir, out, instruction) = paths;
    let request = Export {
        testing: testing.request()?,
        instruction,
        dir,
        out,
        tokenizer,
        settings: setting("the keywords", keywords)?,
        offline,
        quiet,
    };
    let (manifest, summary) = background::run(console, |host| host.export(request))?;
    Ok((as_json(console.py(), &manifest)?, summary))
}

/// A run as `_score.py` hands it over.
#[derive(FromPyObject)]
pub(crate) enum GivenRun<'py> {
    Argument(PathBuf),
    File(String, PathBuf),
    Pairs(String, Vec<(String, Vec<Bound<'py, PyString>>)>),
}

#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are the command's flags")]
pub(crate) fn score<'py>(
    console: &Bound<'py, PyAny>,
    folder: PathBuf,
    runs: Vec<GivenRun<'py>>,
    partial: bool,
    seed: u64,
    rows: Option<PathBuf>,
    html: Option<PathBuf>,
    testing: Option<GivenTesting<'py>>,
    quiet: bool,
) -> Reply<'py> {
    let runs = Vec::from_iter(runs.into_iter().map(|run| match run {
        GivenRun::Argument(argument) => Run::from_argument(argument),
        GivenRun::File(name, path) => Run::from_path(name, path),
        // A model may write half a character, which makes its prediction wrong but not invalid.
        GivenRun::Pairs(name, pairs) => {
            let lossy = |texts: Vec<Bound<PyString>>| {
                texts.iter().map(|it| it.to_string_lossy().into()).collect()
            };
            Run::from_samples(name, pairs.into_iter().map(|(id, texts)| (id, lossy(texts))))
        }
    }));
    let mut options = Options::default();
    (options.partial, options.seed) = (partial, seed);
    (options.rows_file, options.html_file) = (rows, html);
    let testing = testing.map(GivenTesting::request).transpose()?;
    let evaluation = background::run(console, move |host| {
        host.score(&folder, &runs, &options, testing.as_ref(), quiet)
    })?;
    Ok((as_json(console.py(), &evaluation)?, evaluation.to_string()))
}

/// Goes by way of JSON's values, so that a result equals what the command's `--json` prints.
fn as_json<'py>(py: Python<'py>, result: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize(py, &json!(result))?)
}
