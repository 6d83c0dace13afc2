use repoquarry_dataset::{Failure, FileEntry, Funnel, Repository};

use super::*;

fn summary(manifest: &Manifest, is_written: bool) -> String {
    let timings = &[("mine", Duration::from_millis(1500))];
    let (out, tasks_run, tasks_cached) = (Path::new("out"), 1, 2);
    Summary {
        manifest,
        findings: &[],
        out,
        is_written,
        tasks_run,
        tasks_cached,
        timings,
        shows_timings: false,
    }
    .to_string()
}

fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}

fn repository(id: &str, change: impl FnOnce(&mut Repository)) -> Repository {
    with(|repository: &mut Repository| {
        (repository.id, repository.commit) = (id.into(), Some("abc".into()));
        repository.assertions = 1;
        change(repository);
    })
}

fn skipping(repository: &mut Repository) {
    repository.skipped.insert("syntax error".into(), 2);
    repository.skipped_examples.push("abc:test_a.py:3: syntax error".into());
}

fn funnel(source: &str, reasons: [&str; 2]) -> Funnel {
    with(|funnel: &mut Funnel| {
        (funnel.source, funnel.found, funnel.kept) = (source.into(), 9, 7);
        funnel.dropped = reasons.map(|reason| (reason.into(), 1)).into();
    })
}

fn failure(subject: &str, cause: &str) -> Failure {
    with(|failure: &mut Failure| (failure.subject, failure.cause) = (subject.into(), cause.into()))
}

fn full_manifest() -> Manifest {
    with(|manifest: &mut Manifest| {
        manifest.suites = [("train".into(), 1200), ("cr_test".into(), 5)].into();
        let path = "snapshots/qna/train.parquet".into();
        manifest.files = vec![with(|file: &mut FileEntry| (file.path, file.rows) = (path, 40))];
        manifest.dropped = [("trivial".into(), 7), ("never".into(), 0)].into();
        manifest.funnels =
            vec![funnel("repos", ["empty", "markup"]), funnel("csn", ["duplicate", "empty"])];
        manifest.repositories = vec![
            repository("o/a", skipping),
            repository("o/b", skipping),
            repository("o/empty", |repository| repository.commit = None),
            repository("o/gpl", |repository| repository.excluded = Some("its licence".into())),
            repository("o/\x1b[2J", |repository| repository.why_empty.push("no tests".into())),
        ];
        manifest.failures = vec![failure("o/gone", "not found\ncheck the name")];
    })
}

#[test]
fn every_section_is_there() {
    let expected = r"Suite    qna rows  snapshot rows
train       1,200             40
cr_test         5              0

Assertions dropped  rows
  trivial              7

Docstrings     repos  csn
found              9    9
  - duplicate      0    1
  - empty          1    1
  - markup         1    0
kept               7    7

Skipped, counted once for each version of a file
  syntax error: 4 in 2 repositories
    o/a abc:test_a.py:3
    o/b abc:test_a.py:3

Notes on repositories
  o/gpl: excluded (its licence)
  o/empty: no commits
  o/\u{1b}[2J: no tests

Failed (1)
  o/gone: not found
    check the name

1 task run, 2 cached, in 1.5s.
Wrote out/ without what failed
Report: out/report.html
";
    assert_eq!(summary(&full_manifest(), true), expected);
}

#[test]
fn it_stays_short_with_5000_repositories() {
    let mut manifest = full_manifest();
    for n in 0..5000 {
        manifest.repositories.push(repository(&format!("o/{n}"), |repository| {
            skipping(repository);
            repository.skipped.insert(format!("reason {n}"), 1);
            repository.excluded = Some(format!("licence {}", n % 100));
        }));
        manifest.failures.push(failure(&format!("gone/{n}"), &format!("cause {}", n % 50)));
    }
    let summary = summary(&manifest, true);
    assert!(summary.lines().count() < 70 && summary.len() < 4000, "{summary}");
    assert!(summary.contains("syntax error: 10,004 in 5,002 repositories"), "{summary}");
    assert!(summary.contains("Failed (5,001)\n  gone/0, gone/50, gone/100 and 97 more: cause 0\n"));
}

#[test]
fn an_unwritten_folder_is_up_to_date_only_if_something_was_built() {
    let mut manifest = full_manifest();
    assert!(summary(&manifest, false).contains("out/ is up to date, but for what failed"));
    manifest.files.clear();
    assert!(summary(&manifest, false).ends_with("Nothing was built, so out/ was not written.\n"));
}
