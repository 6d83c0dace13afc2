//! Lists the commits to mine, and the files that each of them changed.
//!
//! Mining follows the *first-parent chain*: from the tip it always goes to a commit's first parent,
//! so a merged branch counts as one change, made by the merge commit.

use gix::ObjectId;

use crate::checkpoint::Checkpoint;
use crate::commit::Commit;
use crate::error::{Error, Result};
use crate::objects::Reader;
use crate::renames::{FileChange, detect_renames};
use crate::repository::{Repository, object_id};
use crate::rules::Rules;
use crate::tree::{Change, changes, path_text};

/// A commit of the chain, with the files that differ from its first parent.
pub(crate) struct CommitChanges {
    pub commit: Commit,
    pub tests: Vec<FileChange>,
    pub production: Vec<Change>,
}

/// The commits after the checkpoint up to `tip`, oldest first. Also adds their root commits to the
/// checkpoint.
pub(crate) fn commits_to_mine(
    repository: &Repository,
    rules: &Rules,
    tip: ObjectId,
    checkpoint: &mut Checkpoint,
) -> Result<Vec<CommitChanges>> {
    let last_mined = checkpoint.tip.as_deref().map(object_id).transpose()?;
    let (chain, base) = repository.objects.with_reader(|reader| {
        let mut chain = Vec::new();
        for commit in repository.chain(reader, tip) {
            let commit = commit?;
            if Some(commit.id) == last_mined {
                return Ok((chain, Some(commit.tree)));
            }
            chain.push(commit);
        }
        last_mined.map_or(Ok((chain, None)), |last_mined| {
            Err(Error::NotAnAncestor(last_mined.to_string()))
        })
    })?;

    let parents = chain.iter().skip(1).map(|parent| Some(parent.tree)).chain([base]);
    let pairs: Vec<_> = chain.iter().zip(parents).collect();
    let objects = &repository.objects;
    let ((), commits) = rayon::join(
        || objects.with_reader(|reader| find_roots(repository, reader, &chain, checkpoint)),
        || {
            objects.map(&pairs, |reader, (commit, base)| {
                compare_with_parent(reader, rules, commit, *base)
            })
        },
    );
    Ok(commits?.into_iter().rev().collect())
}

fn compare_with_parent(
    reader: &Reader,
    rules: &Rules,
    commit: &Commit,
    base: Option<ObjectId>,
) -> Result<CommitChanges> {
    let wanted = |path: &str| match path.strip_suffix('/') {
        Some(folder) => rules.enters(folder),
        None => true,
    };
    let (mut tests, mut production) = (Vec::new(), Vec::new());
    for change in changes(reader, base, commit.tree, &wanted)? {
        let role = rules.role(&path_text(&change.path));
        if role.is_test {
            tests.push(change.clone());
        }
        if role.is_production {
            production.push(change);
        }
    }
    let tests = detect_renames(reader, tests, rules.limits.file_bytes)?;
    Ok(CommitChanges { commit: commit.clone(), tests, production })
}

/// Records the root commits that `chain` descends from, and the oldest date. This follows merged
/// branches too, because a fork may have merged its origin as a second parent.
fn find_roots(repository: &Repository, reader: &Reader, chain: &[Commit], state: &mut Checkpoint) {
    let id_prefix =
        |id: &ObjectId| id.as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes);
    state.visited.extend(chain.iter().map(|commit| id_prefix(&commit.id)));
    let mut queue = chain.to_vec();
    while let Some(commit) = queue.pop() {
        let date = commit.committed.instant.as_second();
        state.oldest_commit = Some(state.oldest_commit.map_or(date, |oldest| oldest.min(date)));
        if commit.parents.is_empty() {
            state.roots.insert(commit.id.to_string());
        }
        let unseen = commit.parents.into_iter().filter(|id| state.visited.insert(id_prefix(id)));
        // No row comes from a merged branch, so a missing commit there does no harm.
        queue.extend(unseen.filter_map(|id| repository.commit(reader, id).ok()));
    }
}
