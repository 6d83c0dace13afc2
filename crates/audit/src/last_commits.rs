//! Reads where each repository of a dataset ends, so that the dataset can be built again.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::{TableFile, TableKind};
use repoquarry_splits::CrossRepoSplit;

use crate::{Error, Result};

/// A repository's newest commit in a dataset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastCommit {
    /// The repository.
    pub repo_id: String,
    /// The commit with its highest `commit_index`.
    pub commit_sha: String,
    /// The split of the file that has that commit.
    pub split: CrossRepoSplit,
}

/// The last commit of each repository, sorted by id. It needs only the `commits` tables, or else
/// the `qna` tables, and reads only three of their columns.
pub fn last_commits(dir: &Path) -> Result<Vec<LastCommit>> {
    let mut files = TableFile::all_in(dir)?;
    let has = |kind: &TableKind| files.iter().any(|file| file.table.kind() == *kind);
    let kind =
        [TableKind::Commits, TableKind::Qna, TableKind::SnapshotCommits].into_iter().find(has);
    let kind = kind.ok_or_else(|| Error::NotBuilt { dir: dir.to_owned(), config: "qna" })?;
    files.retain(|file| file.table.kind() == kind);

    let mut last = BTreeMap::<String, (i64, LastCommit)>::new();
    for file in &files {
        let split = file.table.repository_split().unwrap_or_default();
        for batch in file.rows()?.batches(&["repo_id", "commit_sha", "commit_index"]) {
            let (batch, _) = batch?;
            let ([ids, shas], indexes) =
                (batch.columns::<&str, _>(["repo_id", "commit_sha"]), batch.column("commit_index"));
            for at in 0..batch.len() {
                let row = || {
                    Ok::<_, repoquarry_dataset::Error>((
                        ids.required(at)?,
                        shas.required(at)?,
                        indexes.required(at)?,
                    ))
                };
                let (id, sha, index) = row()?;
                if last.get(id).is_none_or(|(latest, _)| *latest < index) {
                    let commit =
                        LastCommit { repo_id: id.to_owned(), commit_sha: sha.to_owned(), split };
                    last.insert(id.to_owned(), (index, commit));
                }
            }
        }
    }
    Ok(last.into_values().map(|(_, commit)| commit).collect())
}
