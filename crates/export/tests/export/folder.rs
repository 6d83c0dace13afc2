//! The files of an export, and what happens to the files around it.

use std::fs;
use std::ops::ControlFlow;
use std::sync::Mutex;

use repoquarry_export::{Error, Format, Manifest, Settings, Suites, export};
use repoquarry_progress::Event;

use crate::fixture::{Bench, files_in, history, test_row};
use crate::tokenizer::Kind;

#[test]
fn the_bytes_depend_on_neither_the_threads_nor_the_place() {
    // Enough rows for a suite to have several parts.
    let rows =
        Vec::from_iter((0..9000).map(|number| test_row(&format!("assert {number} == "), "x")));
    for format in [Format::Parquet, Format::Jsonl] {
        let [one, many] = [1, 3].map(|threads| {
            let bench = Bench::new(&rows, Kind::Gpt2);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let settings = |it: &mut Settings| (it.format, it.per_repo) = (format, Some(5000));
            let manifest = pool.install(|| bench.export(settings)).unwrap();
            assert_eq!(manifest.suites[4].rows, 5000);
            assert_eq!(Manifest::read(&bench.out).unwrap(), Some(manifest));
            files_in(&bench.out)
        });
        assert!(one == many);
    }
}

#[test]
fn an_export_replaces_only_its_own_files() {
    let bench = Bench::new(&history(2, true), Kind::Gpt2);
    fs::create_dir_all(bench.out.join("lm_eval")).unwrap();
    let own = ["notes.txt", "lm_eval/mine.yaml", "ood_test.parquet"].map(|it| bench.out.join(it));
    own.iter().for_each(|path| fs::write(path, "mine").unwrap());
    bench.export(|_| {}).unwrap();
    bench.export(|settings| settings.format = Format::Jsonl).unwrap();
    assert!(bench.out.join("train.jsonl").exists() && !bench.out.join("train.parquet").exists());
    assert!(own.iter().all(|path| fs::read(path).unwrap() == b"mine"));

    for name in ["train.parquet", "README.md", "export.json"] {
        let path = bench.out.join(name);
        let original = fs::read(&path);
        fs::write(&path, "mine").unwrap();
        let before = files_in(bench.folder.path());
        let error = bench.export(|_| {}).unwrap_err();
        assert!(matches!(error, Error::InTheWay { path: named } if named == path), "{name}");
        assert!(files_in(bench.folder.path()) == before);
        original.map_or_else(|_| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
    }
}

#[test]
fn cancelling_at_any_point_leaves_everything_as_it_was() {
    let bench = Bench::new(&history(2, true), Kind::Gpt2);
    let mut settings = Settings::default();
    for per_commit in [1, 2] {
        settings.per_commit = Some(per_commit);
        let before = files_in(bench.folder.path());
        for reports_allowed in 0.. {
            let reports = Mutex::new(Vec::new());
            let on_progress = |event: Event<'_>| {
                let mut reports = reports.lock().unwrap();
                if let Event::Progress { task, done, total } = event {
                    reports.push((task.to_owned(), done, total));
                }
                if reports.len() > reports_allowed {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            match export(&bench.dataset, &bench.out, &bench.tokenizer, &settings, &on_progress) {
                Err(Error::Cancelled) => assert!(files_in(bench.folder.path()) == before),
                result => {
                    result.unwrap();
                    let reports = reports.into_inner().unwrap();
                    let ends = reports.iter().filter(|it| it.1 == it.2).map(|it| (&*it.0, it.1));
                    let wanted = [
                        ("Reading training rows", 16),
                        ("Sampling rows", 32),
                        ("Writing prompts", 48),
                    ];
                    assert_eq!(Vec::from_iter(ends), wanted);
                    break;
                }
            }
        }
    }
}

#[test]
fn what_a_killed_export_left_blocks_nothing_and_is_tidied_up() {
    let bench = Bench::new(&history(2, true), Kind::Gpt2);
    let as_jsonl = |settings: &mut Settings| settings.format = Format::Jsonl;
    bench.export(as_jsonl).unwrap();
    let new = files_in(&bench.out);
    let names = Vec::from_iter(Manifest::read(&bench.out).unwrap().unwrap().files.into_keys());
    let names = [names, vec![Manifest::FILE.to_owned()]].concat();
    let texts = Vec::from_iter(names.iter().map(|name| fs::read(bench.out.join(name)).unwrap()));
    // The kill comes while the files are staged, or after each number of them has been moved.
    for moved in [None].into_iter().chain((0..names.len()).map(Some)) {
        bench.export(|_| {}).unwrap();
        let hidden = if moved.is_some() { ".repoquarry-exporting" } else { ".repoquarry-staging" };
        fs::create_dir_all(bench.out.join(hidden).join("lm_eval")).unwrap();
        for (at, (name, text)) in names.iter().zip(&texts).enumerate() {
            let folder = if Some(at) < moved { "" } else { hidden };
            fs::write(bench.out.join(folder).join(name), text).unwrap();
        }
        assert_eq!(Suites::open(&bench.out).is_ok(), moved.is_none());
        bench.export(as_jsonl).unwrap();
        assert!(files_in(&bench.out) == new && !bench.out.join(hidden).exists(), "{moved:?}");
    }
}

#[test]
fn the_card_and_the_tasks_name_only_suites_with_rows_and_allow_every_completion() {
    let targets = ["'''\ndef f(): pass'''".to_owned(), "x".repeat(300)];
    let bench = Bench::new(&targets.map(|target| test_row("assert a == ", &target)), Kind::Gpt2);
    let manifest = bench.export(|_| {}).unwrap();
    assert_eq!(manifest.suites[4].over_generation_limit, 1);

    let card = fs::read_to_string(bench.out.join("README.md")).unwrap();
    assert!(
        card.contains("data_files:\n  - split: cr_test\n    path: cr_test.parquet\ndataset_info")
    );
    assert_eq!(files_in(&bench.out.join("lm_eval")).len(), 2);
    let task = fs::read_to_string(bench.out.join("lm_eval/repoquarry_cr_test.yaml")).unwrap();
    assert!(task.contains(r#""\n    def ""#) && !task.contains(r#""\ndef ""#), "{task}");
}

#[test]
fn an_export_of_a_later_format_is_refused() {
    let bench = Bench::new(&[], Kind::Gpt2);
    bench.export(|_| {}).unwrap();
    fs::write(bench.out.join(Manifest::FILE), r#"{"format_version": 2}"#).unwrap();
    assert!(Manifest::read(&bench.out).unwrap_err().to_string().contains("upgrade"));
}
