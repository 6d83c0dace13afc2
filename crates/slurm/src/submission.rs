//! The text that goes to `sbatch`, and the text that comes back.

use std::ffi::OsString;
use std::path::Path;

use crate::array::Array;
use crate::error::{Error, Result};
use crate::options::SlurmOptions;

/// Writes the batch script that each element runs.
pub(crate) fn script(array: &Array<'_>, count: usize) -> Result<Vec<u8>> {
    let end = format!(" \"$SLURM_ARRAY_TASK_ID\" {count}\n");
    Ok([b"#!/bin/sh\nexec ", &*quoted(&array.command)?, end.as_bytes()].concat())
}

/// Writes a script that submits the array again.
pub(crate) fn command_line(arguments: &[OsString]) -> Result<Vec<u8>> {
    Ok([b"#!/bin/sh\nexec sbatch ", &*quoted(arguments)?, b"\n"].concat())
}

fn quoted(words: &[OsString]) -> Result<Vec<u8>> {
    shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()))
        .map_err(|_| Error::NulInSetting)
}

/// Lists the arguments of `sbatch`. It takes the last of a repeated option, so the options that the
/// wait depends on come after the user's.
pub(crate) fn arguments(
    array: &Array<'_>,
    options: &SlurmOptions,
    count: usize,
    script: &Path,
) -> Vec<OsString> {
    let named = [
        ("partition", options.partition.clone()),
        ("account", options.account.clone()),
        ("time", options.time.clone()),
        ("mem", options.memory.clone()),
        ("cpus-per-task", options.cpus.map(|cpus| cpus.to_string())),
    ];
    let throttle = options.throttle.map(|most| format!("%{most}")).unwrap_or_default();
    let fixed = [
        format!("--job-name={}", array.name),
        format!("--array=0-{}{throttle}", count - 1),
        "--parsable".to_owned(),
    ];
    // Appending keeps the log of an element that is requeued, or that shares its file.
    ["--open-mode=append".to_owned(), format!("--output={}", log_pattern(array.folder))]
        .into_iter()
        .chain(named.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?))))
        .chain(options.sbatch_args.iter().cloned())
        .chain(fixed)
        .map(OsString::from)
        .chain([script.into()])
        .collect()
}

/// Slurm expands `%` in the whole path, unless a backslash is anywhere in it.
fn log_pattern(folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    if folder.contains('\\') {
        format!("{}/all.log", folder.replace('\\', r"\\"))
    } else {
        format!("{}/%A_%a.log", folder.replace('%', "%%"))
    }
}

/// The clusters that the user's own arguments send the array to, with commas between them.
pub(crate) fn clusters(options: &SlurmOptions) -> Option<String> {
    let mut words = options.sbatch_args.iter().map(String::as_str);
    let mut named = std::env::var("SBATCH_CLUSTERS").ok();
    while let Some(word) = words.next() {
        let value = match word.split_once('=') {
            Some(("--clusters" | "--cluster", value)) => Some(value),
            _ if matches!(word, "--clusters" | "--cluster" | "-M") => words.next(),
            _ => word.strip_prefix("-M"),
        };
        named = value.map(|value| value.trim().to_owned()).or(named);
    }
    named.filter(|names| !names.is_empty())
}

/// Reads the job's id and cluster from what `sbatch --parsable` printed. A site's wrapper may add
/// lines, or print `Submitted batch job 7 on cluster a` whatever it was asked.
pub(crate) fn job(printed: &str) -> Option<(u64, Option<&str>)> {
    printed.lines().rev().find_map(|line| {
        let (line, separator) = match line.split_once("Submitted batch job ") {
            Some((_, rest)) => (rest, " on cluster "),
            None => (line, ";"),
        };
        let mut fields = line.trim().split(separator);
        Some((fields.next()?.parse().ok()?, fields.next()))
    })
}

/// Reads the largest size of an array from `scontrol show config`.
pub(crate) fn array_limit(config: &str) -> Option<usize> {
    let settings = config.split(['\n', ',']).filter_map(|setting| {
        let mut words = setting.rsplit('=').map(str::trim);
        let (value, name) = (words.next()?, words.next()?.to_ascii_lowercase());
        matches!(&*name, "maxarraysize" | "max_array_tasks").then(|| value.parse().ok())?
    });
    settings.min()
}
