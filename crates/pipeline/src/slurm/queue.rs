//! Watches jobs until they have left the queue.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use super::ask;
use crate::error::{Error, Result};
use crate::event::{Activity, Event, Observer};

/// Reasons that are part of any job's life.
const ROUTINE: [&str; 7] = [
    "None",
    "Priority",
    "Resources",
    "JobArrayTaskLimit",
    "WaitingForScheduling",
    "Prolog",
    "Cleaning",
];
/// Parts of the reasons, in lower case, that time alone does not lift.
const LASTING: [&str; 9] = [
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
pub(super) struct Queue<'a> {
    pub name: &'a str,
    /// Narrows them to one array.
    pub job: Option<u64>,
    pub cluster: Option<&'a str>,
}

/// One element of an array that is not over.
#[derive(Debug, PartialEq)]
pub(super) struct Element {
    pub job: u64,
    /// Why it has not started, if it has not.
    pub reason: Option<String>,
}

type List<'a> = &'a dyn Fn() -> Result<Vec<Element>, String>;

impl Queue<'_> {
    pub(super) fn list(&self) -> Result<Vec<Element>, String> {
        // By name, since squeue fails for an id that it has forgotten. `--all` is for hidden
        // partitions.
        let mut squeue = Command::new("squeue");
        squeue.args(["--noheader", "--array", "--all", "--me", "--format=%F|%T|%r"]);
        squeue.arg(format!("--name={}", self.name));
        squeue.args(self.cluster.map(|name| format!("--clusters={name}")));
        // A user's default filters would hide jobs, and so end the wait early.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
                squeue.env_remove(name);
            }
        }
        let printed = ask(&mut squeue)?;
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

/// Returns once the list is empty, and tells each unusual reason for waiting once.
pub(super) fn drain(
    list: List<'_>,
    total: usize,
    patience: Duration,
    activity: &Activity<'_>,
    observer: Observer<'_>,
) -> Result<()> {
    let (start, mut told) = (Instant::now(), BTreeSet::from(ROUTINE.map(str::to_owned)));
    loop {
        let elements = patiently(list, patience, observer).map_err(|cause| {
            let remedy =
                "the jobs may still be running: run the same command again to wait for them";
            Error::Slurm(format!("{cause}\n{remedy}"))
        })?;
        activity.progress(total.saturating_sub(elements.len()) as u64, total as u64);
        if elements.is_empty() {
            return Ok(());
        }
        for Element { job, reason } in elements {
            if let Some(reason) = reason.filter(|reason| told.insert(reason.clone())) {
                tell(job, &reason, observer);
            }
        }
        pause(start);
    }
}

fn tell(job: u64, reason: &str, observer: Observer<'_>) {
    if LASTING.iter().any(|part| reason.to_ascii_lowercase().contains(part)) {
        observer(Event::Warning(&format!(
            "Slurm job {job} will not start as it is ({reason}); release or change it with scontrol, or `scancel {job}` and run again"
        )));
    } else {
        observer(Event::Note(&format!("Slurm job {job} is waiting: {reason}")));
    }
}

/// The list, once `squeue` gives it, or its last failure after `patience`.
pub(super) fn patiently(
    list: List<'_>,
    patience: Duration,
    observer: Observer<'_>,
) -> Result<Vec<Element>, String> {
    let (start, mut is_told) = (Instant::now(), false);
    loop {
        match list() {
            Err(cause) if start.elapsed() < patience => {
                if !is_told {
                    observer(Event::Note(&format!("{cause}; trying again")));
                    is_told = true;
                }
                pause(start);
            }
            result => return result,
        }
    }
}

/// Short jobs are noticed soon, and long ones spare the controller.
fn pause(start: Instant) {
    thread::sleep((start.elapsed() / 5).clamp(Duration::from_millis(300), Duration::from_secs(30)));
}
