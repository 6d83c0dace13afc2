//! A short record of each repository's commits, which stays in memory from table to table.

use std::collections::BTreeMap;

use foldhash::HashMap;
use repoquarry_dataset::{CommitKey, Suite};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// One commit, from its row in a commits table and the assertion rows that name it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Commit {
    /// A hash of `commit_sha`.
    pub(crate) sha: u64,
    /// A hash of `committed_at`, if the commit has one.
    committed_at: Option<u64>,
    pub(crate) cross_repo: CrossRepoSplit,
    pub(crate) in_repo: InRepoSplit,
    /// `n_new_assertions`, or `None` if no commits table has listed the commit.
    pub(crate) assertions: Option<u32>,
    /// `n_added_assertions` and `n_modified_assertions`, minus the rows of each kind seen so far.
    pub(crate) events_left: Option<[u32; 2]>,
    pub(crate) rows: u32,
}

impl Commit {
    pub(crate) fn new(key: &CommitKey, cross_repo: CrossRepoSplit, in_repo: InRepoSplit) -> Self {
        let (sha, committed_at) = (hash(key.sha), key.committed_at.map(hash));
        Self {
            sha,
            committed_at,
            cross_repo,
            in_repo,
            assertions: None,
            events_left: None,
            rows: 0,
        }
    }

    pub(crate) fn has_sha(&self, sha: &str) -> bool {
        self.sha == hash(sha)
    }

    /// Whether the commit has another `committed_at`. A date that either side lacks is no conflict.
    pub(crate) fn has_other_date(&self, committed_at: Option<&str>) -> bool {
        self.committed_at.zip(committed_at).is_some_and(|(own, other)| own != hash(other))
    }

    pub(crate) fn suite(&self) -> Suite {
        Suite::of(self.cross_repo, self.in_repo)
    }

    /// How many rows the commit had before the cap.
    pub(crate) fn uncapped_rows(&self) -> u64 {
        self.assertions.unwrap_or(self.rows).into()
    }
}

/// One repository's commits, by `commit_index`.
pub(crate) struct History {
    pub(crate) id: String,
    pub(crate) commits: BTreeMap<i64, Commit>,
}

impl History {
    pub(crate) fn rows_in(&self, suite: Suite) -> u64 {
        let commits = self.commits.values().filter(|commit| commit.suite() == suite);
        commits.map(|commit| u64::from(commit.rows)).sum()
    }
}

/// The history of every repository. Repositories are numbered in the order they were first seen.
#[derive(Default)]
pub(crate) struct Histories {
    pub(crate) by_number: Vec<History>,
    numbers: HashMap<String, usize>,
    /// The number that was last asked for. Rows come number by repository, so it saves a lookup.
    latest: usize,
}

impl Histories {
    /// A repository's position in `by_number`. A new repository is added with an empty history.
    pub(crate) fn number_of(&mut self, id: &str) -> usize {
        if self.by_number.get(self.latest).is_none_or(|history| history.id != id) {
            self.latest = self.numbers.get(id).copied().unwrap_or_else(|| {
                self.numbers.insert(id.to_owned(), self.by_number.len());
                self.by_number.push(History { id: id.to_owned(), commits: BTreeMap::new() });
                self.by_number.len() - 1
            });
        }
        self.latest
    }

    pub(crate) fn history(&self, id: &str) -> Option<&History> {
        self.numbers.get(id).map(|&number| &self.by_number[number])
    }

    /// The id and the rows of each repository that has rows in a suite.
    pub(crate) fn rows_in(&self, suite: Suite) -> impl Iterator<Item = (&str, u64)> {
        self.by_number.iter().map(move |it| (&*it.id, it.rows_in(suite))).filter(|it| it.1 > 0)
    }

    /// Every commit, with its repository's id and its index.
    pub(crate) fn commits(&self) -> impl Iterator<Item = (&str, i64, &Commit)> {
        self.by_number.iter().flat_map(|History { id, commits }| {
            commits.iter().map(move |(&index, commit)| (id.as_str(), index, commit))
        })
    }
}
