//! A sound dataset passes, and each planted fault fails the check that is meant for it.

use std::fs;
use std::path::Path;

use half::f16;
use repoquarry_audit::verify;
use repoquarry_dataset::Table::{Commits, Qna, SnapshotCommits, SnapshotQna};
use repoquarry_dataset::{Manifest, Suite, Table};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit, Shares};

use crate::fixture::{Dataset, TRAIN, failed};

const VAL: CrossRepoSplit = CrossRepoSplit::Val;
const AT_ANCHOR: Table = SnapshotQna(Suite::Train);

/// Exactly `checks` fail, and an example of the first says `words`.
#[track_caller]
pub(crate) fn assert_fails(dir: &Path, checks: &[&str], words: &str) {
    let verification = verify(dir).unwrap();
    let (mut found, mut wanted) = (failed(&verification), checks.to_vec());
    found.sort_unstable();
    wanted.sort_unstable();
    assert!(found == wanted && !verification.is_sound(), "not {wanted:?}:\n{verification}");
    let check = verification.checks.iter().find(|check| check.name == checks[0]).unwrap();
    assert!(
        check.examples.iter().any(|text| text.contains(words)),
        "no `{words}`:\n{verification}"
    );
}

#[track_caller]
fn plant(checks: &[&str], words: &str, fault: impl FnOnce(&mut Dataset)) {
    let mut dataset = Dataset::new(5, 1);
    fault(&mut dataset);
    assert_fails(dataset.write().path(), checks, words);
}

#[track_caller]
fn plant_in_manifest(check: &str, words: &str, fault: impl FnOnce(&mut Manifest)) {
    let dir = Dataset::new(5, 1).write();
    let mut manifest = Manifest::read(&dir).unwrap().unwrap();
    fault(&mut manifest);
    fs::write(dir.path().join(Manifest::FILE), manifest.to_json()).unwrap();
    assert_fails(dir.path(), &[check], words);
}

#[test]
fn a_sound_dataset_passes_every_check() {
    for seed in 0..3 {
        let verification = verify(Dataset::new(7, seed).write().path()).unwrap();
        assert!(verification.is_sound(), "{verification}");
        // The fixture has no context, whose check the tests of the binary cover.
        let mut checks = verification.checks.iter();
        assert!(checks.all(|check| check.ran == (check.name != "context")), "{verification}");
        assert_eq!(serde_json::to_value(&verification).unwrap()["sound"], true);
    }
}

#[test]
fn parts_of_a_dataset_are_sound_with_or_without_a_manifest() {
    let parts: [&[&str]; 7] =
        [&[""], &["qna", "commits"], &["qna"], &["commits"], &["snap"], &["doc"], &["qna/cr_val"]];
    for folders in parts {
        let part = Dataset::new(5, 1).only(folders);
        for dir in [part.write(), part.write_without_manifest()] {
            let verification = verify(dir.path()).unwrap();
            assert!(verification.is_sound(), "{folders:?}:\n{verification}");
        }
    }
    assert!(verify(Dataset::new(0, 1).write().path()).unwrap().is_sound());
    let error = verify(tempfile::tempdir().unwrap().path()).unwrap_err();
    assert!(error.to_string().starts_with("no table in"), "{error}");
}

#[test]
fn files() {
    plant_in_manifest("files", "SHA-256", |manifest| manifest.files[0].sha256.push('0'));
    plant_in_manifest("files", "bytes;", |manifest| manifest.files[0].bytes += 1);
    plant_in_manifest("files", "rows;", |manifest| manifest.files[0].rows += 1);
    plant_in_manifest("files", "not in the manifest", |manifest| _ = manifest.files.pop());

    let dir = Dataset::new(5, 1).write();
    let (dir, table) = (dir.path(), dir.path().join("commits/cr_train.parquet"));
    fs::write(&table, &fs::read(&table).unwrap()[..200]).unwrap();
    assert_fails(dir, &["files"], "damaged");
    fs::remove_file(table).unwrap();
    assert_fails(dir, &["files"], "commits/cr_train.parquet is missing");
    fs::write(dir.join(Manifest::FILE), "{").unwrap();
    assert_fails(dir, &["files"], "manifest.json");
    fs::write(dir.join(Manifest::FILE), r#"{"format_version": 999}"#).unwrap();
    assert!(verify(dir).unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn counts() {
    plant_in_manifest("counts", "the train suite", |m| _ = m.suites.remove("train"));
    plant_in_manifest("counts", "repo001 has", |m| m.repositories[1].rows += 1);
    plant_in_manifest("counts", "commits;", |m| m.repositories[1].kept_commits += 1);
    plant_in_manifest("counts", "split", |m| m.repositories[0].cross_repo_split = Some(VAL));
    plant_in_manifest("counts", "not in the manifest", |m| _ = m.repositories.pop());
    plant_in_manifest("counts", "5 docstrings", |m| m.funnels[0].kept += 1);
}

#[test]
fn splits() {
    plant(&["labels"], "`cr_val`", |d| d.commits(Commits(TRAIN))[0].cross_repo_split = VAL);
    plant(&["repository_splits"], "owner/repo000 is in train and cr_val", |d| {
        d.docstrings[0].cross_repo_split = Some(VAL);
    });
    let mut dataset = Dataset::new(5, 1).only(&["qna"]);
    let row = dataset.rows(Qna(VAL)).last_mut().unwrap();
    (row.repo_id, row.commit_index) = ("owner/repo000".into(), 99);
    assert_fails(dataset.write_without_manifest().path(), &["repository_splits"], "repo000");
}

#[test]
fn histories() {
    let commits_with = |fault: fn(&mut Dataset)| {
        let mut dataset = Dataset::new(5, 1).only(&["commits"]);
        fault(&mut dataset);
        dataset.write_without_manifest()
    };
    let dir = commits_with(|d| d.commits(Commits(TRAIN))[3].in_repo_split = InRepoSplit::Test);
    assert_fails(dir.path(), &["chronology"], "commit 4 is train, after a test commit");
    let dir = commits_with(|d| _ = d.commits(Commits(TRAIN)).remove(3));
    assert_fails(dir.path(), &["commit_indexes"], "commit 4 where 3 should be");
    let dir = commits_with(|d| _ = d.commits(Commits(VAL)).remove(0));
    assert_fails(dir.path(), &["commit_indexes"], "commit 1 where 0 should be");
    let dir = commits_with(|d| d.commits(Commits(TRAIN)).extend_from_within(..1));
    assert_fails(dir.path(), &["commit_indexes"], "commit 0 is repeated");
    plant(&["chronology"], "shares make it val", |d| {
        d.manifest.settings.in_repo_shares = Shares::new(50.0, 25.0, 25.0).unwrap();
    });
}

#[test]
fn joins() {
    plant(&["join"], "commit_sha", |d| d.rows(Qna(TRAIN))[0].commit_sha = "0123".into());
    plant(&["join", "counts"], "another split", |d| {
        d.rows(Qna(TRAIN))[0].in_repo_split = InRepoSplit::Val;
        *d = d.clone().only(&["qna", "commits"]);
    });
    plant(&["join", "counts"], "has no commit", |d| d.rows(Qna(TRAIN))[0].commit_index = -1);
    plant(&["join"], "added and", |d| d.commits(Commits(TRAIN))[0].n_added_assertions += 1);
    plant(&["join"], "assertion_event_type", |d| {
        d.rows(Qna(TRAIN))[..8].iter_mut().for_each(|row| row.old_target = Some("1".to_owned()));
    });
    plant(&["join"], "has 8 rows; n_new_assertions is 12", |d| d.manifest.settings.cap = None);

    let mut dataset = Dataset::new(5, 1).only(&["qna", "commits"]);
    dataset.rows(Qna(VAL)).remove(0);
    assert_fails(dataset.write().path(), &["join"], "has 11 rows; n_new_assertions is 12");
    dataset.manifest.dropped.insert("credential".to_owned(), 1);
    assert!(verify(dataset.write().path()).unwrap().is_sound());
}

#[test]
fn order_and_duplicates() {
    plant(&["order"], "test_0.py:10 sorts before", |d| d.rows(Qna(VAL)).swap(0, 1));
    plant(&["order"], "commit 0 sorts before", |d| d.commits(Commits(VAL)).swap(0, 1));
    plant(&["duplicates"], "row 6 repeats row 1", |d| d.docstrings.extend_from_within(..1));

    let mut dataset = Dataset::new(5, 1).only(&["qna"]);
    let rows = dataset.rows(Qna(TRAIN));
    rows[1] = rows[0].clone();
    assert_fails(dataset.write().path(), &["duplicates"], "test_0.py:10 is repeated");
    // As in `a.assert_x(1).assert_y(2)`, where both calls start at one place.
    dataset.rows(Qna(TRAIN))[1].target.push_str(" + 1");
    assert!(verify(dataset.write().path()).unwrap().is_sound());
}

#[test]
fn caps() {
    type Fault = fn(&mut Dataset);
    let faults: [(&str, Fault); 3] = [
        ("trivial target `1)`", |d| d.rows(Qna(TRAIN))[0].target = "1)".to_owned()),
        ("5 rows from tests/test_0.py", |d| {
            d.rows(Qna(TRAIN))[4].test_file = "tests/test_0.py".into()
        }),
        ("has 9 rows; the cap is 8", |d| {
            let mut row = d.rows(Qna(TRAIN))[0].clone();
            (row.test_file, row.old_target) = ("tests/test_9.py".into(), None);
            d.rows(Qna(TRAIN)).insert(8, row);
        }),
    ];
    for (words, fault) in faults {
        let mut dataset = Dataset::new(5, 1);
        fault(&mut dataset);
        assert_fails(dataset.write().path(), &["caps"], words);
        fastrand::Rng::with_seed(1).shuffle(dataset.rows(Qna(TRAIN)));
        assert_fails(dataset.write_without_manifest().path(), &["caps"], words);
    }
    plant(&["caps"], "the cap is 3", |d| d.manifest.settings.cap.as_mut().unwrap().per_file = 3);
}

#[test]
fn a_dataset_with_all_its_rows_is_not_held_to_the_caps() {
    let mut dataset = Dataset::new(5, 1).only(&["qna", "commits"]);
    dataset.rows(Qna(TRAIN)).retain(|row| row.repo_id.ends_with('0') && row.commit_index == 0);
    dataset
        .rows(Qna(TRAIN))
        .iter_mut()
        .for_each(|row| (row.target, row.old_target) = ("1".into(), None));
    dataset.commits(Commits(TRAIN)).truncate(1);
    let commit = &mut dataset.commits(Commits(TRAIN))[0];
    (commit.n_new_assertions, commit.n_added_assertions, commit.n_modified_assertions) = (8, 8, 0);
    let verification = verify(dataset.write_without_manifest().path()).unwrap();
    assert!(verification.is_sound() && verification.to_string().contains("skip  caps"));
}

#[test]
fn anchors() {
    plant(&["anchors"], "from after its anchor", |d| d.rows(AT_ANCHOR)[0].commit_index += 1);
    plant(&["anchors"], "not from its anchor", |d| d.rows(AT_ANCHOR)[0].commit_sha = "0".into());
    plant(&["anchors"], "names no anchor", |d| d.rows(AT_ANCHOR)[0].anchor_sha = None);
    plant(&["anchors"], "not in snapshots/commits/train", |d| {
        let row = &mut d.rows(AT_ANCHOR)[0];
        row.commit_index += 1;
        row.anchor_index = Some(row.commit_index);
    });
    let anchors = SnapshotCommits(Suite::Train);
    plant(&["anchors", "commit_indexes"], "is not its last train commit", |d| {
        d.rows(AT_ANCHOR).drain(..20);
        d.commits(anchors)[0] = d.commits(Commits(TRAIN))[0].clone();
    });
    plant(&["anchors"], "repo000 has no anchor", |d| {
        d.rows(AT_ANCHOR).drain(..20);
        d.commits(anchors).remove(0);
    });
    plant(&["anchors"], "repo000 has 2 anchors", |d| {
        let before = d.commits(anchors)[0].commit_index as usize - 1;
        let commit = d.commits(Commits(TRAIN))[before].clone();
        d.commits(anchors).insert(0, commit);
    });
}

#[test]
fn snapshot_suites() {
    plant(&["snapshot_suites"], "snapshots/qna/ir_val: rows of owner/repo000 differ", |d| {
        let row = &mut d.rows(SnapshotQna(Suite::IrVal))[0];
        row.prefix = format!("#{}", &row.prefix[1..]).into();
    });
    plant(&["snapshot_suites", "join"], "snapshots/qna/cr_test has", |d| {
        d.rows(SnapshotQna(Suite::CrTest)).pop();
    });
    plant(&["snapshot_suites"], "snapshots/commits/cr_val", |d| {
        d.commits(SnapshotCommits(Suite::CrVal))[0].commit_timestamp.clear();
    });
}

#[test]
fn snapshot_caps() {
    let check = &["snapshot_caps"];
    plant(check, "6 rows from test_0", |d| d.rows(AT_ANCHOR)[5].test_function = "test_0".into());
    plant(check, "only 19 distinct", |d| d.rows(AT_ANCHOR)[9].target = "value_0".into());
    plant(check, "over 500 characters", |d| d.rows(AT_ANCHOR)[0].target = "é".repeat(501));
    plant(check, "outside a function", |d| d.rows(AT_ANCHOR)[0].test_function.clear());
    plant(check, "601 lines", |d| d.rows(AT_ANCHOR)[0].prefix = "\n".repeat(600).into());
    plant(check, "test_all.py; the cap is 19", |d| d.manifest.settings.snapshot_cap.per_file = 19);
    plant(check, "20 rows; the cap is 9", |d| d.manifest.settings.snapshot_cap.per_repository = 9);
}

#[test]
fn embeddings() {
    for (words, values) in [
        ("has 2 values", &[0.6, 0.8][..]),
        ("not finite", &[f32::NAN, 0.0, 0.0, 0.0]),
        ("neither 1 nor 0", &[0.5, 0.0, 0.0, 0.0]),
        ("empty or null", &[]),
    ] {
        let vector = Some(Vec::from_iter(values.iter().copied().map(f16::from_f32)));
        plant(&["embeddings"], words, |d| d.commits(Commits(VAL))[2].repo_state_embedding = vector);
    }
    plant(&["embeddings"], "diff_embedding of owner/repo003 commit 2", |d| {
        d.commits(Commits(VAL))[2].diff_embedding = Some(vec![f16::INFINITY; 4]);
    });
}
