//! Assigns whole repositories to the train, `cr_val` and `cr_test` splits.
//!
//! The unit of assignment is the family: repositories that share history, such as forks. A family
//! keeps the split that it is pinned to or was given before. The other families fill the two
//! held-out splits, `cr_val` and `cr_test`, and whatever is left goes to train.
//!
//! So that a held-out split has repositories of every size, the families are sorted by their number
//! of rows and cut into three size classes, from which each split draws evenly.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::CrossRepoSplit::{self, Ood, Test, Train, Val};
use crate::family::{families, pinned_or_recorded_split, young_members};
use crate::shares::share_rounded;
use crate::{Error, Member, Shares};

struct Family {
    /// Indices into the slice that was given to [`assign`].
    members: Vec<usize>,
    /// How many members have rows. Only these count toward a split's share.
    repositories_with_rows: usize,
    /// The rows of the largest member. A sum would count twice the rows that forks share.
    rows: u64,
    /// 0 for the third of the families with the fewest rows, 1 for the middle and 2 for the most.
    size_class: usize,
    /// A hash of the seed and the family's first id, which breaks ties at random.
    random_rank: u64,
    split: Option<CrossRepoSplit>,
}

/// Returns the split of each member, in the order of `members`. The crate's README has the rules.
///
/// Fails if two members of a family are pinned to different splits, or if none is pinned and two
/// were recorded in different splits.
pub fn assign(members: &[Member], shares: Shares, seed: u64) -> Result<Vec<CrossRepoSplit>, Error> {
    assign_with_holdout(members, shares, seed, None)
}

/// Works like [`assign`], except that a family that has no split yet and began at the Unix second
/// `holdout_start` or later goes to `ood_test`. That split is outside the shares.
pub fn assign_with_holdout(
    members: &[Member],
    shares: Shares,
    seed: u64,
    holdout_start: Option<i64>,
) -> Result<Vec<CrossRepoSplit>, Error> {
    let is_young = holdout_start.map(|start| young_members(members, start));
    let (mut all, mut splits) = (Vec::new(), vec![Ood; members.len()]);
    for indices in families(members) {
        let family: Vec<_> = indices.iter().map(|&index| &members[index]).collect();
        let by_age = is_young.as_ref().is_some_and(|it| it[indices[0]]).then_some(Ood);
        let split = pinned_or_recorded_split(&family)?.or(by_age);
        if split == Some(Ood) {
            continue;
        }
        all.push(Family {
            members: indices,
            repositories_with_rows: family.iter().filter(|member| member.rows > 0).count(),
            rows: family.iter().map(|member| member.rows).max().unwrap_or(0),
            size_class: 0,
            random_rank: xxh3_64_with_seed(family[0].id.as_bytes(), seed),
            split,
        });
    }
    all.sort_by_key(|family| (family.rows, family.random_rank));
    let without_rows = all.partition_point(|family| family.repositories_with_rows == 0);
    place_unassigned(&mut all[without_rows..], shares);

    for family in &all {
        for &index in &family.members {
            splits[index] = family.split.unwrap_or(Train);
        }
    }
    Ok(splits)
}

/// How many repositories have been placed so far, indexed by split and then by size class.
#[derive(Default)]
struct Tally([[usize; 3]; 3]);

impl Tally {
    fn place(&mut self, family: &mut Family, split: CrossRepoSplit) {
        family.split = Some(split);
        self.0[split as usize][family.size_class] += family.repositories_with_rows;
    }

    fn total(&self, split: CrossRepoSplit) -> usize {
        self.0[split as usize].iter().sum()
    }
}

/// Gives a split to each family that has none. `families` must be sorted by number of rows.
fn place_unassigned(families: &mut [Family], shares: Shares) {
    let count = families.len();
    let repositories = families.iter().map(|family| family.repositories_with_rows).sum();
    let (mut tally, mut unassigned) = (Tally::default(), Vec::new());
    for (rank, family) in families.iter_mut().enumerate() {
        family.size_class = 3 * rank / count;
        match family.split {
            Some(split) => tally.place(family, split),
            None => unassigned.push(family),
        }
    }

    let train_needs_a_family = |tally: &Tally| shares.train > 0 && tally.total(Train) == 0;
    // With fewer families than splits, keep the largest for training.
    if let Some(largest) = unassigned.pop_if(|_| count < 3 && train_needs_a_family(&tally)) {
        tally.place(largest, Train);
    }

    let val = share_rounded(repositories, shares.val);
    let test = share_rounded(repositories, shares.val + shares.test) - val;
    let held_out = [(Val, shares.val, val), (Test, shares.test, test)];
    let mut targets: Vec<_> = (held_out.into_iter())
        .filter(|&(_, share, _)| share > 0)
        .map(|(split, _, target)| (split, target.max(1)))
        .collect();
    // Each round gives one family to a held-out split: an empty one first, otherwise the one with
    // the most room. One family is kept back while train is empty.
    while unassigned.len() > usize::from(train_needs_a_family(&tally)) {
        let room = |(split, target): (_, usize)| target.saturating_sub(tally.total(split));
        let urgency = |&slot: &usize| {
            let empty = tally.total(targets[slot].0) == 0;
            if empty { usize::MAX } else { room(targets[slot]) }
        };
        let Some(slot) = (0..targets.len()).rev().max_by_key(urgency) else { break };
        let (split, room) = (targets[slot].0, room(targets[slot]));
        // Prefer a family that fits, then one from the size class that this split has least of.
        let excess = |family: &Family| family.repositories_with_rows.saturating_sub(room);
        let drawn_from_class = |family: &Family| tally.0[split as usize][family.size_class];
        let preference = |&position: &usize| {
            (
                excess(unassigned[position]),
                drawn_from_class(unassigned[position]),
                unassigned[position].random_rank,
            )
        };
        let Some(position) = (0..unassigned.len()).min_by_key(preference) else { break };
        // A split may exceed its target only if it would otherwise be empty, or if train's share is
        // zero. Otherwise the split is finished.
        if excess(unassigned[position]) == 0 || tally.total(split) == 0 || shares.train == 0 {
            tally.place(unassigned.remove(position), split);
        } else {
            targets.remove(slot);
        }
    }
    for family in unassigned {
        tally.place(family, Train);
    }
}
