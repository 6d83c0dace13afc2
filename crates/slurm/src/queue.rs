//! Watches jobs until they have left the queue.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use repoquarry_progress::Watcher;

use crate::command::output_of;
use crate::error::{Error, Result};

/// Any job may wait for one of these reasons, so they are not reported.
const ROUTINE_REASONS: [&str; 7] = [
    "None",
    "Priority",
    "Resources",
    "JobArrayTaskLimit",
    "WaitingForScheduling",
    "Prolog",
    "Cleaning",
];
/// A job whose reason holds one of these will not start without the user's help.
const LASTING_REASONS: [&str; 9] = [
    "held",
    "neversatisfied",
    "badconstraints",
    "invalid",
    "notallowed",
    "perjob",
    "partitionconfig",
    "partitionnodelimit",
    "partitiontimelimit",
];

/// This user's jobs of one name.
pub(crate) struct Queue<'a> {
    pub name: &'a str,
    /// The id of one array, to list only its elements.
    pub job: Option<u64>,
    pub cluster: Option<&'a str>,
}

/// One element of an array that is not over.
#[derive(Debug, PartialEq)]
pub(crate) struct Element {
    pub job: u64,
    /// Why it has not started, if it has not.
    pub reason: Option<String>,
}

type List<'a> = &'a dyn Fn() -> Result<Vec<Element>, String>;

impl Queue<'_> {
    pub(crate) fn list(&self) -> Result<Vec<Element>, String> {
        // Jobs are listed by name, because squeue fails for an id that it has forgotten.
        // `--all` includes hidden partitions.
        let mut squeue = Command::new("squeue");
        squeue.args(["--noheader", "--array", "--all", "--format=%F|%T|%r"]);
        // Slurm has `--me` only from version 20.02 on.
        squeue.arg(format!("--user={}", output_of(Command::new("id").arg("-u"))?.trim()));
        squeue.arg(format!("--name={}", self.name));
        squeue.args(self.cluster.map(|name| format!("--clusters={name}")));
        // A user's default filters would hide jobs, and so end the wait early.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
                squeue.env_remove(name);
            }
        }
        let printed = output_of(&mut squeue)?;
        let elements = printed.lines().filter_map(element);
        Ok(elements.filter(|it| self.job.is_none_or(|job| job == it.job)).collect())
    }
}

fn element(line: &str) -> Option<Element> {
    let mut fields = line.trim().splitn(3, '|');
    let (job, state, reason) = (fields.next()?.parse().ok()?, fields.next()?, fields.next()?);
    let is_waiting = matches!(state, "PENDING" | "REQUEUE_HOLD" | "RESV_DEL_HOLD" | "SPECIAL_EXIT");
    Some(Element { job, reason: is_waiting.then(|| reason.to_owned()) })
}

/// Returns once the list is empty. Each unusual reason for waiting is reported once.
pub(crate) fn wait_until_empty(
    list: List<'_>,
    jobs: &str,
    total: usize,
    patience: Duration,
    watcher: &dyn Watcher,
) -> Result<()> {
    let remedy = "the jobs may still be running: run the same command again to wait for them";
    let (start, mut reported) =
        (Instant::now(), BTreeSet::from(ROUTINE_REASONS.map(str::to_owned)));
    let activity = watcher.start(jobs);
    loop {
        let elements = list_with_retries(list, patience, remedy, watcher)?;
        watcher.report(activity.task(), total.saturating_sub(elements.len()) as u64, total as u64);
        if elements.is_empty() {
            return Ok(());
        }
        for Element { job, reason } in elements {
            if let Some(reason) = reason.filter(|reason| reported.insert(reason.clone())) {
                report_reason(job, &reason, watcher);
            }
        }
        pause(start, watcher)?;
    }
}

fn report_reason(job: u64, reason: &str, watcher: &dyn Watcher) {
    if LASTING_REASONS.iter().any(|part| reason.to_ascii_lowercase().contains(part)) {
        watcher.warn(&format!(
            "Slurm job {job} will not start as it is ({reason}); release or change it with scontrol, or `scancel {job}` and run again"
        ));
    } else {
        watcher.note(&format!("Slurm job {job} is waiting: {reason}"));
    }
}

/// Asks for the list until `squeue` gives it. After `patience` it fails, and offers `remedy`.
pub(crate) fn list_with_retries(
    list: List<'_>,
    patience: Duration,
    remedy: &str,
    watcher: &dyn Watcher,
) -> Result<Vec<Element>> {
    let (start, mut is_reported) = (Instant::now(), false);
    loop {
        match list() {
            Err(cause) if start.elapsed() < patience => {
                if !std::mem::replace(&mut is_reported, true) {
                    watcher.note(&format!("{cause}; trying again"));
                }
                pause(start, watcher)?;
            }
            result => return result.map_err(|cause| Error::Command(format!("{cause}\n{remedy}"))),
        }
    }
}

/// The pause grows with the wait, so that short jobs are noticed soon and long ones spare the
/// controller.
fn pause(start: Instant, watcher: &dyn Watcher) -> Result<()> {
    const STEP: Duration = Duration::from_millis(100);
    let end = Instant::now() + (start.elapsed() / 5).clamp(3 * STEP, Duration::from_secs(30));
    while Instant::now() < end {
        if watcher.is_cancelled() {
            return Err(Error::Cancelled);
        }
        thread::sleep(STEP);
    }
    Ok(())
}
