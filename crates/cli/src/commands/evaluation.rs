//! The commands that lead from a dataset to a score.

use std::path::Path;

use repoquarry_evaluate::{Evaluation, Options, Run, evaluate};
use repoquarry_export::Manifest;

use super::tables::folder;
use crate::args::{ExportArgs, ScoreArgs};
use crate::caller::Caller;
use crate::error::Error;
use crate::output::{print, print_result};
use crate::progress::{self, Detail};
use crate::summary;

pub(super) fn export(args: &ExportArgs) -> Result<(), Error> {
    print(summary::of_export(&write_export(args, Caller::Shell)?, &args.out))
}

pub(crate) fn write_export(args: &ExportArgs, caller: Caller<'_>) -> Result<Manifest, Error> {
    let (dir, mut settings, detail) = (folder(&args.dir)?, args.settings(), Detail::of(args.quiet));
    // A mistake in a flag should not have to wait for a download.
    settings.check()?;
    let tokenizer = progress::watch(caller, detail, |observer| {
        repoquarry_pipeline::find_tokenizer(&args.tokenizer, args.offline, observer)
    })?;
    settings.tokenizer_name = tokenizer.name;
    Ok(progress::watch_steps("export", caller, detail, |steps| {
        repoquarry_export::export(dir, &args.out, &tokenizer.path, &settings, &|progress| {
            steps.report(progress.stage.label(), progress.done, progress.total)
        })
    })?)
}

pub(super) fn score(args: &ScoreArgs) -> Result<(), Error> {
    let detail = Detail::of(args.quiet);
    let evaluation = score_runs(&args.dir, &args.runs(), &args.options(), Caller::Shell, detail)?;
    print_result(&evaluation, args.json)
}

pub(crate) fn score_runs(
    dir: &Path,
    runs: &[Run],
    options: &Options,
    caller: Caller<'_>,
    detail: Detail,
) -> Result<Evaluation, Error> {
    let dir = folder(dir)?;
    Ok(progress::watch_steps("score", caller, detail, |steps| {
        evaluate(dir, runs, options, |progress| {
            steps.report(&progress.stage.to_string(), progress.done, progress.total.unwrap_or(0))
        })
    })?)
}
