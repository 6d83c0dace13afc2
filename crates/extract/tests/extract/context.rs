use repoquarry_extract::{ContextFinder, Error, Rules, Settings, Skipped, TestFile};

use crate::fixture::{Fixture, put, put_as};

fn calls(n: usize, imports: &str, call: &str) -> Vec<u8> {
    let test = format!("import {imports}\ndef test_{n}():\n    assert {call} == {n}\n");
    put(format!("tests/test_{n}.py"), test)
}

/// The texts of the definitions of each row, with `|` between those of one row.
fn texts(
    finder: &mut ContextFinder<'_>,
    commit: &str,
    files: &[TestFile],
    skipped: &mut Skipped,
) -> Vec<String> {
    let rows = finder.find(commit, files, skipped).unwrap().into_iter().flatten();
    rows.map(|row| row.iter().map(|it| &*it.text).collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn a_row_gets_the_definitions_of_its_own_commit() {
    let fixture = Fixture::with(&[
        vec![put("src/app/__init__.py", "def f(): return 1\n"), calls(1, "app", "app.f()")],
        vec![put("src/app/__init__.py", "def f(): return 2\n")],
        vec![calls(2, "app", "app.f()")],
        vec![put("src/app/__init__.py", "def f(): return 3\n")],
    ]);
    let (repository, rules) = (fixture.open(), Rules::new(&Settings::default()).unwrap());
    let (mut finder, skipped) = (ContextFinder::new(&repository, &rules), &mut Skipped::default());
    let kept = fixture.kept();
    let found = kept.iter().flat_map(|it| texts(&mut finder, &it.sha, &it.files, skipped));
    assert_eq!(found.collect::<Vec<_>>(), ["def f(): return 1", "def f(): return 2"]);

    let tip = fixture.git("rev-parse main");
    let snapshot = repository.assertions_at(&tip, &rules, skipped).unwrap();
    assert_eq!(texts(&mut finder, &tip, &snapshot, skipped), ["def f(): return 3"; 2]);
    assert_eq!(*skipped, Skipped::default());
    let unknown = finder.find(&"a".repeat(40), &snapshot, skipped);
    assert!(matches!(unknown, Err(Error::MissingObject(_))), "{unknown:?}");
}

#[test]
fn links_and_vendored_folders_are_ignored_and_large_files_are_counted() {
    let fixture = Fixture::with(&[vec![
        put("small.py", "A = 1"),
        put("large.py", format!("A = 2\n{}", "#".repeat(1_000))),
        put("venv/dependency/__init__.py", "A = 3"),
        put_as("120000", "link.py", "A = 4"),
        calls(1, "small, large, dependency, link", "(large.A, dependency.A, link.A, small.A)"),
    ]]);
    let mut settings = Settings::default();
    settings.limits.file_bytes = 500;
    let (repository, rules) = (fixture.open(), Rules::new(&settings).unwrap());
    let (mut finder, mut skipped) = (ContextFinder::new(&repository, &rules), Skipped::default());
    let kept = &fixture.kept()[0];
    assert_eq!(texts(&mut finder, &kept.sha, &kept.files, &mut skipped), ["A = 1"]);
    let reasons: Vec<_> = skipped.reasons().map(|(reason, count, _)| (reason, count)).collect();
    assert_eq!(reasons, [("left out of context: it is over the size limit", 1)]);
}

#[test]
fn a_finder_can_live_in_a_sink() {
    struct Collector<'a>(ContextFinder<'a>, Vec<String>);
    impl repoquarry_extract::Sink for Collector<'_> {
        type Error = Error;

        fn keep(&mut self, commit: repoquarry_extract::KeptCommit) -> Result<(), Error> {
            self.1.extend(texts(&mut self.0, &commit.sha, &commit.files, &mut Skipped::default()));
            Ok(())
        }
    }
    let fixture = Fixture::with(&[vec![put("app.py", "A = 1"), calls(1, "app", "app.A")]]);
    let (repository, rules) = (fixture.open(), Rules::new(&Settings::default()).unwrap());
    let mut sink = Collector(ContextFinder::new(&repository, &rules), Vec::new());
    repository.mine(&rules, Default::default(), &fixture.git("rev-parse main"), &mut sink).unwrap();
    assert_eq!(sink.1, ["A = 1"]);
}
