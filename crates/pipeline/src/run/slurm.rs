//! Both ends of a build on Slurm: saving the pending part of the plan, and running a share of it.
//!
//! Nodes put their results in the shared cache, and the submitting build reads them from there.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use repoquarry_disk::At;
use repoquarry_progress::{Callback, Event, Observer, Watcher};
use repoquarry_recipe::{Config, Executor};
use repoquarry_slurm::Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::runner::Runner;
use crate::cache::{Cache, digest};
use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::plan::SourcePlan;
use crate::setup::{LoadedTools, Setup};
use crate::stop::{Remedy, SourceError};
use crate::tasks::Embed;
use crate::threads;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What `plan.json` holds.
#[derive(Serialize, Deserialize)]
struct SavedPlan<T> {
    version: String,
    cache_dir: PathBuf,
    #[serde(flatten)]
    work: T,
}

#[derive(Serialize, Deserialize)]
struct Sources {
    setup: Setup,
    sources: Vec<SourcePlan>,
}

/// Saves some work in a new folder, and returns the file and the command that runs a share of it.
pub(crate) fn save_plan(
    config: &Config,
    cache: &Cache,
    subcommand: &str,
    work: impl Serialize,
) -> Result<(PathBuf, Vec<OsString>)> {
    let plan_file = new_run_folder(cache)?.join("plan.json");
    let saved =
        SavedPlan { version: VERSION.to_owned(), cache_dir: config.cache_dir.clone(), work };
    let json = serde_json::to_vec_pretty(&saved).map_err(|error| {
        Error::Slurm(format!("cannot write the plan ({error}); rename that path"))
    })?;
    repoquarry_disk::replace(&plan_file, &json, true)?;
    let mut command = vec![config.worker.clone().into()];
    command.extend_from_slice(&config.worker_args);
    command.extend([subcommand.into(), plan_file.clone().into()]);
    Ok((plan_file, command))
}

/// Returns the cache's folder and the work.
pub(crate) fn read_plan<T: DeserializeOwned>(plan: &Path) -> Result<(PathBuf, T)> {
    let json = fs::read(plan).map_err(|error| invalid(plan, error))?;
    let SavedPlan { version, cache_dir, work } =
        serde_json::from_slice(&json).map_err(|error| invalid(plan, error))?;
    match version == VERSION {
        true => Ok((cache_dir, work)),
        false => Err(invalid(plan, format_args!("it is for version {version}, not {VERSION}"))),
    }
}

fn invalid(plan: &Path, cause: impl std::fmt::Display) -> Error {
    let cause = format!("{cause}; every node needs the same cache and program, at the same paths");
    Error::Input { path: plan.to_owned(), cause }
}

/// The cores that Slurm gave this element.
pub(crate) fn granted_threads() -> usize {
    let granted = std::env::var("SLURM_CPUS_PER_TASK").or(std::env::var("SLURM_CPUS_ON_NODE"));
    granted.ok().and_then(|cpus| cpus.parse().ok()).unwrap_or(1)
}

/// An array outlives the build that submitted it. Waiting for it keeps its work from being done twice.
pub(crate) fn wait_for_earlier_build(environment: &Environment<'_>) -> Result<()> {
    if environment.config.executor == Executor::Slurm {
        repoquarry_slurm::check_installed()?;
        let name = array_name(environment.config);
        repoquarry_slurm::wait_for_earlier(&name, &environment.config.slurm, environment.watcher)?;
    }
    Ok(())
}

/// Runs these sources' tasks as one job array, and then looks up what became of each.
pub(super) fn submit(
    environment: &Environment<'_>,
    setup: &Setup,
    pending: Vec<&mut SourcePlan>,
) -> Result<()> {
    let Environment { config, watcher, cache, .. } = environment;
    let sources = Sources {
        setup: setup.clone(),
        sources: pending.iter().map(|it| (**it).clone()).collect(),
    };
    let (plan_file, command) = save_plan(config, cache, "run-tasks", sources)?;
    watcher.hear(Event::Stage { name: "mine on Slurm", tasks: 1 });
    let name = array_name(config);
    let array = Array::new(&name, plan_file.parent().unwrap_or(&plan_file), command, pending.len());
    let embeds = |planned: &&mut SourcePlan| {
        planned.tasks.iter().any(|task| task.is(&Embed) && task.result.is_none())
    };
    let options = match cfg!(feature = "cuda") && pending.iter().any(embeds) {
        true => config.slurm.clone().with_gpu(),
        false => config.slurm.clone(),
    };
    repoquarry_slurm::run(&array, &options, *watcher)?;

    cache.refresh();
    let look_up = |(index, planned): (usize, &mut SourcePlan)| {
        planned.look_up_results(cache, setup);
        planned.error = (planned.missing_results() > 0).then(|| error_on_node(&plan_file, index));
        Ok(())
    };
    threads::map(config.jobs, pending.into_iter().enumerate(), look_up).map(drop)
}

/// Runs element `index` of the `count` in a Slurm array, and says whether all its tasks worked.
pub fn run_tasks(plan: &Path, index: usize, count: usize, observer: Observer<'_>) -> Result<bool> {
    let ((cache_dir, Sources { setup, sources }), threads) = (read_plan(plan)?, granted_threads());
    let watcher: &dyn Watcher = &Callback::new(observer);
    let (cache, tools) = (Cache::open(&cache_dir, watcher)?, LoadedTools::default());
    let runner = Runner::new(&setup, &cache, &tools, threads, watcher)?;

    let run = |(index, mut planned): (usize, SourcePlan)| {
        // A program with other parsers must not store its results under this plan's keys.
        let mut tasks = planned.tasks.iter();
        if tasks.any(|it| it.kind.inputs(&setup, &planned.source).as_ref() != Some(&it.inputs)) {
            return Err(invalid(plan, "it was made by another build of repoquarry"));
        }
        planned.look_up_results(&cache, &setup);
        runner.complete(&mut planned)?;
        let Some(error) = &planned.error else { return Ok(true) };
        watcher.hear(Event::Failed { subject: &planned.source.name(), cause: &error.cause });
        let json = serde_json::to_vec(error).expect("an error holds only text");
        repoquarry_disk::replace(&error_file(plan, index), &json, false)?;
        Ok(false)
    };
    let share = sources.into_iter().enumerate().skip(index).step_by(count.max(1));
    Ok(threads::map(threads, share, run)?.into_iter().all(|has_worked| has_worked))
}

/// Every array of one dataset gets the same name, by which a later build finds it.
fn array_name(config: &Config) -> String {
    format!("repoquarry-{:.12}", digest(&config.out.to_string_lossy()))
}

fn new_run_folder(cache: &Cache) -> Result<PathBuf> {
    let runs = cache.slurm();
    fs::create_dir_all(&runs).at(&runs)?;
    let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ-").to_string();
    Ok(tempfile::Builder::new().prefix(&time).tempdir_in(&runs).at(&runs)?.keep())
}

fn error_file(plan_file: &Path, source: usize) -> PathBuf {
    plan_file.with_file_name(format!("failure-{source}.json"))
}

/// Reads the error that a node left for a source. Without one, the node was stopped too early.
fn error_on_node(plan_file: &Path, source: usize) -> SourceError {
    let json = fs::read(error_file(plan_file, source)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_else(|_| SourceError {
        cause: format!(
            "its Slurm task did not finish (the logs are in {}); run again to submit only what is \
             missing, with more time or memory if the logs call for it",
            plan_file.parent().unwrap_or(plan_file).display()
        ),
        remedy: Remedy::RunAgain,
    })
}
