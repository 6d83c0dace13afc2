//! Mines a history, from where an earlier run stopped if it can.

use repoquarry_extract::{Checkpoint, KeptCommit, Repository, Sink};

use super::{Summary, Worker};
use crate::cache::{Cache, Entry, Inputs, Writer};
use crate::event::Activity;
use crate::fault::Stop;

pub(super) fn mine(
    worker: &Worker<'_>,
    repository: &Repository,
    tip: &str,
    inputs: &Inputs,
    activity: &Activity<'_>,
    out: &mut Writer,
) -> Result<Summary, Stop> {
    let (summary, checkpoint) =
        match resume(worker.cache, repository, tip, inputs, activity.task())? {
            Some((base, checkpoint)) => {
                out.start_with(&base)?;
                (base.summary, checkpoint)
            }
            None => Default::default(),
        };
    let mut recorder = Recorder { out, activity, summary };
    let checkpoint = repository.mine(&worker.rules, checkpoint, tip, &mut recorder)?;
    worker.cache.writer(&checkpoint_of(inputs))?.finish(&checkpoint)?;
    Ok(Summary {
        roots: checkpoint.roots().map(str::to_owned).collect(),
        skipped: checkpoint.skipped().clone(),
        ..recorder.summary
    })
}

fn checkpoint_of(inputs: &Inputs) -> Inputs {
    inputs.clone().with("task", "checkpoint")
}

/// The result and checkpoint of the newest ancestor that was mined under the same settings.
fn resume(
    cache: &Cache,
    repository: &Repository,
    tip: &str,
    inputs: &Inputs,
    task: &str,
) -> Result<Option<(Entry<Summary>, Checkpoint)>, Stop> {
    let runs = cache.earlier(task);
    let comparable = runs.iter().filter(|earlier| inputs.changes_from(earlier) == ["commit"]);
    let commits: Vec<&str> = comparable.filter_map(|earlier| earlier.get("commit")).collect();
    if commits.is_empty() {
        return Ok(None);
    }
    let ancestor = repository.find_ancestor(tip, |commit, _| commits.contains(&commit))?;
    Ok(ancestor.and_then(|commit| {
        let base = inputs.clone().with("commit", commit);
        Some((cache.get(&base)?, cache.get(&checkpoint_of(&base))?.summary))
    }))
}

struct Recorder<'a> {
    out: &'a mut Writer,
    activity: &'a Activity<'a>,
    summary: Summary,
}

impl Sink for Recorder<'_> {
    type Error = Stop;

    fn keep(&mut self, commit: KeptCommit) -> Result<(), Stop> {
        self.summary.kept_commits += 1;
        self.summary.assertions += commit.files.iter().map(|it| it.rows.len() as u64).sum::<u64>();
        Ok(self.out.push(&commit)?)
    }

    fn progress(&mut self, done: usize, total: usize) {
        self.activity.progress(done as u64, total as u64);
    }
}
