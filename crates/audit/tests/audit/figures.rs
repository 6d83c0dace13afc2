//! Statistics and leakage against counts made the slow way.

use std::collections::BTreeSet;

use repoquarry_audit::{stats, verify};
use repoquarry_dataset::{QnaRow, Suite, Table};

use crate::fixture::{Dataset, TRAIN, suite_of};

/// The fixture's two forms of assertion make the same claim.
fn repeats(a: &QnaRow, b: &QnaRow) -> bool {
    a.target == b.target && a.test_function == b.test_function
}

#[test]
fn leakage_is_that_of_comparing_every_pair() {
    for seed in 0..4 {
        let dataset = Dataset::new(5 + 2 * seed, seed as u64);
        let of = |suite| Vec::from_iter(dataset.assertions().filter(|row| suite_of(row) == suite));
        let training = of(Suite::Train);
        let wanted = Vec::from_iter(Suite::ALL[1..5].iter().map(|&suite| {
            let rows = of(suite);
            let repeating = |same_repository: bool| {
                let matches = |a: &QnaRow, b: &QnaRow| {
                    repeats(a, b) && (a.repo_id == b.repo_id) == same_repository
                };
                rows.iter().filter(|a| training.iter().any(|b| matches(a, b))).count() as u64
            };
            (suite, rows.len() as u64, repeating(true), repeating(false))
        }));
        assert!(wanted[1].2 > 0 && wanted[1].3 > 0 && wanted[3].3 < wanted[3].1, "{wanted:?}");

        let dir = dataset.write();
        let leakage = verify(dir.path()).unwrap().leakage;
        let found =
            leakage.iter().map(|l| (l.suite, l.rows, l.within_repository, l.across_repositories));
        assert_eq!(Vec::from_iter(found), wanted);
        assert_eq!(stats(dir.path()).unwrap().leakage, leakage);
    }
}

#[test]
fn leakage_is_not_claimed_without_the_training_table() {
    let dir = Dataset::new(5, 1).only(&["qna/cr_val"]).write();
    assert_eq!(verify(dir.path()).unwrap().leakage, []);
    assert_eq!(stats(dir.path()).unwrap().leakage, []);
}

#[test]
fn statistics_count_the_rows_that_were_written() {
    let dataset = Dataset::new(10, 4);
    let dir = dataset.write();
    let found = stats(dir.path()).unwrap();
    for suite in &found.suites {
        let rows = Vec::from_iter(dataset.assertions().filter(|row| suite_of(row) == suite.suite));
        let commits = BTreeSet::from_iter(rows.iter().map(|row| &row.commit_sha));
        let repositories = BTreeSet::from_iter(rows.iter().map(|row| &row.repo_id));
        let wanted = [repositories.len(), commits.len(), rows.len()].map(|count| count as u64);
        assert_eq!([suite.repositories, suite.commits, suite.rows], wanted);
    }
    let before_cap =
        dataset.commits[&Table::Commits(TRAIN)].iter().map(|c| c.n_new_assertions as u64);
    assert_eq!(
        found.suites[..3].iter().map(|s| s.assertions).sum::<u64>(),
        before_cap.sum::<u64>()
    );

    let plain = dataset.assertions().filter(|row| row.assertion_type == "assert").count();
    assert_eq!(found.assertion_types["assert"], plain as u64);
    let longest = dataset.assertions().map(|row| row.prefix.len()).max().unwrap();
    assert_eq!(found.prefix_bytes.unwrap().max, longest as u64);
    assert_eq!(found.target_characters.unwrap().max, "'value 39'".len() as u64);
    assert_eq!(found.docstrings["github-repos"], 10);
    assert_eq!(found.files.len(), 17);
    for file in &found.files {
        assert_eq!(file.bytes, dir.path().join(&file.path).metadata().unwrap().len());
    }
    assert_eq!(serde_json::to_value(&found).unwrap()["suites"][1]["suite"], "ir_val");
    let text = found.to_string();
    let mut lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    assert!(lines.any(|words| words == ["github-repos", "10", "100.0%"]), "{text}");
}

#[test]
fn snapshots_are_counted_when_there_is_nothing_else() {
    let found = stats(Dataset::new(5, 1).only(&["snapshots"]).write().path()).unwrap();
    assert!(found.from_snapshots);
    assert_eq!((found.suites[0].commits, found.suites[0].rows), (3, 60));
}
