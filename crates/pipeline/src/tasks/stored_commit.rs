//! A kept commit as the cache holds it: each test file as an edit of the version that was kept before.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;

use repoquarry_extract::KeptCommit;
use serde::{Deserialize, Serialize};

use super::kind::TaskResult;
use crate::error::Result;

/// The earlier versions are forgotten when they take this much memory.
const MAX_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCommit {
    /// Its files lack their texts.
    commit: KeptCommit,
    /// For each file, the ranges of the earlier version with what replaces them.
    edits: Vec<Vec<(Range<usize>, String)>>,
    /// Whether every earlier version counts as empty from here on.
    starts_afresh: bool,
}

/// The latest text of each test file.
#[derive(Default)]
pub(super) struct Versions {
    texts: HashMap<String, String>,
    bytes: usize,
}

impl Versions {
    pub(super) fn store(&mut self, mut commit: KeptCommit) -> StoredCommit {
        if self.bytes > MAX_BYTES {
            *self = Self::default();
        }
        let (starts_afresh, mut edits) = (self.texts.is_empty(), Vec::new());
        for file in &mut commit.files {
            let latest = self.texts.entry(file.path.clone()).or_default();
            let old = std::mem::replace(latest, take(&mut file.text));
            self.bytes = self.bytes + latest.len() - old.len();
            let changes = repoquarry_text::replacements(&old, latest).into_iter();
            edits.push(changes.map(|[old, new]| (old, latest[new].to_owned())).collect());
        }
        StoredCommit { commit, edits, starts_afresh }
    }

    fn restore(
        &mut self,
        StoredCommit { mut commit, edits, starts_afresh }: StoredCommit,
    ) -> KeptCommit {
        if starts_afresh {
            self.texts.clear();
        }
        for (file, edits) in commit.files.iter_mut().zip(edits) {
            let (latest, mut copied) = (self.texts.entry(file.path.clone()).or_default(), 0);
            file.text.reserve(latest.len() + edits.iter().map(|it| it.1.len()).sum::<usize>());
            for (old, new) in edits {
                file.text += &latest[copied..old.start];
                file.text += &new;
                copied = old.end;
            }
            file.text += &latest[copied..];
            latest.clone_from(&file.text);
        }
        commit
    }
}

/// The commits of a mined history, oldest first.
pub(crate) fn kept_commits(
    history: &TaskResult,
) -> Result<impl Iterator<Item = Result<KeptCommit>>> {
    let mut versions = Versions::default();
    Ok(history.records()?.map(move |stored| Ok(versions.restore(stored?))))
}
