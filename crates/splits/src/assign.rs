//! The assignment of repositories to splits.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::CrossRepoSplit::{self, Test, Train, Val};
use crate::family::{families, settled_split};
use crate::shares::nearest_of;
use crate::{Error, Member, Shares};

struct Family {
    members: Vec<usize>,
    /// Members that have rows.
    size: usize,
    /// Of its largest member, since forks repeat each other's rows.
    rows: u64,
    /// Which third of the families it is in, by rows.
    third: usize,
    /// Its place in the seeded order.
    lot: u64,
    split: Option<CrossRepoSplit>,
}

/// Gives each member a split, in the order of `members`. The crate's README has the rules.
///
/// It fails when the pins of one family disagree or, with no pin, its recorded splits do.
pub fn assign(members: &[Member], shares: Shares, seed: u64) -> Result<Vec<CrossRepoSplit>, Error> {
    let mut all = Vec::new();
    for indices in families(members) {
        let family: Vec<_> = indices.iter().map(|&index| &members[index]).collect();
        all.push(Family {
            members: indices,
            size: family.iter().filter(|member| member.rows > 0).count(),
            rows: family.iter().map(|member| member.rows).max().unwrap_or(0),
            third: 0,
            lot: xxh3_64_with_seed(family[0].id.as_bytes(), seed),
            split: settled_split(&family)?,
        });
    }
    all.sort_by_key(|family| (family.rows, family.lot));
    let without_rows = all.partition_point(|family| family.size == 0);
    fill(&mut all[without_rows..], shares);

    let mut splits = vec![Train; members.len()];
    for family in &all {
        for &index in &family.members {
            splits[index] = family.split.unwrap_or(Train);
        }
    }
    Ok(splits)
}

/// Repositories placed so far, by split and third.
#[derive(Default)]
struct Tally([[usize; 3]; 3]);

impl Tally {
    fn place(&mut self, family: &mut Family, split: CrossRepoSplit) {
        family.split = Some(split);
        self.0[split as usize][family.third] += family.size;
    }

    fn total(&self, split: CrossRepoSplit) -> usize {
        self.0[split as usize].iter().sum()
    }
}

/// Places the open families, which come sorted by rows.
fn fill(families: &mut [Family], shares: Shares) {
    let count = families.len();
    let repositories = families.iter().map(|family| family.size).sum();
    let (mut tally, mut open) = (Tally::default(), Vec::new());
    for (rank, family) in families.iter_mut().enumerate() {
        family.third = 3 * rank / count;
        match family.split {
            Some(split) => tally.place(family, split),
            None => open.push(family),
        }
    }

    let wants_train = |tally: &Tally| shares.train > 0 && tally.total(Train) == 0;
    // With too few families to go round, the largest is the one to train on.
    if let Some(largest) = open.pop_if(|_| count < 3 && wants_train(&tally)) {
        tally.place(largest, Train);
    }

    let val = nearest_of(repositories, shares.val);
    let test = nearest_of(repositories, shares.val + shares.test) - val;
    let held_out = [(Val, shares.val, val), (Test, shares.test, test)];
    let mut targets: Vec<_> = (held_out.into_iter())
        .filter(|&(_, share, _)| share > 0)
        .map(|(split, _, target)| (split, target.max(1)))
        .collect();
    while open.len() > usize::from(wants_train(&tally)) {
        let room = |(split, target): (_, usize)| target.saturating_sub(tally.total(split));
        let need = |&slot: &usize| {
            let empty = tally.total(targets[slot].0) == 0;
            if empty { usize::MAX } else { room(targets[slot]) }
        };
        let Some(slot) = (0..targets.len()).rev().max_by_key(need) else { break };
        let (split, room) = (targets[slot].0, room(targets[slot]));
        let excess = |family: &Family| family.size.saturating_sub(room);
        let drawn = |family: &Family| tally.0[split as usize][family.third];
        let best = |&at: &usize| (excess(open[at]), drawn(open[at]), open[at].lot);
        let Some(at) = (0..open.len()).min_by_key(best) else { break };
        // A split overshoots only to avoid being empty, or when train can take nothing.
        if excess(open[at]) == 0 || tally.total(split) == 0 || shares.train == 0 {
            tally.place(open.remove(at), split);
        } else {
            targets.remove(slot);
        }
    }
    for family in open {
        tally.place(family, Train);
    }
}
