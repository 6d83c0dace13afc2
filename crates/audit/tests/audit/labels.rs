//! What `verify`, `stats` and `show` make of labels, in datasets with and without them.

use std::collections::BTreeSet;

use repoquarry_audit::{show, stats, verify};
use repoquarry_dataset::{QnaRow, Suite, Table, committed_at, label_rows};
use repoquarry_labels::{Role, RowId};
use repoquarry_smartcap::Caps;
use repoquarry_splits::CrossRepoSplit;

use crate::fixture::{Dataset, suite_of};
use crate::planted::assert_fails;

const TABLE: Table = Table::Qna(CrossRepoSplit::Val);

/// A dataset without labels, in which some rows have another role and some are copyable.
fn unlabelled() -> Dataset {
    let mut dataset = Dataset::new(5, 1);
    for row in dataset.qna.values_mut().flatten() {
        let prefix = &*row.prefix;
        row.prefix = match row.lineno % 5 {
            0 => prefix.replace("==", "in"),
            1 => format!("{}{}\n{prefix}", prefix.lines().last().unwrap(), row.target),
            _ => continue,
        }
        .into();
    }
    dataset
}

fn labelled() -> Dataset {
    let mut dataset = unlabelled();
    for rows in dataset.qna.values_mut().flat_map(|rows| rows.chunks_mut(1)) {
        let time = rows[0].commit_index.into();
        label_rows(rows, time, &Caps::default());
    }
    for commit in dataset.commits.values_mut().flatten() {
        commit.committed_at = committed_at(commit.commit_index.into());
    }
    dataset
}

#[test]
fn each_wrong_label_is_a_fault() {
    let verification = verify(labelled().write().path()).unwrap();
    assert!(verification.is_sound(), "{verification}");

    type Change = fn(&mut QnaRow);
    let faults: [(Change, &[&str], &str); 8] = [
        (|row| row.id = Some(RowId::of(&[])), &["labels"], "has id"),
        (|row| row.id = None, &["labels"], "which labels are null"),
        (|row| row.target_role = Some(Role::Actual), &["labels"], "has target_role `actual`"),
        (|row| row.trivial = Some(true), &["labels"], "has trivial `true`"),
        (|row| row.copyable = row.copyable.map(|it| !it), &["labels"], "has copyable"),
        (|row| row.verbatim = Some(true), &["snapshot_suites"], "differ from qna"),
        (
            |row| row.committed_at = Some("2001-01-01T00:00:00Z".into()),
            &["join", "snapshot_suites"],
            "in committed_at",
        ),
        (
            |row| row.committed_at = Some("1970-01-01T01:00:00+01:00".into()),
            &["labels", "join", "snapshot_suites"],
            "not a UTC time",
        ),
    ];
    for (change, checks, words) in faults {
        let mut dataset = labelled();
        change(&mut dataset.rows(TABLE)[3]);
        assert_fails(dataset.write().path(), checks, words);
    }
}

#[test]
fn hard_rows_and_roles_are_the_same_with_and_without_stored_labels() {
    let dataset = labelled();
    let key = |row: &QnaRow| {
        (row.test_function.clone(), row.prefix.ends_with(" in "), row.target.clone())
    };
    let is_training = |row: &QnaRow| suite_of(row) == Suite::Train;
    let training =
        BTreeSet::from_iter(dataset.assertions().filter(|row| is_training(row)).map(key));
    let containers = dataset.assertions().filter(|row| row.prefix.ends_with(" in ")).count();
    let commonest = ["assert", "self.assertEqual"].map(|kind| {
        let rows =
            || dataset.assertions().filter(|row| is_training(row) && row.assertion_type == kind);
        let count = |target: &String| rows().filter(|row| row.target == *target).count();
        (
            kind,
            rows()
                .map(|row| &row.target)
                .min_by_key(|it| (std::cmp::Reverse(count(it)), *it))
                .unwrap(),
        )
    });
    let hard = Suite::ALL.map(|suite| {
        let rows = dataset.assertions().filter(|row| suite_of(row) == suite);
        let rows = rows.filter(|row| !commonest.contains(&(&row.assertion_type, &row.target)));
        let rows = rows.filter(|row| !row.prefix.ends_with(" in ") && row.lineno % 5 != 1);
        rows.filter(|row| is_training(row) || !training.contains(&key(row))).count() as u64
    });

    for dir in [dataset.write(), unlabelled().write()] {
        let stats = stats(dir.path()).unwrap();
        assert_eq!(Vec::from_iter(stats.suites.iter().map(|suite| suite.hard_rows)), hard[..5]);
        assert_eq!(stats.target_roles["container"], containers as u64);
        assert!(stats.to_string().contains("Hard rows"));
    }
}

#[test]
fn a_sample_shows_its_role_and_id() {
    let dataset = labelled();
    let sample = &show(dataset.write().path(), &Default::default()).unwrap()[0];
    let id = sample.id.as_deref().unwrap();
    let row = dataset.assertions().find(|row| row.id.unwrap().as_str() == id).unwrap();
    assert_eq!(sample.target, row.target);
    let heading_end = format!("{} · id {id}\n", row.target_role.unwrap().name());
    assert!(sample.render(false).contains(&heading_end));
}
