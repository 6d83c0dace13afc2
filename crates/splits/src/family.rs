//! Groups repositories into families.
//!
//! A family is a set of repositories that share a root commit (one with no parent), directly or
//! through other members. Forks hold the same code, so a family must stay in one split or test rows
//! would leak into training.

use std::collections::HashMap;

use crate::{CrossRepoSplit, Error};

/// A repository that [`assign`](crate::assign) is to give a split.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The repository's name, which must be unique among the members.
    pub id: String,
    /// The ids of its root commits, which are those with no parent.
    pub roots: Vec<String>,
    /// How many rows the repository has. One with no rows does not count toward any split's share.
    pub rows: u64,
    /// The split that the user asked for, if any. It overrides `recorded`.
    pub pinned: Option<CrossRepoSplit>,
    /// The split that an earlier build gave it, if any, so that a rebuild does not move it.
    pub recorded: Option<CrossRepoSplit>,
    /// Its oldest committer date, in seconds since 1970. It is unknown for a shallow clone.
    pub oldest_commit: Option<i64>,
}

impl Member {
    /// A member that is neither pinned nor recorded.
    pub fn new(id: &str, roots: Vec<String>, rows: u64) -> Self {
        Self { id: id.to_owned(), roots, rows, pinned: None, recorded: None, oldest_commit: None }
    }
}

/// Says for each member whether its whole family began at the Unix second `start` or later. A
/// family with a member of unknown age is not young.
pub fn young_members(members: &[Member], start: i64) -> Vec<bool> {
    let mut is_young = vec![false; members.len()];
    for family in families(members) {
        let are_young = family.iter().all(|&index| members[index].oldest_commit >= Some(start));
        family.into_iter().for_each(|index| is_young[index] = are_young);
    }
    is_young
}

/// Returns each family as indices into `members`. Both the families and their members are sorted by
/// id, so that the order of `members` does not matter.
pub(crate) fn families(members: &[Member]) -> Vec<Vec<usize>> {
    let mut members_by_root = HashMap::<&str, Vec<usize>>::new();
    for (index, member) in members.iter().enumerate() {
        for root in &member.roots {
            members_by_root.entry(root).or_default().push(index);
        }
    }
    let mut placed = vec![false; members.len()];
    let mut families = Vec::new();
    for start in 0..members.len() {
        let (mut family, mut waiting) = (Vec::new(), vec![start]);
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut placed[index], true) {
                family.push(index);
                let roots = members[index].roots.iter();
                waiting.extend(
                    roots.filter_map(|root| members_by_root.remove(root.as_str())).flatten(),
                );
            }
        }
        if !family.is_empty() {
            family.sort_by_key(|&index| &members[index].id);
            families.push(family);
        }
    }
    families.sort_by_key(|family| &members[family[0]].id);
    families
}

/// The split that the family is pinned to or, if it has no pin, the one recorded for it.
pub(crate) fn pinned_or_recorded_split(
    family: &[&Member],
) -> Result<Option<CrossRepoSplit>, Error> {
    let pinned = common_split(family, |member| member.pinned).map_err(
        |[(first, first_split), (second, second_split)]| Error::ConflictingPins {
            first,
            first_split,
            second,
            second_split,
        },
    )?;
    if pinned.is_some() {
        return Ok(pinned);
    }
    common_split(family, |member| member.recorded).map_err(
        |[(first, first_split), (second, second_split)]| {
            let family = family.iter().map(|member| member.id.clone()).collect();
            Error::JoinedFamilies { first, first_split, second, second_split, family }
        },
    )
}

/// The split on which the members agree, ignoring those for which `split_of` gives `None`. If they
/// disagree, the error holds the ids and splits of two that do.
fn common_split(
    family: &[&Member],
    split_of: impl Fn(&Member) -> Option<CrossRepoSplit>,
) -> Result<Option<CrossRepoSplit>, [(String, CrossRepoSplit); 2]> {
    let mut splits = family.iter().filter_map(|it| Some((it.id.clone(), split_of(it)?)));
    let Some(first) = splits.next() else { return Ok(None) };
    match splits.find(|other| other.1 != first.1) {
        Some(second) => Err([first, second]),
        None => Ok(Some(first.1)),
    }
}
