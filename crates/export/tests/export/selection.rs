//! Which rows an export keeps.

use std::collections::BTreeMap;

use repoquarry_dataset::QnaRow;
use repoquarry_export::{Settings, Source};
use serde_json::Value;

use crate::fixture::{Bench, history, suite_of};
use crate::tokenizer::{Kind, counter};

fn ids(rows: &[Value]) -> Vec<&str> {
    rows.iter().map(|row| row["id"].as_str().unwrap()).collect()
}

#[test]
fn each_filter_keeps_its_rows_and_counts_the_rest() {
    let rows = history(10, true);
    let bench = Bench::new(&rows, Kind::Gpt2);
    let count = counter(&bench.tokenizer);
    let is_training = |row: &QnaRow| suite_of(row) == "train";
    let all = bench.rows(|_| {}).1;
    let is_hard = |row: &QnaRow| {
        all.values().flatten().any(|it| it["id"] == row.id.unwrap().as_str() && it["hard"] == true)
    };
    let check = |change: fn(&mut Settings), reason: &str, keeps: &dyn Fn(&QnaRow) -> bool| {
        let (manifest, exported) = bench.rows(change);
        for suite in &manifest.suites {
            let (kept, left_out): (Vec<_>, Vec<_>) =
                rows.iter().filter(|row| suite_of(row) == suite.name).partition(|row| keeps(row));
            let kept = Vec::from_iter(kept.iter().map(|row| row.id.as_ref().unwrap().as_str()));
            assert_eq!(ids(&exported[&suite.name]), kept, "{reason}");
            assert_eq!(suite.rows, kept.len() as u64);
            assert_eq!(suite.left_out.get(reason).copied().unwrap_or(0), left_out.len() as u64);
        }
        assert!(manifest.suites[4].rows > 0 && manifest.suites[4].left_out[reason] > 0);
    };
    check(|it| it.hard = true, "not_hard", &|row| is_training(row) || is_hard(row));
    check(|it| it.per_commit = Some(3), "over_per_commit", &|row| {
        is_training(row) || row.lineno < 5
    });
    // The sixth commit is from the last day of June 2025.
    check(|it| it.since = Some("2025-06-30".to_owned()), "before_since", &|row| {
        is_training(row) || row.commit_index == 5
    });
    check(|it| it.completion_tokens = Some(9), "long_completion", &|row| {
        let moved = if row.prefix.ends_with(' ') { " " } else { "" };
        count(&[moved, &row.target].concat()) <= 9
    });
}

#[test]
fn a_sample_of_a_repository_is_seeded_and_spread_over_its_commits() {
    let bench = Bench::new(&history(10, true), Kind::Gpt2);
    let sample = |seed| bench.rows(|settings| (settings.per_repo, settings.seed) = (Some(8), seed));
    let (manifest, exported) = sample(1);
    let mut by_commit = BTreeMap::<_, u32>::new();
    for row in &exported["cr_test"] {
        *by_commit
            .entry([&row["repo_id"], &row["commit_sha"]].map(Value::to_string))
            .or_default() += 1;
    }
    assert_eq!(by_commit.len(), 12);
    assert!(by_commit.values().all(|&rows| rows <= 2));
    assert_eq!(Vec::from_iter(manifest.suites.iter().map(|it| it.rows)), [80, 16, 16, 0, 16]);
    assert_eq!(manifest.suites[4].left_out["over_per_repo"], 104);
    assert_eq!(sample(1).1, exported);
    assert_ne!(sample(2).1, exported);

    // The sample is drawn from the rows that pass the filters, so it is still full.
    let (_, hard) = bench.rows(|settings| (settings.per_repo, settings.hard) = (Some(3), true));
    assert_eq!(Vec::from_iter(hard["cr_test"].iter().map(|row| &row["hard"])), [true; 6]);
}

#[test]
fn settings_that_cannot_work_are_refused_with_their_cause() {
    let bench = Bench::new(&history(2, false), Kind::Gpt2);
    let refuses = |change: fn(&mut Settings), words: &str| {
        let message = bench.export(change).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
        assert!(!bench.out.exists());
    };
    refuses(|it| it.prompt_tokens = 0, "--prompt-tokens");
    refuses(|it| it.since = Some("20250401".to_owned()), "such as 2025-04-01");
    refuses(|it| it.since = Some("2025-02-30".to_owned()), "such as 2025-04-01");
    refuses(|it| it.since = Some("2025-04-01".to_owned()), "no `committed_at`");
    refuses(|it| (it.hard, it.from) = (true, Source::Docstrings), "docstrings have no labels");
    refuses(|it| it.from = Source::Snapshots, "no snapshots tables");

    let mut manifest = repoquarry_dataset::Manifest::default();
    manifest.settings.rules = "paper".to_owned();
    for table in repoquarry_dataset::TableFile::all_in(&bench.dataset).unwrap() {
        let mut file = repoquarry_dataset::FileEntry::default();
        (file.path, file.sha256) =
            (table.name, repoquarry_dataset::sha256_file(table.path).unwrap());
        manifest.files.push(file);
    }
    std::fs::write(bench.dataset.join("manifest.json"), manifest.to_json()).unwrap();
    refuses(|it| it.since = Some("2025-04-01".to_owned()), "`paper` rules");
}
