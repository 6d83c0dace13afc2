//! Repositories that share history, and so must share a split.

use std::collections::HashMap;

use crate::{CrossRepoSplit, Error};

/// A repository to assign.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its name, unique among the members.
    pub id: String,
    /// The ids of its root commits.
    pub roots: Vec<String>,
    /// How many rows it has. A member with none counts toward no share.
    pub rows: u64,
    /// The split that the user asks for.
    pub pinned: Option<CrossRepoSplit>,
    /// The split that an earlier assignment gave.
    pub recorded: Option<CrossRepoSplit>,
}

impl Member {
    /// A member that is neither pinned nor recorded.
    pub fn new(id: &str, roots: Vec<String>, rows: u64) -> Self {
        Self { id: id.to_owned(), roots, rows, pinned: None, recorded: None }
    }
}

/// The indices of each family's members. Members and families are both in order of id.
pub(crate) fn families(members: &[Member]) -> Vec<Vec<usize>> {
    let mut holders = HashMap::<&str, Vec<usize>>::new();
    for (index, member) in members.iter().enumerate() {
        for root in &member.roots {
            holders.entry(root).or_default().push(index);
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
                waiting.extend(roots.filter_map(|root| holders.remove(root.as_str())).flatten());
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

/// The split that a family's pins or, without any, its records decide.
pub(crate) fn settled_split(family: &[&Member]) -> Result<Option<CrossRepoSplit>, Error> {
    let pinned = agreed(family, |member| member.pinned).map_err(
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
    agreed(family, |member| member.recorded).map_err(
        |[(first, first_split), (second, second_split)]| {
            let family = family.iter().map(|member| member.id.clone()).collect();
            Error::JoinedFamilies { first, first_split, second, second_split, family }
        },
    )
}

/// The one split that the members claim, or two members that disagree.
fn agreed(
    family: &[&Member],
    claim: impl Fn(&Member) -> Option<CrossRepoSplit>,
) -> Result<Option<CrossRepoSplit>, [(String, CrossRepoSplit); 2]> {
    let mut claims = family.iter().filter_map(|member| Some((&member.id, claim(member)?)));
    let Some((first, split)) = claims.next() else { return Ok(None) };
    match claims.find(|&(_, other)| other != split) {
        Some((second, other)) => Err([(first.clone(), split), (second.clone(), other)]),
        None => Ok(Some(split)),
    }
}
