//! The commands for a program that carries them, as the Python package does. Each takes the
//! command's own flags, and returns its result together with the text that the shell would print.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;
use repoquarry_audit::Verification;
use repoquarry_evaluate::{Evaluation, Run};
use repoquarry_export::Manifest;
use repoquarry_pipeline::{FoundTokenizer, Outcome};

use crate::args::Command;
use crate::caller::Caller;
pub use crate::caller::{Host, Shown, Worker};
pub use crate::commands::tables::folder;
use crate::commands::{build, evaluation};
pub use crate::error::Error;
use crate::progress::{self, Detail};
use crate::summary::{self, Summary};

/// Runs the whole program, for [`main`](crate::main) too, and returns its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>, worker: Worker) -> u8 {
    crate::run(args, worker).unwrap_or_else(|error| error.report())
}

impl Host<'_> {
    /// Runs `build-dataset`. `more_keys` are recipe keys, as TOML.
    pub fn build(
        &self,
        flags: Vec<OsString>,
        more_keys: String,
        worker: Worker,
    ) -> Result<(Outcome, String), Error> {
        let Command::BuildDataset(args) = parse("build-dataset", flags)? else { unreachable!() };
        let mut options = args.execution.added_to(args.request.into_options(), worker);
        options.more_keys = more_keys;
        let build = build::checked_build(options)?;
        let outcome = build::run(&build, Caller::Host(self), Detail::of(args.quiet))?;
        let summary = Summary::of(&outcome, args.timings).to_string();
        Ok((outcome, summary))
    }

    /// Runs `verify`.
    pub fn verify(&self, dir: &Path) -> Result<Verification, Error> {
        Ok(repoquarry_audit::verify_until(folder(dir)?, self.cancelled)?)
    }

    /// Runs `export`.
    pub fn export(&self, flags: Vec<OsString>) -> Result<(Manifest, String), Error> {
        let Command::Export(args) = parse("export", flags)? else { unreachable!() };
        let manifest = evaluation::write_export(&args, Caller::Host(self))?;
        let summary = summary::of_export(&manifest, &args.out);
        Ok((manifest, summary))
    }

    /// Runs `score`. It takes no flags, because these runs may be in memory.
    pub fn score(
        &self,
        dir: &Path,
        runs: &[Run],
        options: &repoquarry_evaluate::Options,
        is_quiet: bool,
    ) -> Result<Evaluation, Error> {
        evaluation::score_runs(dir, runs, options, Caller::Host(self), Detail::of(is_quiet))
    }

    /// Finds the tokenizer that `--tokenizer` would.
    pub fn find_tokenizer(&self, name: &str) -> Result<FoundTokenizer, Error> {
        Ok(progress::watch(Caller::Host(self), Detail::Quiet, |observer| {
            repoquarry_pipeline::find_tokenizer(name, false, observer)
        })?)
    }
}

fn parse(command: &str, flags: Vec<OsString>) -> Result<Command, Error> {
    let args = ["repoquarry".into(), command.into()].into_iter().chain(flags);
    Command::try_parse_from(args).map_err(|error| {
        // What follows the first paragraph is advice for the shell.
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default();
        Error::Usage(cause.trim_start_matches("error: ").to_owned())
    })
}
