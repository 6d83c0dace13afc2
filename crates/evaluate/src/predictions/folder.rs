//! Which files of a folder hold a run's predictions.
//!
//! Each time lm-evaluation-harness runs, it adds `MODEL/results_TIME.json` and, for each task,
//! `MODEL/samples_TASK_TIME.jsonl` to its output folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// How the names of an export's tasks start.
const OUR_TASKS: &str = "repoquarry";

pub(super) fn files(path: &Path, notes: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let unreadable = |cause| repoquarry_records::Error::Open { path: path.to_owned(), cause };
    let mut files = match path.metadata().map_err(unreadable)?.is_dir() {
        true => repoquarry_records::table_files(path)?,
        false => vec![path.to_owned()],
    };
    files.retain(|file| !is_results(file));
    if files.is_empty() {
        let cause = "it holds only lm-evaluation-harness's totals, and no predictions";
        let remedy = "run the harness with --log_samples, and give its output folder";
        return Err(Error::predictions(path.display(), cause, remedy));
    }

    let samples: Vec<_> = files.iter().filter_map(|file| Samples::of(file)).collect();
    let has_our_tasks = samples.iter().any(|samples| samples.task.starts_with(OUR_TASKS));
    let (mut passed_over, mut models) = (BTreeSet::new(), BTreeSet::new());
    for this in &samples {
        let is_rerun = |other: &Samples<'_>| {
            (other.file.parent(), other.task) == (this.file.parent(), this.task)
                && other.time > this.time
        };
        let reason = if has_our_tasks && !this.task.starts_with(OUR_TASKS) {
            "it is of another benchmark"
        } else if samples.iter().any(is_rerun) {
            "its task was run again later"
        } else {
            models.insert(this.file.parent().and_then(Path::file_name));
            continue;
        };
        notes.push(format!("{} was passed over, because {reason}.", this.file.display()));
        passed_over.insert(this.file);
    }
    if models.len() > 1 {
        notes.push(format!(
            "The samples in several folders of {} count as one run. If they are of different models, \
             give each folder on its own.",
            path.display()
        ));
    }
    Ok(files.iter().filter(|file| !passed_over.contains(file.as_path())).cloned().collect())
}

/// The most tokens of a prompt that the harness kept, if the results beside its samples tell.
pub(crate) fn prompt_limit(samples: &Path) -> Option<u64> {
    let Samples { task, time, .. } = Samples::of(samples)?;
    let results = std::fs::read(samples.with_file_name(format!("results_{time}.json"))).ok()?;
    let results: serde_json::Value = serde_json::from_slice(&results).ok()?;
    // An API that is sent text, and not tokens, gets all of it.
    let (config, generation) = (&results["config"], &results["configs"][task]["generation_kwargs"]);
    let arguments = config["model_args"]
        .to_string()
        .to_lowercase()
        .replace(|it: char| !it.is_alphanumeric(), "");
    let sends_text = ["tokenizerbackendnone", "tokenizerbackendnull", "tokenizedrequestsfalse"];
    if config["model"].as_str()?.contains("chat")
        || sends_text.iter().any(|it| arguments.contains(it))
    {
        return None;
    }
    Some(results["max_length"].as_u64()?.saturating_sub(generation["max_gen_toks"].as_u64()?))
}

/// The name of a file of the harness's samples.
struct Samples<'a> {
    file: &'a Path,
    task: &'a str,
    time: &'a str,
}

impl<'a> Samples<'a> {
    fn of(file: &'a Path) -> Option<Self> {
        let (name, time) = name_and_time(file, ".jsonl")?;
        Some(Self { file, task: name.strip_prefix("samples_")?, time })
    }
}

/// With `--output_path NAME.json`, the results have that name in front of their time.
fn is_results(file: &Path) -> bool {
    name_and_time(file, ".json").is_some()
}

fn name_and_time<'a>(file: &'a Path, extension: &str) -> Option<(&'a str, &'a str)> {
    const TIME: &[u8] = b"0000-00-00T00-00-00";
    let (name, time) = file.file_name()?.to_str()?.strip_suffix(extension)?.rsplit_once('_')?;
    let shape = time.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    shape.take(TIME.len()).eq(TIME.iter().copied()).then_some((name, time))
}
