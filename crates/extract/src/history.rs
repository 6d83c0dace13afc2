//! The first-parent chain, and what each of its commits changed.

use gix::ObjectId;

use crate::checkpoint::Checkpoint;
use crate::commit::Commit;
use crate::error::{Error, Result};
use crate::objects::Reader;
use crate::renames::{Pair, follow};
use crate::repository::{Repository, object_id};
use crate::rules::{Role, Rules};
use crate::tree::{Change, changes, path_text};

/// A commit of the chain, against its first parent.
pub(crate) struct Step {
    pub commit: Commit,
    /// Each with the size of its new version.
    pub tests: Vec<(Pair, u64)>,
    pub production: Vec<Change>,
}

/// The commits after the checkpoint's up to `tip`, oldest first.
pub(crate) fn steps(
    repository: &Repository,
    rules: &Rules,
    tip: ObjectId,
    checkpoint: &mut Checkpoint,
) -> Result<Vec<Step>> {
    let done = checkpoint.tip.as_deref().map(object_id).transpose()?;
    let (chain, base) = repository.objects.with_reader(|reader| {
        let mut chain = Vec::new();
        for commit in repository.chain(reader, tip) {
            let commit = commit?;
            if Some(commit.id) == done {
                return Ok((chain, Some(commit.tree)));
            }
            chain.push(commit);
        }
        done.map_or(Ok((chain, None)), |done| Err(Error::NotAnAncestor(done.to_string())))
    })?;

    let parents = chain.iter().skip(1).map(|parent| Some(parent.tree)).chain([base]);
    let pairs: Vec<_> = chain.iter().zip(parents).collect();
    let objects = &repository.objects;
    let ((), steps) = rayon::join(
        || objects.with_reader(|reader| find_roots(repository, reader, &chain, checkpoint)),
        || objects.map(&pairs, |reader, (commit, base)| step(reader, rules, commit, *base)),
    );
    Ok(steps?.into_iter().rev().collect())
}

fn step(reader: &Reader, rules: &Rules, commit: &Commit, base: Option<ObjectId>) -> Result<Step> {
    let wanted = |path: &str| match path.strip_suffix('/') {
        Some(folder) => !rules.is_vendored(folder),
        None => true,
    };
    let (mut tests, mut production) = (Vec::new(), Vec::new());
    for change in changes(reader, base, commit.tree, &wanted)? {
        let role = rules.role(&path_text(&change.path));
        match role {
            Some(Role::Test) => tests.push(change),
            Some(Role::Production) => production.push(change),
            None => {}
        }
    }
    let sized = |pair: Pair| {
        let size = pair.change.new.map_or(Ok(0), |blob| reader.size(blob.id))?;
        Ok((pair, size))
    };
    let tests = follow(reader, tests, rules.limits.file_bytes)?.into_iter().map(sized);
    Ok(Step { commit: commit.clone(), tests: tests.collect::<Result<_>>()?, production })
}

/// Follows merged branches too, since a fork may have taken its origin as a second parent.
fn find_roots(repository: &Repository, reader: &Reader, chain: &[Commit], state: &mut Checkpoint) {
    let short = |id: &ObjectId| id.as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes);
    state.visited.extend(chain.iter().map(|commit| short(&commit.id)));
    let mut queue = chain.to_vec();
    while let Some(commit) = queue.pop() {
        if commit.parents.is_empty() {
            state.roots.insert(commit.id.to_string());
        }
        let unseen = commit.parents.into_iter().filter(|id| state.visited.insert(short(id)));
        // No row comes from a side branch, so one that is missing does no harm.
        queue.extend(unseen.filter_map(|id| repository.commit(reader, id).ok()));
    }
}
