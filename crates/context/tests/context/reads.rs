//! Which files the resolver reads, and what it does when it cannot.

use std::collections::BTreeMap;

use repoquarry_context::{Entry, Files, Resolver};

use crate::project::{Project, describe};

/// Records each read. `huge.py` is too large, and reading `lost.py` fails.
struct Recorder {
    files: BTreeMap<String, Vec<u8>>,
    reads: Vec<String>,
}

impl Recorder {
    fn new(project: &Project) -> Self {
        let files = project.files.iter().map(|(path, text)| (path.clone(), text.clone().into()));
        Self { files: files.collect(), reads: Vec::new() }
    }
}

impl Files for Recorder {
    type Error = &'static str;

    fn entry(&mut self, path: &str) -> Result<Option<Entry>, Self::Error> {
        Ok(Files::entry(&mut self.files, path).unwrap())
    }

    fn subfolders(&mut self, folder: &str) -> Result<Vec<String>, Self::Error> {
        Ok(self.files.subfolders(folder).unwrap())
    }

    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, Self::Error> {
        self.reads.push(path.to_owned());
        match path {
            "huge.py" => Ok(None),
            "lost.py" => Err("lost"),
            _ => Ok(self.files.read(path).unwrap()),
        }
    }
}

#[test]
fn each_version_is_read_once_and_only_when_a_row_needs_it() {
    let project = Project::parse(
        "\
== a.py
import unused
def f(): pass
def g(): unused.h()
== b.py
B = 1
== unused.py
== test_a.py
import a, b, unused
def test():
    assert a.f() == b.B == ¦unused.h()",
    );
    let (mut resolver, mut files) = (Resolver::default(), Recorder::new(&project));
    let first = resolver.resolve(&mut files, [project.test_file()]).unwrap();
    assert_eq!(resolver.resolve(&mut files, [project.test_file()]).unwrap(), first);
    assert_eq!(files.reads, ["a.py", "b.py"]);

    files.files.insert("b.py".to_owned(), "B = 2".into());
    let second = resolver.resolve(&mut files, [project.test_file()]).unwrap();
    assert_eq!(&*second.files[0][0][1].text, "B = 2");
    assert_eq!(files.reads, ["a.py", "b.py", "b.py"]);
}

#[test]
fn a_full_cache_forgets_the_oldest_version_and_keeps_what_is_in_use() {
    let project =
        Project::parse("== b.py\nB = 1\n== test_a.py\nimport a, b\nassert a.A == b.B == ¦1");
    let (mut resolver, mut files) = (Resolver::default(), Recorder::new(&project));
    let padding = "#".repeat(3 << 20);
    for version in [0, 1, 2, 3, 4, 5, 6, 0] {
        files.files.insert("a.py".to_owned(), format!("A = {version}\n{padding}").into());
        resolver.resolve(&mut files, [project.test_file()]).unwrap();
    }
    let reads_of = |path| files.reads.iter().filter(|read| *read == path).count();
    assert_eq!((reads_of("a.py"), reads_of("b.py")), (8, 1));
}

#[test]
fn saved_variants_of_a_file_give_the_same_definition() {
    let project = Project::parse("== test_a.py\nimport a\nassert a.f() == ¦1");
    for saved in [
        &b"\xEF\xBB\xBFdef f():\r\n    return '\xC3\xA9'\r\n"[..],
        b"# coding: latin-1\rdef f():\r    return '\xE9'",
    ] {
        let mut files = BTreeMap::from([("a.py".to_owned(), saved)]);
        let Ok(found) = Resolver::default().resolve(&mut files, [project.test_file()]);
        assert_eq!(&*found.files[0][0][0].text, "def f():\n    return 'é'");
    }
}

#[test]
fn unusable_files_are_reported_every_time_and_a_failed_read_is_an_error() {
    let project = Project::parse(
        "== huge.py\n#\n== a.py\nA = 1\n== test_a.py\nimport a, bad, huge, lost\n\
         assert (bad.x, huge.x, lost.x, a.A) == ¦1",
    );
    let (mut resolver, mut files) = (Resolver::default(), Recorder::new(&project));
    files.files.insert("bad.py".to_owned(), vec![0xFF]);
    for _ in 0..2 {
        let found = resolver.resolve(&mut files, [project.test_file()]).unwrap();
        assert_eq!(describe(&found.files[0][0]), "a.py:A");
        let reasons: Vec<_> = found.unreadable.iter().map(|it| (&*it.path, &*it.reason)).collect();
        assert_eq!(
            reasons,
            [("bad.py", "it is not valid utf-8"), ("huge.py", "it is over the size limit")]
        );
    }
    files.files.insert("lost.py".to_owned(), "x = 1".into());
    assert_eq!(resolver.resolve(&mut files, [project.test_file()]), Err("lost"));
}
