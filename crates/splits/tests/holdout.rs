//! Which families go to `ood_test`.

use repoquarry_splits::CrossRepoSplit::{Ood, Train};
use repoquarry_splits::{Error, Member, Shares, assign_with_holdout};

const START: i64 = 1_000;

fn member(id: &str, root: &str, oldest_commit: Option<i64>) -> Member {
    let mut member = Member::new(id, vec![root.to_owned()], 10);
    member.oldest_commit = oldest_commit;
    member
}

#[test]
fn only_a_family_that_is_wholly_young_and_has_no_split_is_held_out() {
    let mut members = vec![
        member("young", "a", Some(START)),
        member("old", "b", Some(START - 1)),
        member("young fork of old", "b", Some(START + 5)),
        member("shallow", "c", None),
        member("recorded", "d", Some(START)),
        member("pinned", "e", Some(0)),
    ];
    (members[4].recorded, members[5].pinned) = (Some(Train), Some(Ood));
    let splits = assign_with_holdout(&members, Shares::default(), 1, Some(START)).unwrap();
    let is_held_out = Vec::from_iter(splits.iter().map(|&split| split == Ood));
    assert_eq!(is_held_out, [true, false, false, false, false, true]);
}

#[test]
fn the_holdout_changes_no_other_split() {
    for count in 1..40 {
        let named = |number: i64, age| member(&number.to_string(), &number.to_string(), Some(age));
        let old = Vec::from_iter((0..count).map(|number| named(number, 0)));
        let all = Vec::from_iter(old.iter().cloned().chain((100..107).map(|it| named(it, START))));
        let assign = |members| assign_with_holdout(members, Shares::default(), 7, Some(START));
        assert_eq!(assign(&all).unwrap(), [assign(&old).unwrap(), vec![Ood; 7]].concat());
    }
}

#[test]
fn a_family_cannot_be_partly_held_out() {
    let mut members = [member("origin", "a", None), member("fork", "a", None)];
    (members[0].pinned, members[1].pinned) = (Some(Ood), Some(Train));
    let error = assign_with_holdout(&members, Shares::default(), 1, None).unwrap_err();
    assert!(
        matches!(error, Error::ConflictingPins { second, second_split: Ood, .. } if second == "origin")
    );
}
