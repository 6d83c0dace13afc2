//! The commands that run or describe the task graph.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use repoquarry_pipeline::{Build, Event, Options, Outcome};

use crate::args::{BuildArgs, Request};
use crate::caller::{Caller, Worker};
use crate::error::Error;
use crate::graph::Tasks;
use crate::output::print;
use crate::progress::{self, Detail};
use crate::summary::Summary;

/// Returns whether everything was built or, in a dry run, whether it could be.
pub(super) fn build_dataset(args: BuildArgs, worker: Worker) -> Result<bool, Error> {
    let build = checked_build(args.execution.added_to(args.request.into_options(), worker))?;
    let detail = Detail::of(args.quiet);
    if args.dry_run {
        return describe(&build, detail, Tasks::dry_run);
    }
    let outcome = run(&build, Caller::Shell, detail)?;
    print(Summary::of(&outcome, args.timings))?;
    Ok(outcome.manifest.failures.is_empty())
}

pub(crate) fn run(build: &Build, caller: Caller<'_>, detail: Detail) -> Result<Outcome, Error> {
    Ok(caller.cancellable(|cancelled| {
        progress::watch(caller, detail, |observer| build.run_until(cancelled, observer))
    })?)
}

/// Returns whether every source is in the graph.
pub(super) fn graph(request: Request, as_dot: bool) -> Result<bool, Error> {
    let render = if as_dot { Tasks::dot } else { Tasks::text };
    describe(&checked_build(request.into_options())?, Detail::Normal, render)
}

/// Returns whether all the tasks worked.
pub(super) fn run_tasks(plan: &Path, index: usize, count: usize) -> Result<bool, Error> {
    Ok(progress::watch(Caller::Shell, Detail::EveryTask, |observer| {
        repoquarry_pipeline::run_tasks(plan, index, count, observer)
    })?)
}

fn describe(build: &Build, detail: Detail, render: fn(&Tasks) -> String) -> Result<bool, Error> {
    let has_failure = AtomicBool::new(false);
    let graph = progress::watch(Caller::Shell, detail, |observer| {
        build.graph(&|event| {
            has_failure.fetch_or(matches!(event, Event::Failed { .. }), Ordering::Relaxed);
            observer(event);
        })
    })?;
    print(render(&Tasks::of(&graph)))?;
    Ok(!has_failure.into_inner())
}

pub(crate) fn checked_build(options: Options) -> Result<Build, Error> {
    let can_embed = cfg!(feature = "embed");
    if !can_embed && (options.embed || options.embed_model.is_some()) {
        return Err(Error::NoEmbedFeature { input_is_spent: false });
    }
    let input_is_spent =
        options.recipe.iter().chain(&options.repos_from).any(|path| !path.is_file());
    let build = Build::new(options)?;
    if !can_embed && build.embeds() {
        return Err(Error::NoEmbedFeature { input_is_spent });
    }
    Ok(build)
}
