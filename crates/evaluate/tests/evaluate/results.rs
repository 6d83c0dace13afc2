use std::fs;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering};

use repoquarry_evaluate::{Error, Evaluation, Options, Run, evaluate};
use repoquarry_progress::Event;
use serde_json::{Value, json};

use crate::fixture::{Bench, exact, json_lines};

/// The answers of `cr_test`, of which about every third is wrong.
fn some_wrong(bench: &Bench) -> Vec<(String, String)> {
    let (mut pairs, mut rng) = (bench.answers("cr_test"), fastrand::Rng::with_seed(1));
    pairs.iter_mut().filter(|_| rng.usize(..3) == 0).for_each(|(_, text)| text.insert(1, '-'));
    pairs
}

#[test]
fn a_dataset_and_its_export_give_the_same_result() {
    let bench = Bench::new();
    let pairs = some_wrong(&bench);
    let on_export = bench.score(&[Run::from_pairs("run", pairs.clone())]).unwrap();
    let on_dataset = |pairs: Vec<(String, String)>| {
        evaluate(&bench.dataset, &[Run::from_pairs("run", pairs)], &Options::default(), |_| {
            Continue(())
        })
        .unwrap()
    };
    let after_prefix = pairs.iter().map(|(id, text)| (id.clone(), text[1..].to_owned()));
    assert_eq!(on_dataset(after_prefix.collect()), on_export);
    assert!(on_dataset(pairs).notes[0].contains("wrong only in their first bracket"));

    let suite = &on_export.report.runs[0].suites["cr_test"];
    assert_eq!((suite.by_year["2025"].rows, suite.by_year["unknown"].rows), (24, 24));
    assert_eq!((suite.by_role["expected"].rows, suite.by_role["condition"].rows), (36, 12));
    let baselines = on_export.report.baselines.iter();
    let means = baselines.map(|run| (&*run.name, run.suites["cr_test"].metrics.exact_match.mean));
    assert_eq!(Vec::from_iter(means), [("commonest_target", 1.0), ("target_above", 0.25)]);
}

#[test]
fn threads_and_the_order_of_predictions_change_nothing() {
    let bench = Bench::new();
    let mut pairs = [some_wrong(&bench), bench.answers("train")].concat();
    let mut score = |threads: usize| {
        fastrand::Rng::with_seed(threads as u64).shuffle(&mut pairs);
        let mut options = Options::default();
        options.rows_file = Some(bench.path("rows"));
        let runs = [Run::from_pairs("run", pairs.clone())];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let evaluation =
            pool.install(|| evaluate(&bench.export, &runs, &options, |_| Continue(())));
        (evaluation.unwrap(), fs::read(bench.path("rows")).unwrap())
    };
    let first = score(1);
    assert_eq!(score(4), first);
    assert_eq!(first.0.report.runs[0].suites["train"].rows, 8);
    assert!(first.0.notes[0].contains("training rows"));
}

#[test]
fn the_rows_file_holds_the_rows_that_were_scored() {
    let bench = Bench::new();
    let input = bench.write("few.jsonl", json_lines(&bench.answers("cr_test")[..12]));
    let (runs, mut options) = ([Run::from_argument(&input)], Options::default());
    options.rows_file = Some(bench.path("rows"));
    for (partial, rows) in [(false, 48), (true, 12)] {
        options.partial = partial;
        let evaluation = evaluate(&bench.export, &runs, &options, |_| Continue(())).unwrap();
        let suites = &evaluation.report.runs[0].suites;
        assert_eq!(
            (suites.len(), suites["cr_test"].rows, suites["cr_test"].missing),
            (1, rows, 36)
        );
        assert_eq!(exact(&evaluation), 12.0 / rows as f64);

        let text = fs::read_to_string(bench.path("rows")).unwrap();
        let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let (missing, given): (Vec<_>, Vec<_>) = lines.partition(|line| line["missing"] == true);
        assert_eq!((missing.len() as u64, given.len()), (rows - 12, 12));
        let right = json!({
            "run": "few", "id": given[0]["id"],
            "exact_match": 1, "paper_exact_match": 1, "edit_similarity": 1.0, "bleu": 1.0,
        });
        assert_eq!(given[0], right);
    }
    let mut write_to = |path| {
        options.rows_file = Some(path);
        evaluate(&bench.export, &runs, &options, |_| Continue(()))
    };
    for precious in [input, bench.export.join("export.json")] {
        assert!(matches!(write_to(precious), Err(Error::Usage(_))));
    }
    for _ in 0..2 {
        write_to(bench.export.join("rows.jsonl")).unwrap();
    }

    let earlier = bench.export.join("rows.jsonl");
    let text = fs::read_to_string(&earlier).unwrap().lines().next().unwrap().to_owned();
    fs::write(&earlier, &text).unwrap();
    let cancelled = evaluate(&bench.export, &runs, &options, |event| match event {
        Event::Progress { task: "Writing rows", .. } => Break(()),
        _ => Continue(()),
    });
    assert!(matches!(cancelled, Err(Error::Cancelled(_))));
    assert_eq!(fs::read_to_string(earlier).unwrap(), text);
}

#[test]
fn any_report_of_progress_can_cancel() {
    let bench = Bench::new();
    let runs = [Run::from_pairs("run", bench.answers("cr_test"))];
    let cancel_at = |last: usize| {
        let calls = AtomicUsize::new(0);
        let result = evaluate(&bench.export, &runs, &Options::default(), |_| {
            if calls.fetch_add(1, Ordering::Relaxed) == last { Break(()) } else { Continue(()) }
        });
        (result, calls.into_inner())
    };
    let (finished, calls) = cancel_at(usize::MAX);
    assert!(finished.is_ok() && calls >= 4);
    for last in 0..calls {
        assert!(matches!(cancel_at(last), (Err(Error::Cancelled(_)), _)));
    }
}

#[test]
fn the_text_fits_a_terminal_and_the_json_reads_back() {
    let bench = Bench::new();
    let mut runs = vec![Run::from_pairs("base\x1b[2J", bench.answers("cr_test").split_off(12))];
    let name = |step| format!("a-model-with-a-very-long-name-checkpoint-{step}");
    runs.extend((0..5).map(|step| Run::from_pairs(name(step), bench.answers("cr_test"))));
    let evaluation = bench.score(&runs).unwrap();
    let text = evaluation.to_string();
    assert!(
        text.lines().all(|line| line.chars().count() <= 100) && !text.contains('\x1b'),
        "{text}"
    );
    for part in [
        "cr_test: 48 rows of 6 repositories",
        "is missing 12 rows",
        "+25.0",
        "point-4",
        "owner/repo6",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let json = serde_json::to_value(&evaluation).unwrap();
    assert_eq!(json["runs"][0]["suites"]["cr_test"]["exact_match"]["mean"], 0.75);
    assert_eq!(serde_json::from_value::<Evaluation>(json).unwrap(), evaluation);
}
