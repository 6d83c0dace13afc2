//! What each command does.

pub(crate) mod build;
mod clean;
pub(crate) mod evaluation;
mod setup;
pub(crate) mod tables;

use crate::args::{Command, GraphFormat};
use crate::caller::Worker;
use crate::error::{Error, FAILED, SUCCEEDED};

/// Returns the exit status.
pub(crate) fn run(command: Command, worker: Worker) -> Result<u8, Error> {
    let worked = |()| true;
    let is_success = match command {
        Command::BuildDataset(args) => build::build_dataset(*args, worker),
        Command::Graph { request, format, dot } => {
            build::graph(*request, dot || format == GraphFormat::Dot)
        }
        Command::RunTasks { plan, index, count } => build::run_tasks(&plan, index, count),
        Command::Init { dir, from } => setup::init(&dir, from.as_deref()).map(worked),
        Command::Clean(args) => clean::clean(&args.into_cleaning()).map(worked),
        Command::Completions { shell } => setup::completions(shell).map(worked),
        Command::Smartcap(args) => tables::smartcap(&args).map(worked),
        Command::Verify(args) => tables::verify(&args),
        Command::Stats(args) => tables::stats(&args).map(worked),
        Command::Show(args) => tables::show(&args).map(worked),
        Command::Export(args) => evaluation::export(&args, worker).map(worked),
        Command::Score(args) => evaluation::score(&args, worker).map(worked),
        Command::RunTests { plan, index, count } => {
            evaluation::run_tests(&plan, index, count).map(worked)
        }
    }?;
    Ok(if is_success { SUCCEEDED } else { FAILED })
}
