//! Submits an array, and waits until it has left the queue.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use repoquarry_progress::Watcher;

use crate::array::Array;
use crate::command::output_of;
use crate::error::{Error, Result};
use crate::options::SlurmOptions;
use crate::queue::{self, Queue};
use crate::submission;

/// Used when the cluster does not tell its own limit. It is below Slurm's default `MaxArraySize`.
const DEFAULT_ARRAY_SIZE: usize = 1000;
/// How long `squeue` may keep failing once it has worked. The controller is probably restarting.
pub(crate) const PATIENCE: Duration = Duration::from_secs(600);
/// How long `squeue` may keep failing when it has never worked.
const FIRST_PATIENCE: Duration = Duration::from_secs(5);

/// Waits for this user's jobs of that name, which an interrupted run may have left in the queue.
pub fn wait_for_earlier(name: &str, options: &SlurmOptions, watcher: &dyn Watcher) -> Result<()> {
    let clusters = submission::clusters(options);
    let queue = Queue { name, job: None, cluster: clusters.as_deref() };
    let remedy = "check that the cluster is up, or use --executor local";
    let waiting = queue::list_with_retries(&|| queue.list(), FIRST_PATIENCE, remedy, watcher)?;
    if waiting.is_empty() {
        return Ok(());
    }
    watcher.note(&format!(
        "waiting for the Slurm jobs of an earlier run; `scancel {}--user=$USER --name={name}` cancels them",
        clusters_flag(queue.cluster),
    ));
    queue::wait_until_empty(
        &|| queue.list(),
        "earlier Slurm jobs",
        waiting.len(),
        PATIENCE,
        watcher,
    )
}

/// Submits the array, and returns when none of it is in the queue, whether it worked or not.
///
/// Slurm reports a job that was cancelled while it waited as a success, so judge by its outputs.
pub fn run(array: &Array<'_>, options: &SlurmOptions, watcher: &dyn Watcher) -> Result<()> {
    if array.wanted_elements == 0 {
        return Ok(());
    }
    let clusters = submission::clusters(options);
    let limit = options.max_array_size.unwrap_or_else(|| cluster_limit(clusters.as_deref())).max(1);
    let count = array.wanted_elements.min(limit);
    let (script, record) = (array.folder.join("job.sh"), array.folder.join("submit.sh"));
    let arguments = submission::arguments(array, options, count, &script);
    save(&script, &submission::script(array, count)?)?;
    save(&record, &submission::command_line(&arguments)?)?;

    let printed = output_of(Command::new("sbatch").args(&arguments).env_remove("SBATCH_WAIT"))
        .map_err(|cause| {
            Error::Command(format!("{cause}\nthe command is in {}", record.display()))
        })?;
    let (job, cluster) = submission::job(&printed).ok_or_else(|| {
        let remedy = "pass it neither --quiet nor --test-only";
        Error::Command(format!("sbatch printed {:?} and no job id; {remedy}", printed.trim()))
    })?;
    let cluster = cluster.or(clusters.as_deref());
    watcher.note(&format!(
        "submitted Slurm job {job}, an array of {count}, with logs in {}; it outlives this command, and `scancel {}{job}` cancels it",
        array.folder.display(),
        clusters_flag(cluster),
    ));
    let queue = Queue { name: array.name, job: Some(job), cluster };
    queue::wait_until_empty(&|| queue.list(), &format!("Slurm job {job}"), count, PATIENCE, watcher)
}

fn save(path: &Path, script: &[u8]) -> Result<()> {
    fs::write(path, script).map_err(|cause| Error::Write { path: path.to_owned(), cause })
}

fn clusters_flag(clusters: Option<&str>) -> String {
    clusters.map(|names| format!("--clusters={names} ")).unwrap_or_default()
}

/// The array may go to any of the clusters, so it must fit the smallest limit.
fn cluster_limit(clusters: Option<&str>) -> usize {
    let limit = |cluster: &str| {
        let mut scontrol = Command::new("scontrol");
        scontrol.args((!cluster.is_empty()).then(|| format!("--clusters={cluster}")));
        submission::array_limit(&output_of(scontrol.args(["show", "config"])).ok()?)
    };
    clusters.unwrap_or_default().split(',').filter_map(limit).min().unwrap_or(DEFAULT_ARRAY_SIZE)
}
