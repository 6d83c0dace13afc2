#![doc = include_str!("../README.md")]

mod args;
mod commands;
mod error;
mod graph;
mod interrupt;
mod output;
mod panics;
mod progress;
mod summary;
mod text;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::args::Command;
use crate::error::Error;

/// Runs the program on `args`, of which the first is its name. It replaces the panic hook, and
/// it handles Ctrl-C during a long command.
///
/// Under Slurm the nodes start the current executable, which must pass its arguments on to this.
pub fn main(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    run(args).unwrap_or_else(|error| error.report())
}

/// As [`main`], but a build that needs the absent feature `embed` is left to `embed_elsewhere`.
pub fn main_or_else(
    args: impl IntoIterator<Item = OsString>,
    embed_elsewhere: impl FnOnce() -> ExitCode,
) -> ExitCode {
    match run(args) {
        Ok(status) => status,
        Err(Error::NoEmbedFeature { input_is_spent: false }) => embed_elsewhere(),
        Err(error) => error.report(),
    }
}

fn run(args: impl IntoIterator<Item = OsString>) -> Result<ExitCode, Error> {
    match Command::try_parse_from(args) {
        Ok(command) => panics::quiet_when_caught(|| commands::run(command)),
        Err(error) if error.use_stderr() => Err(Error::Arguments(error)),
        Err(help) => output::print(help).map(|()| ExitCode::SUCCESS),
    }
}
