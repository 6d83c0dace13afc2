//! The commands for a program that carries them, as the Python package does. Each takes
//! values, shows its progress as the shell would, and can be cancelled.

use std::ffi::OsString;
use std::path::Path;

use repoquarry_audit::Verification;
use repoquarry_evaluate::{Evaluation, Run};
use repoquarry_export::Manifest;
use repoquarry_pipeline::{FoundTokenizer, Options, Outcome};

use crate::caller::Caller;
pub use crate::caller::{Host, Shown, Worker};
pub use crate::commands::evaluation::{Export, Testing};
pub use crate::commands::tables::folder;
use crate::commands::{build, evaluation};
pub use crate::error::Error;
use crate::progress::{self, Detail};
use crate::summary::{self, Summary};
pub use repoquarry_pipeline::fit_address_space;

/// Runs the whole program, for [`main`](crate::main) too, and returns its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>, worker: Worker) -> u8 {
    crate::run(args, worker).unwrap_or_else(|error| error.report())
}

impl Host<'_> {
    /// Runs `build-dataset`, and returns its summary too.
    pub fn build(&self, options: Options, is_quiet: bool) -> Result<(Outcome, String), Error> {
        let outcome =
            build::run(&build::checked_build(options)?, Caller::Host(self), Detail::of(is_quiet))?;
        let summary = Summary::of(&outcome, false).to_string();
        Ok((outcome, summary))
    }

    /// Runs `verify`.
    pub fn verify(&self, dir: &Path) -> Result<Verification, Error> {
        let watcher = repoquarry_progress::Callback::new(&|_| ()).until(self.cancelled);
        Ok(repoquarry_audit::verify_watched(folder(dir)?, &watcher)?)
    }

    /// Runs `export`, and returns its summary too.
    pub fn export(&self, request: Export) -> Result<(Manifest, String), Error> {
        let manifest = evaluation::write_export(&request, Caller::Host(self))?;
        let summary = summary::of_export(&manifest, &request.out);
        Ok((manifest, summary))
    }

    /// Runs `score`.
    pub fn score(
        &self,
        dir: &Path,
        runs: &[Run],
        options: &repoquarry_evaluate::Options,
        testing: Option<&Testing>,
        is_quiet: bool,
    ) -> Result<Evaluation, Error> {
        evaluation::score_runs(
            dir,
            runs,
            options,
            testing,
            Caller::Host(self),
            Detail::of(is_quiet),
        )
    }

    /// Finds the tokenizer that `--tokenizer` would.
    pub fn find_tokenizer(&self, name: &str) -> Result<FoundTokenizer, Error> {
        Ok(progress::watch(Caller::Host(self), Detail::Quiet, |observer| {
            repoquarry_pipeline::find_tokenizer(name, false, observer)
        })?)
    }
}
