//! Divides the repositories into *segments*, whose rows are encoded and cached on their own.
//!
//! A segment is usually one repository, so an update encodes only the repositories that changed.
//! Each segment adds a row group to its tables, so in a large corpus neighbours share one.

use repoquarry_splits::CrossRepoSplit;
use xxhash_rust::xxh3::xxh3_64;

use crate::plan::{Plan, SourcePlan};
use crate::split::Splits;

/// With about this many row groups, a table's footer stays within a few megabytes.
const MAX_SEGMENTS: usize = 1024;

/// A repository that gives rows.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub id: &'a str,
    pub split: CrossRepoSplit,
    pub planned: &'a SourcePlan,
}

/// The segments, in the order of the rows.
pub(super) fn segments<'a>(plan: &'a Plan, splits: &Splits) -> Vec<Vec<Member<'a>>> {
    let members = plan.repositories().filter_map(|(repository, planned)| {
        Some(Member { id: &repository.id, split: *splits.get(&repository.id)?, planned })
    });
    divide(&Vec::from_iter(members), |member| member.id).map(<[_]>::to_vec).collect()
}

/// A segment ends at an id with a certain hash, so adding a repository moves no other boundary,
/// unless it makes the usual length double.
fn divide<T>(items: &[T], id: impl Fn(&T) -> &str) -> impl Iterator<Item = &[T]> {
    let usual_length = items.len().div_ceil(MAX_SEGMENTS).next_power_of_two() as u64;
    items.split_inclusive(move |item| xxh3_64(id(item).as_bytes()).is_multiple_of(usual_length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_are_few_and_a_new_repository_changes_only_its_own() {
        let ids = Vec::from_iter((0..40_000).map(|number| format!("owner/{number}")));
        let segments = |ids| Vec::from_iter(divide(ids, String::as_str));
        assert!(segments(&ids[..MAX_SEGMENTS]).iter().all(|segment| segment.len() == 1));
        let (before, after) = (segments(&ids[1..]), segments(&ids));
        assert!((MAX_SEGMENTS / 2..MAX_SEGMENTS).contains(&after.len()), "{}", after.len());
        assert_eq!(after.concat(), ids);
        assert!(after.ends_with(&before[1..]));
    }
}
