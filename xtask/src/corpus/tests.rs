use std::ffi::OsString;
use std::process::ExitCode;

use repoquarry_dataset::Manifest;

use super::*;

#[test]
fn sizes_add_up_and_end_with_the_giant() {
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let (repos, rows) = (random.usize(1..600), random.u64(100_000..30_000_000));
        let sizes = sizes(repos, rows, &mut random);
        assert_eq!((sizes.len(), sizes.iter().sum::<u64>()), (repos, rows));
        assert_eq!(sizes.last(), sizes.iter().max());
    }
}

#[test]
fn a_corpus_is_reproducible_and_gives_the_rows_asked_for() {
    let build = |seed| {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name| OsString::from(scratch.path().join(name));
        let repos = NonZeroUsize::new(4).unwrap();
        run(&Args { dir: path("corpus").into(), repos, rows: 4000, seed }).unwrap();
        let words = "repoquarry build-dataset --quiet --only qna --no-cap".split(' ');
        let paths = [("--repos-from", "corpus/repos.txt"), ("--out", "out"), ("--cache-dir", "c")];
        let paths = paths.into_iter().flat_map(|(flag, name)| [flag.into(), path(name)]);
        assert_eq!(repoquarry::main(words.map(OsString::from).chain(paths)), ExitCode::SUCCESS);
        Manifest::read(path("out")).unwrap().unwrap()
    };
    let manifest = build(1);
    assert_eq!(manifest.suites.values().sum::<u64>(), 4000);
    assert!(manifest.repositories.iter().all(|repository| repository.skipped.is_empty()));
    assert_eq!(manifest.files, build(1).files);
    assert_ne!(manifest.files, build(2).files);
}
