//! The rows that predictions are scored against, without their prefixes.
//!
//! These are held in memory and the predictions stream past, because a raw prediction is much
//! longer than a target. A suite is read only once an id is not among the rows read so far.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use repoquarry_export::{LabelledRow, Role, Source, Suites};
use repoquarry_judge::{NotRun, Site};
use repoquarry_progress::{Cancelled, Watcher};
use repoquarry_score::{
    DocstringScores, Labels, Miss, Samples, Scores, Slot, Task, template_docstring,
};

use crate::error::{Error, Result};
use crate::execution::{Attempt, attempt};

pub(crate) struct Row {
    /// The id, the target and the [hint](Self::hint), in one allocation.
    texts: Box<str>,
    id_end: usize,
    target_end: usize,
    assertion_type: Arc<str>,
    pub commit: Arc<Commit>,
    pub slot: Slot,
    role: Option<Role>,
    hard: bool,
    trivial: Option<bool>,
    /// It is kept only if the tests are to be run.
    pub site: Option<Box<Result<Site, NotRun>>>,
}

/// What the rows of one commit share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Commit {
    pub suite: &'static str,
    pub repo_id: String,
    pub sha: String,
    year: Option<u16>,
    since_cut: Option<u32>,
}

impl Row {
    pub(crate) fn id(&self) -> &str {
        &self.texts[..self.id_end]
    }

    pub(crate) fn target(&self) -> &str {
        &self.texts[self.id_end..self.target_end]
    }

    /// The target of the assertion above, or the signature of a docstring's function.
    pub(crate) fn hint(&self) -> &str {
        &self.texts[self.target_end..]
    }

    pub(crate) fn labels(&self) -> Labels<'_> {
        let Commit { suite, repo_id, sha, year, since_cut } = &*self.commit;
        let mut labels = Labels::new(suite, repo_id, sha);
        (labels.role, labels.year, labels.hard) = (self.role.map(Role::name), *year, self.hard);
        (labels.trivial, labels.commits_since_cut) = (self.trivial, *since_cut);
        labels.language = self.slot.language.conventions().name;
        labels
    }
}

pub(crate) struct Rows {
    pub folder: PathBuf,
    pub suites: Suites,
    pub task: Task,
    pub runs_tests: bool,
    /// The suites still to read, with their sizes. The likeliest to be needed is last.
    unread: Vec<(&'static str, u64)>,
    pub all: Vec<Row>,
    /// Places in `all`, by the hash of the id.
    by_id: HashTable<usize>,
    hasher: RandomState,
    /// How many rows were left out because another has their id.
    pub repeated: u64,
}

impl Rows {
    pub(crate) fn open(folder: &Path, runs_tests: bool, watcher: &dyn Watcher) -> Result<Self> {
        let suites = Suites::open_watched(folder, watcher).map_err(|error| match error {
            repoquarry_export::Error::Cancelled => Error::Cancelled(Cancelled),
            other => other.into(),
        })?;
        let mut unread = suites.sizes();
        unread.sort_by_key(|(suite, _)| {
            (*suite != "train", suite.ends_with("test"), !suite.starts_with("ir"))
        });
        let (all, by_id, hasher) = Default::default();
        let task = match suites.settings().map(|it| it.from) {
            Some(Source::Docstrings) => Task::Docstrings,
            _ => Task::Assertions,
        };
        Ok(Self {
            folder: folder.to_owned(),
            suites,
            task,
            runs_tests,
            unread,
            all,
            by_id,
            hasher,
            repeated: 0,
        })
    }

    /// The place in `all` of the row with this id, if its suite has been read.
    pub(crate) fn find(&self, id: &str) -> Option<usize> {
        self.by_id.find(self.hasher.hash_one(id), |place| self.all[*place].id() == id).copied()
    }

    /// Reads one more suite, and says whether there was one.
    pub(crate) fn read_another_suite(&mut self, watcher: &dyn Watcher) -> Result<bool> {
        let Some((suite, size)) = self.unread.pop() else { return Ok(false) };
        let (start, reading) =
            (self.all.len(), watcher.start_counting(format!("Reading {suite}"), size));
        let all = Mutex::new(&mut self.all);
        self.suites.for_each_batch(suite, |batch| {
            let (count, mut batch) = (batch.len(), compact(suite, batch, self.runs_tests));
            all.lock().unwrap_or_else(PoisonError::into_inner).append(&mut batch);
            reading.advance(count as u64).map_err(Error::from)
        })?;

        let Self { all, by_id, hasher, repeated, .. } = self;
        by_id.reserve(all.len() - start, |place| hasher.hash_one(all[*place].id()));
        let mut place = start;
        while let Some(row) = all.get(place) {
            let has_id = |other: &usize| all[*other].id() == row.id();
            match by_id
                .entry(hasher.hash_one(row.id()), has_id, |other| hasher.hash_one(all[*other].id()))
            {
                Entry::Vacant(entry) => {
                    entry.insert(place);
                    place += 1;
                }
                Entry::Occupied(_) => {
                    all.swap_remove(place);
                    *repeated += 1;
                }
            }
        }
        Ok(true)
    }

    /// The names of the baselines, in the order of [`Self::baselines`].
    pub(crate) fn baseline_names(&self) -> &'static [&'static str] {
        match self.task {
            Task::Docstrings => &["template"],
            _ => &["commonest_target", "target_above"],
        }
    }

    /// The scores of the baselines on a row. One that has nothing to predict is wrong.
    pub(crate) fn baselines(&self, row: &Row) -> [Samples; 2] {
        if self.task == Task::Docstrings {
            let template = template_docstring(row.hint());
            return [
                DocstringScores::of(&template, row.target(), row.hint()).into(),
                Samples::default(),
            ];
        }
        self.guesses(row).map(|(scores, reading)| match scores.exact_match {
            true => scores.into(),
            false => Samples::from(scores).with_miss(Miss::of(&reading, row.target())),
        })
    }

    pub(crate) fn baseline_attempts(&self, row: &Row) -> [Attempt; 2] {
        self.guesses(row)
            .map(|(scores, reading)| attempt(&reading, scores.exact_match, row.target()))
    }

    fn guesses<'a>(&'a self, row: &'a Row) -> [(Scores, repoquarry_score::Reading<'a>); 2] {
        let commonest = self.suites.commonest_targets().get(&*row.assertion_type);
        // Targets continue the whole prefix, whatever an export has moved.
        [commonest.map_or("", String::as_str), row.hint()]
            .map(|guess| Scores::with_reading(row.slot.with_moved(""), guess, row.target()))
    }

    pub(crate) fn has_training_rows(&self) -> bool {
        !self.suites.commonest_targets().is_empty()
    }
}

/// The rows of a batch, with one copy of what they share.
fn compact(suite: &'static str, batch: Vec<LabelledRow>, keeps_sites: bool) -> Vec<Row> {
    let mut types: HashSet<Arc<str>> = HashSet::default();
    let mut last_commit: Option<Arc<Commit>> = None;
    let compact_row = |row: LabelledRow| {
        let site = (keeps_sites && row.test_file.is_some()).then(|| row.site().into());
        let year = row.committed_at.and_then(|date| date.get(..4)?.parse().ok());
        let commit = Commit {
            suite,
            repo_id: row.repo_id,
            sha: row.commit_sha,
            year,
            since_cut: row.commits_since_cut,
        };
        let commit =
            last_commit.take().filter(|last| **last == commit).unwrap_or_else(|| commit.into());
        let assertion_type = types.get(&*row.assertion_type).cloned().unwrap_or_else(|| {
            let new: Arc<str> = row.assertion_type.into();
            types.insert(new.clone());
            new
        });
        Row {
            texts: [
                &*row.id,
                &*row.target,
                &row.signature.or(row.target_above).unwrap_or_default(),
            ]
            .concat()
            .into(),
            id_end: row.id.len(),
            target_end: row.id.len() + row.target.len(),
            assertion_type,
            commit: last_commit.insert(commit).clone(),
            slot: row.slot,
            role: row.target_role,
            hard: row.hard,
            trivial: row.trivial,
            site,
        }
    };
    batch.into_iter().map(compact_row).collect()
}
