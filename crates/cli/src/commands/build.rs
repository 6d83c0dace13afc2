//! The commands that run or describe the task graph.

use std::path::Path;

use repoquarry_pipeline::{Build, Options};

use crate::args::{BuildArgs, Request};
use crate::error::Error;
use crate::graph::Tasks;
use crate::output::print;
use crate::progress;
use crate::summary::Summary;

/// Says whether all was built.
pub(super) fn build_dataset(args: BuildArgs) -> Result<bool, Error> {
    let build = checked(args.execution.added_to(args.request.into_options()))?;
    if args.dry_run {
        let graph = progress::watch(true, |observer| build.graph(observer))?;
        return print(Tasks::of(&graph).dry_run()).map(|()| true);
    }
    let outcome = progress::watch(args.quiet, |observer| build.run(observer))?;
    print(Summary::of(&outcome, args.timings))?;
    Ok(outcome.manifest.failures.is_empty())
}

pub(super) fn graph(request: Request, as_dot: bool) -> Result<(), Error> {
    let build = checked(request.into_options())?;
    let graph = progress::watch(true, |observer| build.graph(observer))?;
    let tasks = Tasks::of(&graph);
    print(if as_dot { tasks.dot() } else { tasks.text() })
}

/// Says whether all the tasks worked.
pub(super) fn run_tasks(plan: &Path, index: usize, count: usize) -> Result<bool, Error> {
    Ok(progress::watch(false, |observer| {
        repoquarry_pipeline::run_tasks(plan, index, count, observer)
    })?)
}

fn checked(options: Options) -> Result<Build, Error> {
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
