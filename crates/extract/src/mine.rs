//! Mines a history: finds the new assertions of each commit, and passes the kept commits to a sink.
//!
//! Commits are handled in *windows* of 2 to 16 MiB of changed test files, which bounds memory.
//! Files are scanned and diffs are written in parallel. Only the decision of which assertions are
//! new goes commit by commit, because it depends on all earlier commits.

use std::mem::take;

use foldhash::HashMap;
use repoquarry_progress::Watcher;

use crate::checkpoint::Checkpoint;
use crate::diff;
use crate::error::{Error, Result};
use crate::history::{CommitChanges, commits_to_mine};
use crate::kept::{KeptCommit, TestFile};
use crate::novelty::TestEdit;
use crate::repository::{Repository, object_id};
use crate::rules::Rules;
use crate::scanning::Scanning;
use crate::test_version::TestVersion;
use crate::tree::{Change, path_text};

/// A window of this size keeps all threads busy, and lets each read many versions of a file in a
/// row.
const WINDOW_BYTES_PER_THREAD: u64 = 1 << 20;

/// Batches of diffs grow to this size. A large one is quicker, but its memory only pays in a long history.
const MAX_BATCH_BYTES: u64 = 16 << 20;

/// A diff is expected to take this share of the size of its files.
const DIFF_SHARE: u64 = 8;

/// Receives the kept commits of a history, oldest first.
pub trait Sink: Send {
    /// The error that stops mining. It covers the sink's own errors and those of reading the
    /// repository.
    type Error: From<Error> + Send;

    /// Takes the next kept commit.
    fn keep(&mut self, commit: KeptCommit) -> Result<(), Self::Error>;

    /// The watcher that hears how many commits have been mined.
    fn watcher(&self) -> &dyn Watcher {
        &()
    }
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
    /// thread pool. Resuming from the returned checkpoint gives the same results as mining
    /// everything in one call.
    pub fn mine<S: Sink>(
        &self,
        rules: &Rules,
        mut checkpoint: Checkpoint,
        tip: &str,
        sink: &mut S,
    ) -> Result<Checkpoint, S::Error> {
        let commits = commits_to_mine(self, rules, object_id(tip)?, &mut checkpoint)?;
        checkpoint.tip = Some(tip.to_owned());
        let (total, mut done) = (commits.len(), 0);
        sink.watcher().report("commits", done as u64, total as u64);
        let scanning = Scanning::new(&self.objects, rules);
        let (current, waiting, ready) = Default::default();
        let mut miner = Miner {
            scanning: &scanning,
            current,
            waiting,
            waiting_bytes: 0,
            batch_bytes: window_bytes(),
            ready,
            state: checkpoint,
        };
        // A size is read just before its file, which then finds its delta in the cache. Reading the
        // file reports any damage.
        let mut windows = batches(commits, |changes| {
            let blobs = changes.tests.iter().filter_map(|file| file.change.new);
            self.objects.with_reader(|reader| blobs.filter_map(|it| reader.size(it.id).ok()).sum())
        });
        let mut scan_next = || windows.next().map(|window| (scanning.scan(&window), window));
        let mut next = scan_next();
        while let Some((scanned, window)) = next {
            done += window.len();
            // Scan the next window meanwhile, because mining this one keeps only one thread busy.
            let (mined, following) =
                rayon::join(|| miner.mine_window(window, scanned?, sink), &mut scan_next);
            mined?;
            sink.watcher().report("commits", done as u64, total as u64);
            next = following;
        }
        miner.write_diffs(sink)?;
        let Miner { current, ready, state, .. } = miner;
        ready.into_iter().try_for_each(|commit| sink.keep(commit))?;
        // Freeing the caches takes a while, so do it in the background.
        let scanners = scanning.scanners;
        rayon::spawn(move || drop((current, scanners)));
        Ok(state)
    }
}

fn window_bytes() -> u64 {
    WINDOW_BYTES_PER_THREAD * rayon::current_num_threads().clamp(2, 16) as u64
}

/// Splits `items` into consecutive batches whose weights add up to about a window's size.
fn batches<T>(items: Vec<T>, weight: impl Fn(&T) -> u64) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    let most = window_bytes();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < most
            && let Some(item) = items.next()
        {
            bytes += weight(&item);
            batch.push(item);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

struct Miner<'a> {
    scanning: &'a Scanning<'a>,
    /// The latest version of each test file that has changed since the checkpoint.
    current: HashMap<Vec<u8>, TestVersion>,
    /// Kept commits wait for their diffs, because many versions of a file are compared quicker than few.
    waiting: Vec<(KeptCommit, diff::Plan)>,
    waiting_bytes: u64,
    batch_bytes: u64,
    /// The sink takes these while the next diffs are written.
    ready: Vec<KeptCommit>,
    state: Checkpoint,
}

impl Miner<'_> {
    fn mine_window<S: Sink>(
        &mut self,
        window: Vec<CommitChanges>,
        scanned: Vec<TestVersion>,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let found = self.find_kept_commits(window, scanned)?;
        for (commit, plan) in self.plan_diffs(found)? {
            let texts: usize = commit.files.iter().map(|it| it.text.len()).sum();
            self.waiting_bytes += texts as u64 + plan.bytes / DIFF_SHARE;
            self.waiting.push((commit, plan));
            if self.waiting_bytes >= self.batch_bytes {
                self.write_diffs(sink)?;
                self.batch_bytes = MAX_BATCH_BYTES.min(self.batch_bytes + self.batch_bytes / 8);
            }
        }
        Ok(())
    }

    /// The kept commits of a window, each with the production changes since the kept commit before
    /// it.
    fn find_kept_commits(
        &mut self,
        window: Vec<CommitChanges>,
        scanned: Vec<TestVersion>,
    ) -> Result<Vec<(KeptCommit, Vec<Change>)>> {
        let mut scanned = scanned.into_iter();
        let mut found = Vec::new();
        for mut changes in window {
            take(&mut changes.production)
                .into_iter()
                .for_each(|change| self.state.record_production_change(change));
            let files =
                self.new_rows(&changes, scanned.by_ref().take(changes.tests.len()).collect())?;
            if !files.is_empty() {
                let (sha, timestamp) =
                    (changes.commit.id.to_string(), changes.commit.authored.iso_8601());
                let committer_time = changes.commit.committed.instant.as_second();
                let (diff, diff_has_credentials) = Default::default();
                let commit = KeptCommit {
                    sha,
                    timestamp,
                    committer_time,
                    diff,
                    diff_has_credentials,
                    files,
                };
                found.push((commit, self.state.take_production_changes()));
            }
        }
        Ok(found)
    }

    /// The test files of one commit that have new assertions. `new` holds the scanned version of
    /// each changed test file.
    fn new_rows(
        &mut self,
        changes: &CommitChanges,
        new: Vec<TestVersion>,
    ) -> Result<Vec<TestFile>> {
        let tests = || changes.tests.iter();
        let mut old = Vec::with_capacity(new.len());
        for file in tests() {
            // A file that is not in `current` last changed before the checkpoint.
            let cached = self.current.remove(file.old_path());
            let read = |reader: &_| self.scanning.read(reader, file.old_path(), file.change.old);
            old.push(
                cached.map_or_else(|| self.scanning.objects.with_reader(read), Ok::<_, Error>)?,
            );
        }
        let edits =
            tests().zip(&old).zip(&new).map(|((file, old), new)| TestEdit::new(file, old, new));
        let rows = self.state.seen.new_rows(self.scanning.rules.set, &edits.collect::<Vec<_>>());

        let mut files = Vec::new();
        for ((file, version), rows) in tests().zip(new).zip(rows) {
            let path = path_text(&file.change.path);
            if !version.skipped.is_empty() {
                version.report(&mut self.state.skipped, &changes.commit.id.to_string(), &path);
            }
            if !rows.is_empty() {
                files.push(TestFile { path: path.into_owned(), text: version.text.clone(), rows });
            }
            if file.change.new.is_some() {
                self.current.insert(file.change.path.clone(), version);
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn plan_diffs(
        &self,
        found: Vec<(KeptCommit, Vec<Change>)>,
    ) -> Result<Vec<(KeptCommit, diff::Plan)>> {
        let limits = self.scanning.rules.limits;
        let plans = self
            .scanning
            .objects
            .map(&found, |reader, (_, it)| diff::plan(reader, it.clone(), limits))?;
        Ok(found.into_iter().map(|(commit, _)| commit).zip(plans).collect())
    }

    fn write_diffs<S: Sink>(&mut self, sink: &mut S) -> Result<(), S::Error> {
        let (mut commits, plans): (Vec<_>, Vec<_>) = self.waiting.drain(..).unzip();
        let (flushed, diffs) = rayon::join(
            || self.ready.drain(..).try_for_each(|commit| sink.keep(commit)),
            || diff::write(self.scanning.objects, plans, self.scanning.rules),
        );
        flushed?;
        for (commit, diff) in commits.iter_mut().zip(diffs?) {
            (commit.diff, commit.diff_has_credentials) = (diff.text, diff.has_credentials);
            for (path, reason) in diff.skipped {
                self.state.skipped.add(&commit.sha, &path_text(&path), reason);
            }
        }
        (self.ready, self.waiting_bytes) = (commits, 0);
        Ok(())
    }
}
