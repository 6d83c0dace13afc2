//! The commands that lead from a dataset to a score.

use std::path::{Path, PathBuf};

use repoquarry_evaluate::{Evaluation, Options, Run, evaluate_with_judge};
use repoquarry_export::{Manifest, Settings};
use repoquarry_judge::Judge;
use repoquarry_pipeline::Execution;

use super::tables::folder;
use crate::args::{ExportArgs, ScoreArgs};
use crate::caller::{Caller, Worker};
use crate::error::Error;
use crate::output::{print, print_result};
use crate::progress::{self, Detail};
use crate::summary;

/// A request for an export.
pub struct Export {
    /// The dataset's folder.
    pub dir: PathBuf,
    /// The folder to write.
    pub out: PathBuf,
    /// The tokenizer's hub name or path.
    pub tokenizer: String,
    /// What to export.
    pub settings: Settings,
    /// A file with the instruction of a chat prompt.
    pub instruction: Option<PathBuf>,
    /// Uses only a tokenizer that is on disk already.
    pub offline: bool,
    /// Shows no progress.
    pub quiet: bool,
    /// How to run the tests, if the settings call for that.
    pub testing: Testing,
}

/// How to run tests.
pub struct Testing {
    /// The repositories, the cache, the jobs and the executor.
    pub options: repoquarry_pipeline::Options,
    /// A file with the settings of some repositories' environments.
    pub environments: Option<PathBuf>,
    /// Runs them without a sandbox.
    pub no_sandbox: bool,
}

impl Testing {
    fn execution(&self, offline: bool) -> Result<Execution, Error> {
        let mut options = self.options.clone();
        options.offline = offline;
        Ok(Execution::new(options, self.environments.as_deref(), !self.no_sandbox)?)
    }
}

pub(super) fn run_tests(plan: &Path, index: usize, count: usize) -> Result<(), Error> {
    Ok(progress::watch(Caller::Shell, Detail::EveryTask, |observer| {
        repoquarry_pipeline::run_tests(plan, index, count, observer)
    })?)
}

pub(super) fn export(args: &ExportArgs, worker: Worker) -> Result<(), Error> {
    let (dir, out, tokenizer) = (args.dir.clone(), args.out.clone(), args.tokenizer.clone());
    let request = Export {
        dir,
        out,
        tokenizer,
        settings: args.settings(),
        instruction: args.instruction.clone(),
        offline: args.offline,
        quiet: args.quiet,
        testing: args.testing.request(worker),
    };
    print(summary::of_export(&write_export(&request, Caller::Shell)?, &args.out))
}

pub(crate) fn write_export(args: &Export, caller: Caller<'_>) -> Result<Manifest, Error> {
    let (dir, mut settings, detail) =
        (folder(&args.dir)?, args.settings.clone(), Detail::of(args.quiet));
    if let Some(path) = &args.instruction {
        settings.instruction =
            Some(repoquarry_recipe::read_text(path, 1).map_err(|it| Error::Usage(it.to_string()))?);
    }
    // A mistake in a flag should not have to wait for a download.
    settings.check()?;
    let execution = settings.runnable.then(|| args.testing.execution(args.offline)).transpose()?;
    let judge = execution.as_ref().map(|it| it as &dyn Judge);
    let tokenizer = progress::watch(caller, detail, |observer| {
        repoquarry_pipeline::find_tokenizer(&args.tokenizer, args.offline, observer)
    })?;
    settings.tokenizer_name = tokenizer.name;
    Ok(progress::watch_stage("export", caller, detail, |observer| {
        repoquarry_export::export_with_judge(
            dir,
            &args.out,
            &tokenizer.path,
            &settings,
            judge,
            observer,
        )
    })?)
}

pub(super) fn score(args: &ScoreArgs, worker: Worker) -> Result<(), Error> {
    let (detail, testing) =
        (Detail::of(args.quiet), args.execute.then(|| args.testing.request(worker)));
    let evaluation = score_runs(
        &args.dir,
        &args.runs(),
        &args.options(),
        testing.as_ref(),
        Caller::Shell,
        detail,
    )?;
    print_result(&evaluation, args.json)
}

pub(crate) fn score_runs(
    dir: &Path,
    runs: &[Run],
    options: &Options,
    testing: Option<&Testing>,
    caller: Caller<'_>,
    detail: Detail,
) -> Result<Evaluation, Error> {
    let (dir, execution) = (folder(dir)?, testing.map(|it| it.execution(false)).transpose()?);
    Ok(progress::watch_stage("score", caller, detail, |observer| {
        evaluate_with_judge(
            dir,
            runs,
            options,
            execution.as_ref().map(|it| it as &dyn Judge),
            observer,
        )
    })?)
}
