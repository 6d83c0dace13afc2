//! What is known of each commit. This is all that stays in memory between tables.

use std::collections::BTreeMap;

use foldhash::HashMap;
use repoquarry_dataset::Suite;
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};
use xxhash_rust::xxh3::xxh3_64;

/// One commit, from its row in a commits table and the assertion rows that name it.
pub(crate) struct Commit {
    /// A hash of `commit_sha`.
    pub(crate) sha: u64,
    pub(crate) cross_repo: CrossRepoSplit,
    pub(crate) in_repo: InRepoSplit,
    /// `n_new_assertions`; none when only assertion rows name the commit.
    pub(crate) assertions: Option<u32>,
    /// `n_added_assertions` and `n_modified_assertions`, less the rows seen of each.
    pub(crate) events_left: Option<[u32; 2]>,
    pub(crate) rows: u32,
}

impl Commit {
    pub(crate) fn new(sha: &str, cross_repo: CrossRepoSplit, in_repo: InRepoSplit) -> Self {
        let sha = xxh3_64(sha.as_bytes());
        Self { sha, cross_repo, in_repo, assertions: None, events_left: None, rows: 0 }
    }

    pub(crate) fn has_sha(&self, sha: &str) -> bool {
        self.sha == xxh3_64(sha.as_bytes())
    }

    pub(crate) fn suite(&self) -> Suite {
        Suite::of(self.cross_repo, self.in_repo)
    }

    /// Its rows before the cap.
    pub(crate) fn uncapped_rows(&self) -> u64 {
        self.assertions.unwrap_or(self.rows).into()
    }
}

/// One repository's commits, by `commit_index`.
pub(crate) struct History {
    pub(crate) id: String,
    pub(crate) commits: BTreeMap<i64, Commit>,
}

/// Histories, numbered in the order that their repositories were met.
#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) histories: Vec<History>,
    numbers: HashMap<String, usize>,
    latest: usize,
}

impl Ledger {
    /// The place of a repository in `histories`, where it is added if it is new.
    pub(crate) fn number(&mut self, id: &str) -> usize {
        if self.histories.get(self.latest).is_none_or(|history| history.id != id) {
            self.latest = self.numbers.get(id).copied().unwrap_or_else(|| {
                self.numbers.insert(id.to_owned(), self.histories.len());
                self.histories.push(History { id: id.to_owned(), commits: BTreeMap::new() });
                self.histories.len() - 1
            });
        }
        self.latest
    }

    pub(crate) fn history(&self, id: &str) -> Option<&History> {
        self.numbers.get(id).map(|&number| &self.histories[number])
    }

    /// Every commit, with its repository's id and its index.
    pub(crate) fn commits(&self) -> impl Iterator<Item = (&str, i64, &Commit)> {
        self.histories.iter().flat_map(|History { id, commits }| {
            commits.iter().map(move |(&index, commit)| (id.as_str(), index, commit))
        })
    }
}
