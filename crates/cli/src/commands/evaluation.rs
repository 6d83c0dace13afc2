//! The commands that lead from a dataset to a score.

use std::path::{Path, PathBuf};

use repoquarry_evaluate::{Evaluation, Options, Run, evaluate};
use repoquarry_export::{Manifest, Settings};

use super::tables::folder;
use crate::args::{ExportArgs, ScoreArgs};
use crate::caller::Caller;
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
}

pub(super) fn export(args: &ExportArgs) -> Result<(), Error> {
    let (dir, out, tokenizer) = (args.dir.clone(), args.out.clone(), args.tokenizer.clone());
    let request = Export {
        dir,
        out,
        tokenizer,
        settings: args.settings(),
        instruction: args.instruction.clone(),
        offline: args.offline,
        quiet: args.quiet,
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
    let tokenizer = progress::watch(caller, detail, |observer| {
        repoquarry_pipeline::find_tokenizer(&args.tokenizer, args.offline, observer)
    })?;
    settings.tokenizer_name = tokenizer.name;
    Ok(progress::watch_stage("export", caller, detail, |observer| {
        repoquarry_export::export(dir, &args.out, &tokenizer.path, &settings, observer)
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
    Ok(progress::watch_stage("score", caller, detail, |observer| {
        evaluate(dir, runs, options, observer)
    })?)
}
