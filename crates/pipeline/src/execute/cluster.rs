//! Both ends of a Slurm array: freezing the jobs in a plan, and running a share of one.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, digest};
use crate::config::Config;
use crate::error::{At, Error, Result};
use crate::event::{Event, Observer};
use crate::fault::{Fault, Remedy};
use crate::tasks::{Context, Job, Work, Worker};
use crate::{files, slurm, threads};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Plan {
    version: String,
    cache_dir: PathBuf,
    context: Context,
    jobs: Vec<Job>,
}

/// One name for all the arrays of one dataset.
fn array_name(config: &Config) -> String {
    format!("repoquarry-{:.12}", digest(&config.out.to_string_lossy()))
}

/// An array outlives the build that submitted it, and its work should not be asked for twice.
pub(crate) fn wait_for_earlier_array(config: &Config, observer: Observer<'_>) -> Result<()> {
    slurm::check_installed()?;
    slurm::wait_for_earlier(&array_name(config), observer)
}

pub(super) fn submit(config: &Config, worker: &Worker<'_>, works: Vec<&mut Work>) -> Result<()> {
    let runs = worker.cache.slurm();
    fs::create_dir_all(&runs).at(&runs)?;
    let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ-").to_string();
    let folder = tempfile::Builder::new().prefix(&time).tempdir_in(&runs).at(&runs)?.keep();
    let plan = Plan {
        version: VERSION.to_owned(),
        cache_dir: config.cache_dir.clone(),
        context: worker.context.clone(),
        jobs: works.iter().map(|work| work.job.clone()).collect(),
    };
    let json = serde_json::to_vec_pretty(&plan).map_err(|error| {
        Error::Slurm(format!("cannot write the plan ({error}); rename that path"))
    })?;
    let plan = folder.join("plan.json");
    files::replace(&plan, &json, true)?;

    (worker.observer)(Event::Stage { name: "mine on Slurm", tasks: 1 });
    let (name, tasks) = (&array_name(config), works.len());
    let array = slurm::Array { name, folder: &folder, worker: &config.worker, plan: &plan, tasks };
    slurm::run(&array, &config.slurm, worker.observer)?;

    worker.cache.refresh();
    let judge = |(index, work): (usize, &mut Work)| {
        *work = worker.inspect(work.job.clone());
        if work.missing() > 0 {
            let told = fs::read(fault_file(&plan, index)).unwrap_or_default();
            let cause = format!(
                "its Slurm task did not finish (the logs are in {}); run again to submit only \
                 what is missing, with more time or memory if the logs call for it",
                folder.display()
            );
            let unfinished = Fault { cause, remedy: Remedy::RunAgain };
            work.fault = Some(serde_json::from_slice(&told).unwrap_or(unfinished));
        }
        Ok(())
    };
    threads::map(config.jobs, works.into_iter().enumerate(), judge).map(drop)
}

fn fault_file(plan: &Path, job: usize) -> PathBuf {
    plan.with_file_name(format!("failure-{job}.json"))
}

/// Runs element `index` of the `count` in a Slurm array, and says whether all its tasks worked.
pub fn run_tasks(plan: &Path, index: usize, count: usize, observer: Observer<'_>) -> Result<bool> {
    let invalid = |cause: &dyn std::fmt::Display| Error::Input {
        path: plan.to_owned(),
        cause: format!("{cause}; every node needs the same cache and program, at the same paths"),
    };
    let json = fs::read(plan).map_err(|error| invalid(&error))?;
    let Plan { version, cache_dir, context, jobs } =
        serde_json::from_slice(&json).map_err(|error| invalid(&error))?;
    if version != VERSION {
        return Err(invalid(&format_args!("it is for version {version}, not {VERSION}")));
    }
    let granted = std::env::var("SLURM_CPUS_PER_TASK").or(std::env::var("SLURM_CPUS_ON_NODE"));
    let threads = granted.ok().and_then(|cpus| cpus.parse().ok()).unwrap_or(1);
    let cache = Cache::open(&cache_dir, observer)?;
    let worker = Worker::new(&cache, context, threads, observer)?;
    let share = jobs.into_iter().enumerate().skip(index).step_by(count.max(1));
    let run = |(index, job)| {
        let mut work = worker.inspect(job);
        worker.complete(&mut work)?;
        let Some(fault) = &work.fault else { return Ok(true) };
        observer(Event::Failed { subject: &work.job.subject(), cause: &fault.cause });
        let json = serde_json::to_vec(fault).expect("a fault holds only text");
        files::replace(&fault_file(plan, index), &json, false).map(|()| false)
    };
    Ok(threads::map(threads, share, run)?.into_iter().all(|has_worked| has_worked))
}
