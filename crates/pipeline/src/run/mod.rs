//! The third stage: runs every task that lacks a result, in this process or on Slurm.

mod runner;
mod slurm;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use repoquarry_progress::Event;
use repoquarry_recipe::Executor;

use self::runner::Runner;
pub use self::slurm::run_tasks;
pub(crate) use self::slurm::{granted_threads, read_plan, save_plan, wait_for_earlier_build};
use crate::environment::Environment;
use crate::error::Result;
use crate::mend::clone_again;
use crate::plan::{Plan, SourcePlan};
use crate::setup::Setup;
use crate::source::Source;
use crate::stop::{Remedy, SourceError};
use crate::tasks::Import;
use crate::threads;

/// Returns the plan with a result for every task, and without the sources that failed.
pub(crate) fn run(environment: &Environment<'_>, mut plan: Plan) -> Result<Plan> {
    execute(environment, &plan.setup, plan.sources.iter_mut())?;
    let mended = plan.sources.iter_mut().filter(|planned| mend_clone(environment, planned));
    execute(environment, &plan.setup, mended)?;
    fail_empty_imports(&mut plan);
    leave_out_failures(environment, &mut plan);
    Ok(plan)
}

/// Afterwards each of these sources has all its results, or an error.
fn execute<'a>(
    environment: &Environment<'_>,
    setup: &Setup,
    sources: impl Iterator<Item = &'a mut SourcePlan>,
) -> Result<()> {
    let pending = sources.filter(|planned| planned.missing_results() > 0);
    let mut pending: Vec<_> = pending.map(|it| (it.source.bytes().max(1), it)).collect();
    // The largest start first, so that the build does not end with one giant running alone.
    pending.sort_by_key(|(bytes, _)| Reverse(*bytes));
    match environment.config.executor {
        _ if pending.is_empty() => Ok(()),
        Executor::Slurm => {
            slurm::submit(environment, setup, pending.into_iter().map(|(_, it)| it).collect())
        }
        _ => execute_here(environment, setup, pending),
    }
}

/// Each source comes with its size, which weighs it in the progress.
fn execute_here(
    environment: &Environment<'_>,
    setup: &Setup,
    pending: Vec<(u64, &mut SourcePlan)>,
) -> Result<()> {
    let Environment { config, watcher, cache, tools, .. } = environment;
    let runner = Runner::new(setup, cache, tools, config.jobs, *watcher)?;
    let tasks = pending.iter().map(|(_, planned)| planned.missing_results() as u64).sum();
    let (total, done) = (pending.iter().map(|(bytes, _)| bytes).sum::<u64>(), AtomicU64::new(0));
    watcher.hear(Event::Stage { name: "mine", tasks });
    watcher.hear(Event::Share(0.0));
    let complete = |(bytes, planned): (u64, &mut SourcePlan)| {
        runner.complete(planned)?;
        let done = done.fetch_add(bytes, Ordering::Relaxed) + bytes;
        watcher.hear(Event::Share(done as f64 / total as f64));
        Ok(())
    };
    threads::map(config.jobs, pending, complete).map(drop)
}

/// Clones a repository again if its tasks found the cached clone damaged, and says whether it did.
fn mend_clone(environment: &Environment<'_>, planned: &SourcePlan) -> bool {
    let Environment { config, watcher, cache, .. } = environment;
    let is_damaged = planned.error.as_ref().is_some_and(|it| it.remedy == Remedy::CloneAgain);
    let Some(pinned) = planned.source.repository().filter(|_| is_damaged) else { return false };
    let remote =
        pinned.remote.as_ref().filter(|it| config.may_reach(it) && !watcher.is_cancelled());
    remote.is_some_and(|it| clone_again(cache, &pinned.id, it, pinned.commit.as_deref(), *watcher))
}

/// One empty file among many is normal, but an import without any row is a mistake.
fn fail_empty_imports(plan: &mut Plan) {
    let label = |planned: &SourcePlan| match &planned.source {
        Source::Import(file) => Some(file.label.clone()),
        Source::Repository(_) => None,
    };
    let is_empty =
        |it: &SourcePlan| it.result(&Import).is_some_and(|it| it.summary.candidates == 0);
    for files in plan.sources.chunk_by_mut(|a, b| label(a) == label(b)) {
        if files.iter().all(is_empty) {
            let cause =
                "it has no rows; check that its files were written or copied whole".to_owned();
            files[0].error = Some(SourceError { cause, remedy: Remedy::None });
        }
    }
}

fn leave_out_failures(environment: &Environment<'_>, plan: &mut Plan) {
    let mut failed_imports = BTreeSet::new();
    for planned in &plan.sources {
        let Some(error) = &planned.error else { continue };
        let subject = match &planned.source {
            Source::Repository(repository) => &repository.id,
            Source::Import(file) => {
                failed_imports.insert(file.label.clone());
                &file.label
            }
        };
        environment.watcher.hear(Event::Failed { subject, cause: &error.cause });
        plan.failures.push(error.failure_of(subject));
        plan.is_unfinished |= error.remedy == Remedy::RunAgain;
    }
    // An import is used whole or not at all, so one bad file takes the others with it.
    plan.sources.retain(|planned| match &planned.source {
        Source::Repository(_) => planned.error.is_none(),
        Source::Import(file) => !failed_imports.contains(&file.label),
    });
    plan.imports.retain(|it| it.source.as_ref().is_none_or(|it| !failed_imports.contains(it)));
}
