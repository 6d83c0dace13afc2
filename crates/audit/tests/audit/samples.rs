//! Choosing rows and showing them in a terminal.

use std::collections::BTreeSet;
use std::path::Path;

use repoquarry_audit::{Result, Sample, Selection, show};
use repoquarry_dataset::{Suite, Table};

use crate::fixture::{Dataset, TRAIN, suite_of};

fn draw(dir: impl AsRef<Path>, choose: impl FnOnce(&mut Selection)) -> Result<Vec<Sample>> {
    let mut selection = Selection::default();
    choose(&mut selection);
    show(dir.as_ref(), &selection)
}

#[test]
fn a_selection_gives_its_own_rows_and_all_of_them() {
    let dataset = Dataset::new(5, 1);
    let dir = dataset.write();
    let samples = draw(&dir, |s| {
        (s.suite, s.repo_id) = (Some(Suite::IrTest), Some("owner/repo001".to_owned()));
        (s.rows, s.context_lines) = (usize::MAX, usize::MAX);
    });
    let mut found = Vec::from_iter(samples.unwrap().into_iter().map(|s| s.input + &s.target));
    let rows =
        dataset.assertions().filter(|r| suite_of(r) == Suite::IrTest && r.repo_id.ends_with('1'));
    let mut wanted = Vec::from_iter(rows.map(|row| row.prefix.to_string() + &row.target));
    found.sort();
    wanted.sort();
    assert!(!wanted.is_empty() && found == wanted);

    let at_anchor = draw(&dir, |s| (s.snapshots, s.suite) = (true, Some(Suite::Train))).unwrap();
    assert!(at_anchor.len() == 5 && at_anchor.iter().all(|s| s.target.starts_with("value_")));
    let pairs = draw(&dir, |s| (s.docstrings, s.repo_id) = (true, Some("owner/repo004".into())));
    assert!(matches!(&pairs.unwrap()[..], [pair] if pair.input.starts_with("def scale_4")));
    assert_eq!(draw(&dir, |s| s.rows = 0).unwrap(), []);
}

#[test]
fn the_seed_decides_and_every_suite_can_be_drawn() {
    let dir = Dataset::new(5, 1).write();
    let with_seed = |seed| draw(&dir, |s| (s.seed, s.rows) = (seed, 20)).unwrap();
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
    assert_eq!(BTreeSet::from_iter((0..10).flat_map(with_seed).map(|s| s.group)).len(), 5);
}

#[test]
fn what_is_not_there_is_named() {
    let dir = Dataset::new(15, 1).only(&["qna"]).write();
    let error = |choose: fn(&mut Selection)| draw(&dir, choose).unwrap_err().to_string();
    let unknown = error(|s| s.repo_id = Some("Repo012".to_owned()));
    assert!(unknown.contains("the closest are `owner/repo012`"), "{unknown}");
    assert!(error(|s| s.docstrings = true).contains("has no docstrings tables"));
    assert!(error(|s| (s.docstrings, s.snapshots) = (true, true)).contains("one or the other"));

    let dir = Dataset::new(5, 1).only(&["docstrings"]).write();
    assert_eq!(draw(&dir, |_| {}).unwrap()[0].group, "docstrings");
}

#[test]
fn the_target_is_marked_and_the_row_cannot_steer_the_terminal() {
    let mut dataset = Dataset::new(1, 1).only(&["qna"]);
    let rows = dataset.rows(Table::Qna(TRAIN));
    rows.truncate(1);
    rows[0].commit_sha = "0123456789abcdef".into();
    (rows[0].test_file, rows[0].test_function) = ("a\nb.py".into(), "test_x".to_owned());
    rows[0].prefix = "hidden\n# \x1b]0;title\x07\nassert x == ".to_owned().into();
    rows[0].target = "'\r\u{9b}'".to_owned();
    let sample = &draw(dataset.write(), |s| s.context_lines = 1).unwrap()[0];
    let plain = "[train] owner/repo000 · commit 0 (0123456789) · a\\nb.py:10 · test_x\n\
                 # \\u{1b}]0;title\\u{7}\nassert x == ⟦'\\r\\u{9b}'⟧\n";
    assert_eq!(sample.render(false), plain);
    assert!(sample.render(true).ends_with("⟦\x1b[1;7m'\\r\\u{9b}'\x1b[0m⟧\n"));
}
