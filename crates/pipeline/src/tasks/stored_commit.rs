//! A kept commit as the cache holds it: each test file as an edit of the version that was kept before.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use repoquarry_extract::KeptCommit;
use repoquarry_screen::{find_credentials, may_hold_credentials};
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
    /// The paths of its files that hold a credential.
    with_credentials: Vec<String>,
}

/// The latest text of each test file, and whether it is known to hold no credential.
#[derive(Default)]
pub(super) struct Versions {
    texts: HashMap<String, (Arc<String>, bool)>,
    bytes: usize,
}

impl Versions {
    pub(super) fn store(&mut self, mut commit: KeptCommit) -> StoredCommit {
        if self.bytes > MAX_BYTES {
            *self = Self::default();
        }
        let starts_afresh = self.texts.is_empty();
        let (mut edits, mut with_credentials) = (Vec::new(), Vec::new());
        for file in &mut commit.files {
            let (latest, is_clean) = self.texts.entry(file.path.clone()).or_default();
            let old = std::mem::replace(latest, take(&mut file.text));
            self.bytes = self.bytes + latest.len() - old.len();
            let changes = repoquarry_text::replacements(&old, latest);
            let changed = Vec::from_iter(changes.iter().map(|[_, new]| new.clone()));
            *is_clean = *is_clean && !may_hold_credentials(latest.as_bytes(), &changed)
                || find_credentials(latest).next().is_none();
            with_credentials.extend((!*is_clean).then(|| file.path.clone()));
            edits.push(
                changes.into_iter().map(|[old, new]| (old, latest[new].to_owned())).collect(),
            );
        }
        StoredCommit { commit, edits, starts_afresh, with_credentials }
    }

    fn restore(&mut self, stored: StoredCommit) -> (KeptCommit, Vec<String>) {
        let StoredCommit { mut commit, edits, starts_afresh, with_credentials } = stored;
        if starts_afresh {
            self.texts.clear();
        }
        for (file, edits) in commit.files.iter_mut().zip(edits) {
            let ((latest, _), mut copied) = (self.texts.entry(file.path.clone()).or_default(), 0);
            let added: usize = edits.iter().map(|it| it.1.len()).sum();
            let mut text = String::with_capacity(latest.len() + added);
            for (old, new) in edits {
                text.extend([&latest[copied..old.start], &new]);
                copied = old.end;
            }
            file.text = Arc::new(text + &latest[copied..]);
            latest.clone_from(&file.text);
        }
        (commit, with_credentials)
    }
}

/// The commits of a mined history, oldest first.
pub(crate) fn kept_commits(
    history: &TaskResult,
) -> Result<impl Iterator<Item = Result<KeptCommit>>> {
    Ok(searched_commits(history)?.map(|it| Ok(it?.0)))
}

/// The same, each with the paths of its test files that hold a credential.
pub(crate) fn searched_commits(
    history: &TaskResult,
) -> Result<impl Iterator<Item = Result<(KeptCommit, Vec<String>)>>> {
    let mut versions = Versions::default();
    Ok(history.records()?.map(move |stored| Ok(versions.restore(stored?))))
}
