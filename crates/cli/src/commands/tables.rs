//! The commands that read tables that already exist.

use std::io::{self, IsTerminal};
use std::path::Path;

use repoquarry_text::{number, table};

use crate::args::{AuditArgs, Color, ShowArgs, SmartcapArgs};
use crate::error::Error;
use crate::output::{print, print_result, tell};
use crate::text::shown;

pub(super) fn smartcap(args: &SmartcapArgs) -> Result<(), Error> {
    if let Some(folder) = [&args.input, &args.output].into_iter().find(|path| path.is_dir()) {
        let example = folder.join("qna/cr_train.parquet");
        let (folder, example) = (shown(folder), shown(&example));
        return Err(Error::Usage(format!("{folder} is a folder; name a file, such as {example}")));
    }
    let done = repoquarry_dataset::cap_table(&args.input, &args.output, &args.caps(), args.seed)?;
    let rows = [
        ("Rows read", done.rows_in),
        ("  dropped, trivial target", done.trivial),
        ("  dropped, over a cap", done.over_cap),
        ("Rows written", done.rows_out),
    ];
    let rows = rows.map(|(label, count)| vec![label.to_owned(), number(count)]);
    print(format_args!("{}\nWrote {}\n", table(&rows), shown(&args.output)))
}

/// Returns whether the dataset is sound.
pub(super) fn verify(args: &AuditArgs) -> Result<bool, Error> {
    let verification = repoquarry_audit::verify(folder(&args.dir)?)?;
    print_result(&verification, args.json)?;
    Ok(verification.is_sound())
}

pub(super) fn stats(args: &AuditArgs) -> Result<(), Error> {
    print_result(&repoquarry_audit::stats(folder(&args.dir)?)?, args.json)
}

pub(super) fn show(args: &ShowArgs) -> Result<(), Error> {
    let samples = repoquarry_audit::show(folder(&args.dir)?, &args.selection())?;
    if samples.is_empty() {
        tell(
            "No row matches. `repoquarry stats` counts what there is, and --docstrings shows pairs.",
        );
    }
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    let colour = match args.color {
        Color::Always => true,
        Color::Never => false,
        Color::Auto => {
            io::stdout().is_terminal()
                && variable("NO_COLOR").is_empty()
                && variable("TERM") != "dumb"
        }
    };
    let render = |sample: &repoquarry_audit::Sample| match args.definitions {
        true => sample.render(colour) + &sample.render_context(),
        false => sample.render(colour),
    };
    print(samples.iter().map(render).collect::<Vec<_>>().join("\n"))
}

/// Refuses a path that is not a folder, before a library blames what is in it.
pub fn folder(dir: &Path) -> Result<&Path, Error> {
    match dir.read_dir() {
        Ok(_) => Ok(dir),
        Err(cause) => Err(Error::Usage(format!(
            "cannot read {}: {cause}; name a dataset's folder",
            shown(dir)
        ))),
    }
}
