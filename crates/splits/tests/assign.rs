//! The rules of the cross-repository split.

use repoquarry_splits::CrossRepoSplit::{self, Test, Train, Val};
use repoquarry_splits::{Member, Shares, assign};

fn member(id: &str, roots: &[&str], rows: u64) -> Member {
    Member::new(id, roots.iter().map(|&root| root.to_owned()).collect(), rows)
}

/// Unrelated repositories, each larger than the last.
fn unrelated(count: u64) -> Vec<Member> {
    (1..=count).map(|n| member(&format!("owner/{n}"), &[&n.to_string()], n)).collect()
}

fn run(members: &[Member], seed: u64) -> Vec<CrossRepoSplit> {
    assign(members, Shares::default(), seed).unwrap()
}

fn sizes(splits: &[CrossRepoSplit]) -> [usize; 3] {
    [CrossRepoSplit::Train, CrossRepoSplit::Val, CrossRepoSplit::Test]
        .map(|split| splits.iter().filter(|&&other| other == split).count())
}

#[test]
fn sizes_follow_the_shares_and_train_fills_first() {
    let expected =
        [(0, [0; 3]), (1, [1, 0, 0]), (3, [1; 3]), (10, [8, 1, 1]), (500, [400, 50, 50])];
    for (count, expected) in expected {
        assert_eq!(sizes(&run(&unrelated(count), 1)), expected);
    }
    assert_eq!(run(&unrelated(2), 1), [Val, Train]);
}

#[test]
fn a_zero_share_gives_an_empty_split() {
    for percents in [[100, 0, 0], [90, 0, 10], [0, 50, 50], [0, 0, 100]] {
        let [train, val, test] = percents.map(|percent| percent as f64);
        let splits = assign(&unrelated(100), Shares::new(train, val, test).unwrap(), 1).unwrap();
        assert_eq!(sizes(&splits), percents);
    }
}

#[test]
fn every_third_gives_its_share_and_the_seed_decides_which() {
    let members = unrelated(90);
    for seed in 0..20 {
        let splits = run(&members, seed);
        assert!(splits.chunks(30).all(|third| sizes(third) == [24, 3, 3]));
        assert_ne!(splits, run(&members, seed + 1));
    }
}

#[test]
fn members_without_rows_fill_no_split() {
    let mut members = unrelated(3);
    members.extend((0..20).map(|n| member(&format!("empty/{n}"), &[], 0)));
    let splits = run(&members, 1);
    assert_eq!((sizes(&splits[..3]), sizes(&splits[3..])), ([1, 1, 1], [20, 0, 0]));
}

#[test]
fn families_stay_together_whatever_the_order() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut members = unrelated(3);
        for n in 0..random.usize(..30) {
            let roots = (0..random.usize(1..3)).map(|_| format!("r{}", random.u8(..40))).collect();
            members.push(Member::new(&format!("more/{n}"), roots, random.u64(1..9)));
        }
        let placed: Vec<_> = members.iter().cloned().zip(run(&members, seed)).collect();
        for (a, split) in &placed {
            let related = |b: &Member| a.roots.iter().any(|root| b.roots.contains(root));
            assert!(placed.iter().all(|(b, other)| !related(b) || split == other));
        }
        random.shuffle(&mut members);
        let splits = run(&members, seed);
        assert!(!sizes(&splits).contains(&0));
        assert!(members.into_iter().zip(splits).all(|pair| placed.contains(&pair)));
    }
}

#[test]
fn newcomers_fill_toward_the_shares_and_move_nobody() {
    let mut members = unrelated(100);
    for count in 1..=100 {
        let splits = run(&members[..count], count as u64);
        assert!(count < 3 || !sizes(&splits).contains(&0));
        for (member, &split) in members.iter_mut().zip(&splits) {
            assert_eq!(*member.recorded.get_or_insert(split), split);
        }
    }
    assert_eq!(sizes(&run(&members, 0)), [80, 10, 10]);
}

#[test]
fn a_bridge_between_recorded_families_needs_a_pin() {
    let mut members = [member("a", &["1"], 5), member("b", &["2"], 5), member("c", &["1", "2"], 5)];
    members[0].recorded = Some(Val);
    assert_eq!(run(&members, 1), [Val; 3]);

    members[1].recorded = Some(Train);
    let error = assign(&members, Shares::default(), 1).unwrap_err().to_string();
    assert!(error.starts_with("a is recorded in cr_val and b in train"), "{error}");
    assert!(error.contains("(a, b, c)"), "{error}");

    members[2].pinned = Some(Test);
    assert_eq!(run(&members, 1), [Test; 3]);

    members[1].pinned = Some(Val);
    let error = assign(&members, Shares::default(), 1).unwrap_err().to_string();
    assert!(error.starts_with("b is pinned to cr_val and c to cr_test"), "{error}");
}
