//! The commands that lead from a dataset to a score.

use repoquarry_evaluate::evaluate;

use super::tables::folder;
use crate::args::{ExportArgs, ScoreArgs};
use crate::error::Error;
use crate::output::{print, print_result};
use crate::progress::{self, Detail};
use crate::summary;

pub(super) fn export(args: &ExportArgs) -> Result<(), Error> {
    let (dir, mut settings, detail) = (folder(&args.dir)?, args.settings(), Detail::of(args.quiet));
    // A mistake in a flag should not have to wait for a download.
    settings.check()?;
    let tokenizer = progress::watch(detail, |observer| {
        repoquarry_pipeline::find_tokenizer(&args.tokenizer, args.offline, observer)
    })?;
    settings.tokenizer_name = tokenizer.name;
    let manifest = progress::watch_steps("export", detail, |steps| {
        repoquarry_export::export(dir, &args.out, &tokenizer.path, &settings, &|progress| {
            steps.report(progress.stage.label(), progress.done, progress.total)
        })
    })?;
    print(summary::of_export(&manifest, &args.out))
}

pub(super) fn score(args: &ScoreArgs) -> Result<(), Error> {
    let dir = folder(&args.dir)?;
    let evaluation = progress::watch_steps("score", Detail::of(args.quiet), |steps| {
        evaluate(dir, &args.runs(), &args.options(), |progress| {
            steps.report(&progress.stage.to_string(), progress.done, progress.total.unwrap_or(0))
        })
    })?;
    print_result(&evaluation, args.json)
}
