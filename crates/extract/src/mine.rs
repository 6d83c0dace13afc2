//! Walks a history in windows of commits. Within a window, files are scanned and diffs written in
//! parallel; only the decision of what is new goes commit by commit.

use std::mem::take;

use foldhash::HashMap;
use repoquarry_python::Scanner;

use crate::checkpoint::Checkpoint;
use crate::diff;
use crate::error::{Error, Result};
use crate::history::{Step, steps};
use crate::kept::{KeptCommit, TestFile};
use crate::novelty::Edit;
use crate::reading::Reading;
use crate::repository::{Repository, object_id};
use crate::rules::Rules;
use crate::tree::{Blob, Change, path_text};
use crate::version::Version;

/// Source text in flight at once: enough to keep threads busy and deltas short.
const WINDOW_BYTES: u64 = 16 << 20;

/// Receives the kept commits of a history, oldest first.
pub trait Sink: Send {
    /// What can stop the mining.
    type Error: From<Error> + Send;

    /// Takes the next kept commit.
    fn keep(&mut self, commit: KeptCommit) -> Result<(), Self::Error>;

    /// Learns how many of the commits to mine are done.
    fn progress(&mut self, _done: usize, _total: usize) {}
}

impl Sink for Vec<KeptCommit> {
    type Error = Error;

    fn keep(&mut self, commit: KeptCommit) -> Result<()> {
        self.push(commit);
        Ok(())
    }
}

impl Repository {
    /// Mines the first-parent chain from the checkpoint up to the commit `tip`, on rayon's current
    /// pool. Mining in several goes gives what mining in one does.
    pub fn mine<S: Sink>(
        &self,
        rules: &Rules,
        mut checkpoint: Checkpoint,
        tip: &str,
        sink: &mut S,
    ) -> Result<Checkpoint, S::Error> {
        let steps = steps(self, rules, object_id(tip)?, &mut checkpoint)?;
        checkpoint.tip = Some(tip.to_owned());
        let (total, mut done) = (steps.len(), 0);
        sink.progress(done, total);
        let reading = Reading { objects: &self.objects, rules, scanner: Scanner::default() };
        let mut miner = Miner { reading: &reading, current: HashMap::default(), state: checkpoint };
        let mut windows = batches(steps, |step| step.tests.iter().map(|(_, size)| size).sum());
        let mut scan_next = || windows.next().map(|window| (reading.scan(&window), window));
        let (mut next, mut ready) = (scan_next(), Vec::new());
        while let Some((scanned, window)) = next {
            done += window.len();
            // Scanning ahead fills the threads that deciding and the sink would leave idle.
            let (mined, following) =
                rayon::join(|| miner.window(window, scanned?, &mut ready, sink), &mut scan_next);
            mined?;
            sink.progress(done, total);
            next = following;
        }
        ready.into_iter().try_for_each(|commit| sink.keep(commit))?;
        let Miner { current, state, .. } = miner;
        // Freeing a million small results takes a while, and nothing need wait for it.
        let scanner = reading.scanner;
        rayon::spawn(move || drop((current, scanner)));
        Ok(state)
    }
}

/// Consecutive items, cut where their weight passes the window's.
fn batches<T>(items: Vec<T>, weight: impl Fn(&T) -> u64) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < WINDOW_BYTES
            && let Some(item) = items.next()
        {
            bytes += weight(&item);
            batch.push(item);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

struct Miner<'a> {
    reading: &'a Reading<'a>,
    /// The latest version of each test file that has changed since the checkpoint.
    current: HashMap<Vec<u8>, Version>,
    state: Checkpoint,
}

impl Miner<'_> {
    /// Mines one window. Its last commits are left in `ready`, to be kept beside later work.
    fn window<S: Sink>(
        &mut self,
        window: Vec<Step>,
        scanned: Vec<(Version, String)>,
        ready: &mut Vec<KeptCommit>,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let found = self.find(window, scanned)?;
        for batch in batches(self.plan(found)?, |(_, plan)| plan.bytes) {
            let flush = || ready.drain(..).try_for_each(|commit| sink.keep(commit));
            let (flushed, kept) = rayon::join(flush, || self.finish(batch));
            flushed?;
            *ready = kept?;
        }
        Ok(())
    }

    /// The kept commits of a window, each with the production changes that lead to it.
    fn find(
        &mut self,
        window: Vec<Step>,
        scanned: Vec<(Version, String)>,
    ) -> Result<Vec<(KeptCommit, Vec<Change>)>> {
        let mut scanned = scanned.into_iter();
        let mut found = Vec::new();
        for mut step in window {
            take(&mut step.production).into_iter().for_each(|change| self.state.note(change));
            let files = self.new_rows(&step, scanned.by_ref().take(step.tests.len()).collect())?;
            if !files.is_empty() {
                let (sha, timestamp) =
                    (step.commit.id.to_string(), step.commit.authored.iso_8601());
                let commit = KeptCommit { sha, timestamp, diff: String::new(), files };
                found.push((commit, self.state.take_pending()));
            }
        }
        Ok(found)
    }

    fn new_rows(&mut self, step: &Step, new: Vec<(Version, String)>) -> Result<Vec<TestFile>> {
        let pairs = || step.tests.iter().map(|(pair, _)| pair);
        let mut old = Vec::with_capacity(new.len());
        for pair in pairs() {
            // A file that is not at hand last changed before the checkpoint.
            let at_hand = self.current.remove(pair.old_path());
            old.push(at_hand.map_or_else(|| self.read_again(pair.change.old), Ok)?);
        }
        let edits =
            pairs().zip(&old).zip(&new).map(|((pair, old), (new, _))| Edit { pair, old, new });
        let rows = self.state.memory.admit(self.reading.rules.set, &edits.collect::<Vec<_>>());

        let (mut files, sha) = (Vec::new(), step.commit.id.to_string());
        for ((pair, (version, mut text)), rows) in pairs().zip(new).zip(rows) {
            let path = path_text(&pair.change.path);
            version.report(&mut self.state.skipped, &sha, &path);
            if let Some(end) = rows.iter().map(|row| row.prefix_len).max() {
                text.truncate(end);
                files.push(TestFile { path: path.into_owned(), text, rows });
            }
            if pair.change.new.is_some() {
                self.current.insert(pair.change.path.clone(), version);
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn read_again(&self, blob: Option<Blob>) -> Result<Version> {
        let Some(blob) = blob else { return Ok(Version::default()) };
        self.reading.objects.with_reader(|reader| {
            Ok(Version::read(
                reader,
                &self.reading.scanner,
                self.reading.rules,
                blob,
                reader.size(blob.id)?,
            )?
            .0)
        })
    }

    fn plan(&self, found: Vec<(KeptCommit, Vec<Change>)>) -> Result<Vec<(KeptCommit, diff::Plan)>> {
        let limits = self.reading.rules.limits;
        let plans = self
            .reading
            .objects
            .map(&found, |reader, (_, it)| diff::plan(reader, it.clone(), limits))?;
        Ok(found.into_iter().map(|(commit, _)| commit).zip(plans).collect())
    }

    fn finish(&mut self, batch: Vec<(KeptCommit, diff::Plan)>) -> Result<Vec<KeptCommit>> {
        let (mut commits, plans): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        for (commit, diff) in commits.iter_mut().zip(diff::write(self.reading.objects, plans)?) {
            commit.diff = diff.text;
            for (path, reason) in diff.skipped {
                self.state.skipped.add(&commit.sha, &path_text(&path), reason);
            }
        }
        Ok(commits)
    }
}
