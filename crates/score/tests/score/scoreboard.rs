use fastrand::Rng;
use repoquarry_score::{Labels, Report, Resampled, Scoreboard, Scores};

fn scores(is_right: bool) -> Scores {
    let mut scores = Scores::default();
    (scores.exact_match, scores.bleu) = (is_right, if is_right { 0.7 } else { 0.1 });
    scores
}

/// A row's repository and commit, and whether each of two runs is right.
type Row = (usize, usize, [Option<bool>; 2]);

fn report(rows: &[Row], partial: bool, seed: u64) -> Report {
    let mut board = Scoreboard::new(&["base", "tuned"], &["copy"], partial);
    board.add(&Labels::new("unpredicted", "r", "c"), &[None, None], &[scores(true)]);
    for (repo, commit, runs) in rows {
        let (repo_id, commit_sha) = (format!("r{repo}"), format!("c{commit}"));
        let mut labels = Labels::new("cr_test", &repo_id, &commit_sha);
        if *commit == 0 {
            (labels.hard, labels.role, labels.year) = (true, Some("expected"), Some(2024));
        }
        board.add(&labels, &runs.map(|run| run.map(scores)), &[scores(*repo == 0)]);
    }
    board.report(seed)
}

const FEW: [Row; 4] = [
    (0, 0, [Some(true), Some(true)]),
    (0, 1, [Some(false), Some(true)]),
    (0, 1, [Some(false), None]),
    (1, 0, [None, None]),
];

#[test]
fn a_missing_row_counts_as_wrong() {
    let report = report(&FEW, false, 1);
    let tuned = &report.runs[1].suites["cr_test"];
    assert_eq!((tuned.rows, tuned.missing), (4, 2));
    assert_eq!(tuned.metrics.resampled, Resampled::Repositories(2));
    assert_eq!(
        (tuned.metrics.exact_match.mean, tuned.metrics.exact_match.repo_mean),
        (0.5, 1.0 / 3.0)
    );
    assert!((tuned.metrics.bleu.mean - 0.35).abs() < 1e-9);
    assert_eq!(tuned.hard.map(|hard| (hard.rows, hard.exact_match.mean)), Some((2, 0.5)));
    assert_eq!((tuned.by_role["unknown"].rows, tuned.by_year["2024"].rows), (2, 2));
    assert_eq!(tuned.by_repo["r0"].exact_match, 2.0 / 3.0);
    let difference = tuned.difference.as_ref().unwrap();
    assert_eq!((difference.rows, difference.metrics.exact_match.mean), (4, 0.25));
    assert!(report.runs[0].suites["cr_test"].difference.is_none());
    assert_eq!(report.baselines[0].suites["cr_test"].metrics.exact_match.mean, 0.75);
    assert!(report.runs.iter().chain(&report.baselines).all(|run| run.suites.len() == 1));
}

#[test]
fn a_partial_report_pairs_the_rows_that_both_runs_give() {
    let report = report(&FEW, true, 1);
    let tuned = &report.runs[1].suites["cr_test"];
    assert_eq!((tuned.rows, tuned.missing, tuned.metrics.exact_match.mean), (2, 2, 1.0));
    let difference = tuned.difference.as_ref().unwrap();
    assert_eq!((difference.rows, difference.metrics.exact_match.mean), (2, 0.5));
    assert_eq!(report.baselines[0].suites["cr_test"].rows, 3);
}

#[test]
fn there_is_no_difference_from_a_run_that_lacks_the_suite() {
    let report = report(&[(0, 0, [None, Some(true)])], false, 1);
    assert!(report.runs[0].suites.is_empty());
    assert!(report.runs[1].suites["cr_test"].difference.is_none());
}

/// Repositories that differ widely around a mean of one half, and a second run that gains a little.
fn clustered(rng: &mut Rng, repositories: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for repo in 0..repositories {
        let skill = 0.1 + 0.8 * rng.f64();
        for _ in 0..rng.usize(20..60) {
            let luck = rng.f64();
            rows.push((repo, rng.usize(1..9), [Some(luck < skill), Some(luck < skill + 0.05)]));
        }
    }
    rows
}

#[test]
fn the_order_of_rows_does_not_change_the_report() {
    let mut rng = Rng::with_seed(3);
    let mut rows = clustered(&mut rng, 5);
    let first = report(&rows, false, 1);
    assert_eq!(first.runs[0].suites["cr_test"].metrics.resampled, Resampled::Repositories(5));
    rng.shuffle(&mut rows);
    assert_eq!(report(&rows, false, 1), first);
}

#[test]
fn intervals_hold_the_truth_with_few_and_uneven_repositories() {
    const TRIALS: usize = 400;
    let mut rng = Rng::with_seed(5);
    for sizes in [&[40; 5][..], &[400, 45, 30, 8], &[60, 20], &[200, 90, 50, 30, 20, 9, 3, 1]] {
        let mut held = [0; 4];
        for _ in 0..TRIALS {
            let mut rows = Vec::new();
            for (repo, &size) in sizes.iter().enumerate() {
                // Over all repositories the first run scores 0.35, and the second is as good.
                let (skill, gain) =
                    (0.1 + 0.25 * (rng.f64() + rng.f64()), 0.1 * (rng.f64() - rng.f64()));
                let mut draw = |chance| Some(rng.f64() < chance);
                rows.extend((0..size).map(|_| (repo, 1, [skill, skill + gain].map(&mut draw))));
            }
            let runs = report(&rows, false, 1).runs;
            let alone = runs[0].suites["cr_test"].metrics.exact_match;
            let paired = runs[1].suites["cr_test"].difference.as_ref().unwrap().metrics.exact_match;
            let holds = [(alone, 0.35), (paired, 0.0)].map(|(it, truth)| {
                [it.low..it.high, it.repo_low.unwrap()..it.repo_high.unwrap()]
                    .map(|it| it.contains(&truth))
            });
            held.iter_mut()
                .zip(holds.as_flattened())
                .for_each(|(count, &holds)| *count += usize::from(holds));
        }
        assert!(held.iter().all(|&count| count >= TRIALS * 92 / 100), "{sizes:?}: {held:?}");
    }
}

#[test]
fn scores_of_zero_and_one_have_intervals_and_one_repository_has_them_over_its_commits() {
    for (repositories, unit) in [(1, Resampled::Commits(10)), (5, Resampled::Repositories(5))] {
        let rows = Vec::from_iter(
            (0..100).map(|row| (row % repositories, row % 10, [Some(false), Some(true)])),
        );
        let runs = report(&rows, false, 1).runs;
        let [none, all] = [0, 1].map(|run| runs[run].suites["cr_test"].metrics);
        assert_eq!(none.resampled, unit);
        assert!(none.exact_match.low < 1e-12 && (0.03..0.1).contains(&none.exact_match.high));
        assert!((0.9..0.97).contains(&all.exact_match.repo_low.unwrap()));
    }
}

#[test]
fn the_interval_is_as_wide_as_the_repositories_differ() {
    let report = report(&clustered(&mut Rng::with_seed(4), 200), false, 1);
    let base = &report.runs[0].suites["cr_test"];
    let estimate = base.metrics.exact_match;
    // The cluster-robust standard error of a ratio, which holds with this many repositories.
    let residuals =
        base.by_repo.values().map(|repo| repo.rows as f64 * (repo.exact_match - estimate.mean));
    let error =
        residuals.map(|residual| residual * residual).sum::<f64>().sqrt() / base.rows as f64;
    let width = estimate.high - estimate.low;
    assert!((width / (2.0 * 1.96 * error) - 1.0).abs() < 0.08, "{estimate:?}");

    let gain = report.runs[1].suites["cr_test"].difference.as_ref().unwrap().metrics.exact_match;
    assert!(gain.low < 0.05 && 0.05 < gain.high && gain.high - gain.low < width / 4.0, "{gain:?}");
}

#[test]
fn the_json_has_its_documented_keys_and_reads_back() {
    let report = report(&FEW, false, 1);
    let json = serde_json::to_value(&report).unwrap();
    let suite = &json["runs"][1]["suites"]["cr_test"];
    assert_eq!((&json["format_version"], &json["runs"][1]["name"]), (&1.into(), &"tuned".into()));
    assert_eq!(suite["exact_match"]["mean"], 0.5);
    assert_eq!(suite["difference"]["exact_match"]["mean"], 0.25);
    assert_eq!(suite["resampled"], serde_json::json!({"unit": "repositories", "count": 2}));
    assert_eq!(serde_json::from_value::<Report>(json).unwrap(), report);
}
