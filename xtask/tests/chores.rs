//! Tests the developers' commands by running the `xtask` binary.

use std::path::Path;
use std::process::Command;

use repoquarry_dataset::Manifest;

/// Runs xtask with the arguments in `line`, checks that it succeeds, and returns its stdout. `echo`
/// stands in for cargo.
fn xtask(folder: &Path, line: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let command = command.current_dir(folder).env("CARGO", "echo").args(line.split(' '));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_corpus_is_reproducible_and_gives_the_rows_asked_for() {
    let build = |seed: u64| {
        let scratch = tempfile::tempdir().unwrap();
        xtask(scratch.path(), &format!("corpus corpus --repos 4 --rows 3000 --seed {seed}"));
        let flags = "--repos-from corpus/repos.txt --only qna --no-cap --offline --cache-dir cache";
        xtask(scratch.path(), &format!("build-dataset {flags}"));
        Manifest::read(scratch.path().join("dataset")).unwrap().unwrap()
    };
    let manifest = build(1);
    assert_eq!(manifest.suites.values().sum::<u64>(), 3000);
    assert!(manifest.repositories.iter().all(|repository| repository.skipped.is_empty()));
    assert_eq!(manifest.files, build(1).files);
    assert_ne!(manifest.files, build(2).files);
}

#[test]
fn bench_has_a_row_for_each_repository_or_one_for_all() {
    let scratch = tempfile::tempdir().unwrap();
    xtask(scratch.path(), "corpus corpus --repos 2 --rows 50");
    let bench = "bench --repos-from corpus/repos.txt --runs 1";
    for (flag, parts) in [
        ("--scaling", ["| synthetic/repo00001 |", "| Geometric mean |", "| Speed-up |"]),
        ("--together", ["| 2 repositories |", "| CPU ratio |", "| mine |"]),
    ] {
        let report = xtask(scratch.path(), &format!("{bench} {flag} -- --offline"));
        assert!(parts.iter().all(|part| report.contains(part)), "{report}");
    }
}

#[cfg(unix)]
#[test]
fn a_build_that_embeds_is_handed_to_cargo_with_the_feature() {
    let scratch = tempfile::tempdir().unwrap();
    let recipe = "sample = true\n[embedding]\nenabled = true\n";
    std::fs::write(scratch.path().join("dataset.toml"), recipe).unwrap();
    for flags in ["--sample --embed", "--sample --embed-model ./model", "--recipe dataset.toml"] {
        let line = format!("build-dataset {flags} --offline --cache-dir cache");
        let printed = xtask(scratch.path(), &line);
        assert!(printed.starts_with("run --release -p repoquarry --features embed "), "{printed}");
        assert!(printed.ends_with(&format!("Cargo.toml -- {line}\n")), "{printed}");
    }
}
