#![doc = include_str!("../README.md")]

mod args;
mod caller;
mod commands;
mod error;
mod graph;
pub mod host;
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
use crate::caller::Worker;
use crate::error::Error;

/// Runs the program on `args`, of which the first is its name. It replaces the panic hook, and
/// it handles Ctrl-C during a long command.
///
/// Under Slurm the nodes start the current executable, which must pass its arguments on to this.
pub fn main(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    host::main(args, Worker::this_executable()).into()
}

/// As [`main`], but a build that needs the absent feature `embed` is left to `embed_elsewhere`.
pub fn main_or_else(
    args: impl IntoIterator<Item = OsString>,
    embed_elsewhere: impl FnOnce() -> ExitCode,
) -> ExitCode {
    match run(args, Worker::this_executable()) {
        Ok(status) => status.into(),
        Err(Error::NoEmbedFeature { input_is_spent: false }) => embed_elsewhere(),
        Err(error) => error.report().into(),
    }
}

/// Returns the exit status.
fn run(args: impl IntoIterator<Item = OsString>, worker: Worker) -> Result<u8, Error> {
    use mimalloc::sys::mi_option_purge_delay as PURGE_DELAY;

    repoquarry_pipeline::fit_address_space();
    // A command soon needs its freed memory again, and the kernel would zero it each time.
    mimalloc::option_set(PURGE_DELAY, 10_000);
    let status = match Command::try_parse_from(args) {
        Ok(command) => panics::quiet_when_caught(|| commands::run(command, worker)),
        Err(error) if error.use_stderr() => Err(Error::Arguments(error)),
        Err(help) => output::print(help).map(|()| error::SUCCEEDED),
    };
    // The kernel takes memory back sooner at the exit than piece by piece before it.
    mimalloc::option_set(PURGE_DELAY, -1);
    status
}
