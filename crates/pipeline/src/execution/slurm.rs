//! Both ends of running tests on Slurm. Nodes need no network, since the environments are made first.

use std::path::Path;

use repoquarry_progress::{Callback, Event, Observer, Watcher};
use repoquarry_slurm::Array;
use serde::{Deserialize, Serialize};

use super::task::Task;
use super::{Execution, sandbox};
use crate::cache::{Cache, digest};
use crate::error::Result;
use crate::run::{granted_threads, read_plan, save_plan};
use crate::threads;

/// A commit takes seconds, which is too little to queue for.
const COMMITS_PER_ELEMENT: usize = 16;

#[derive(Serialize, Deserialize)]
struct Tests {
    has_sandbox: bool,
    tasks: Vec<Task>,
}

pub(super) fn submit(
    Execution { config, has_sandbox, .. }: &Execution,
    pending: &[&Task],
    cache: &Cache,
    watcher: &dyn Watcher,
) -> Result<()> {
    repoquarry_slurm::check_installed()?;
    // An array outlives the command that submitted it, and its work should not be done twice.
    let name = format!("repoquarry-tests-{:.12}", digest(&config.cache_dir.to_string_lossy()));
    repoquarry_slurm::wait_for_earlier(&name, &config.slurm, watcher)?;
    cache.refresh();
    let tasks = Vec::from_iter(
        pending.iter().filter(|it| it.settled(cache).is_none()).map(|&it| it.clone()),
    );
    let elements = tasks.len().div_ceil(COMMITS_PER_ELEMENT);
    if elements > 0 {
        let (plan_file, command) =
            save_plan(config, cache, "run-tests", Tests { has_sandbox: *has_sandbox, tasks })?;
        watcher.hear(Event::Stage { name: "run tests on Slurm", tasks: 1 });
        let array = Array::new(&name, plan_file.parent().unwrap_or(&plan_file), command, elements);
        repoquarry_slurm::run(&array, &config.slurm, watcher)?;
        cache.refresh();
    }
    Ok(())
}

/// Runs element `index` of the `count` in a Slurm array of tests.
pub fn run_tests(plan: &Path, index: usize, count: usize, observer: Observer<'_>) -> Result<()> {
    let (cache_dir, Tests { has_sandbox, tasks }) = read_plan(plan)?;
    let watcher: &dyn Watcher = &Callback::new(observer);
    let (cache, sandbox) = (Cache::open(&cache_dir, watcher)?, sandbox(has_sandbox)?);
    let share = tasks.iter().skip(index).step_by(count.max(1));
    threads::map(granted_threads(), share, |task| task.run(&sandbox, &cache, watcher)).map(drop)
}
