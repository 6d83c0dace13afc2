//! Runs a plan's tasks as a Slurm job array.

mod queue;
mod submission;
#[cfg(all(test, unix))]
mod tests;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use self::queue::Queue;
use crate::error::{At, Error, Result};
use crate::event::{Activity, Event, Observer};
use crate::options::SlurmOptions;

/// Below Slurm's default `MaxArraySize`, for when the cluster does not tell its own.
const DEFAULT_ARRAY_SIZE: usize = 1000;
/// How long `squeue` may fail. Once it has worked, that is most likely a controller restarting.
const PATIENCE: Duration = Duration::from_secs(600);
const FIRST_PATIENCE: Duration = Duration::from_secs(5);

/// What to submit.
pub(crate) struct Array<'a> {
    /// The job's name, of `[a-z0-9-]`.
    pub name: &'a str,
    /// Where the script and the logs go. It exists, and is absolute.
    pub folder: &'a Path,
    pub worker: &'a Path,
    pub plan: &'a Path,
    pub tasks: usize,
}

/// Fails unless Slurm's commands are on `PATH`.
pub(crate) fn check_installed() -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_missing = |name: &&str| !env::split_paths(&path).any(|it| it.join(name).is_file());
    match ["sbatch", "squeue"].into_iter().find(is_missing) {
        None => Ok(()),
        Some(name) => Err(Error::Slurm(format!(
            "{name} is not on PATH; run on a login node, load the cluster's slurm module, or use --executor local"
        ))),
    }
}

/// Waits for this user's jobs of that name that an interrupted run left in the queue.
pub(crate) fn wait_for_earlier(name: &str, observer: Observer<'_>) -> Result<()> {
    let queue = Queue { name, job: None, cluster: None };
    let waiting =
        queue::patiently(&|| queue.list(), FIRST_PATIENCE, observer).map_err(|cause| {
            Error::Slurm(format!("{cause}\ncheck that the cluster is up, or use --executor local"))
        })?;
    if waiting.is_empty() {
        return Ok(());
    }
    observer(Event::Note(&format!(
        "waiting for the Slurm jobs of an earlier run; `scancel --me --name={name}` cancels them"
    )));
    let activity = Activity::start(observer, "earlier Slurm jobs".to_owned());
    queue::drain(&|| queue.list(), waiting.len(), PATIENCE, &activity, observer)
}

/// Submits the array, and returns when none of it is in the queue, whether it worked or not.
pub(crate) fn run(array: &Array<'_>, options: &SlurmOptions, observer: Observer<'_>) -> Result<()> {
    if array.tasks == 0 {
        return Ok(());
    }
    let count = array.tasks.min(options.max_array_size.unwrap_or_else(cluster_limit).max(1));
    let (script, record) = (array.folder.join("job.sh"), array.folder.join("submit.sh"));
    let arguments = submission::arguments(array, options, count, &script);
    fs::write(&script, submission::script(array, count)?).at(&script)?;
    fs::write(&record, submission::command_line(&arguments)?).at(&record)?;

    let printed = ask(Command::new("sbatch").args(&arguments).env_remove("SBATCH_WAIT")).map_err(
        |cause| Error::Slurm(format!("{cause}\nthe command is in {}", record.display())),
    )?;
    let (job, cluster) = submission::job(&printed).ok_or_else(|| {
        let remedy = "pass it neither --quiet nor --test-only";
        Error::Slurm(format!("sbatch printed {:?} and no job id; {remedy}", printed.trim()))
    })?;
    observer(Event::Note(&format!(
        "submitted Slurm job {job}, an array of {count}, with logs in {}; it outlives this command, and `scancel {}{job}` cancels it",
        array.folder.display(),
        cluster.map(|name| format!("--clusters={name} ")).unwrap_or_default(),
    )));
    let queue = Queue { name: array.name, job: Some(job), cluster };
    let activity = Activity::start(observer, format!("Slurm job {job}"));
    queue::drain(&|| queue.list(), count, PATIENCE, &activity, observer)
}

fn cluster_limit() -> usize {
    let config = ask(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    submission::array_limit(&config).unwrap_or(DEFAULT_ARRAY_SIZE)
}

/// What a command prints, or why it failed in its own words.
fn ask(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().display().to_string();
    match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => {
            let said = String::from_utf8_lossy(&output.stderr);
            Err(format!("{name} failed ({}): {}", output.status, said.trim()))
        }
        Err(cause) => Err(format!("cannot run {name}: {cause}")),
    }
}
