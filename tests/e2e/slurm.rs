//! The case of `strategies`, as a job array on the cluster that `SLURM_CONF` names.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use crate::imports::json_line;
use crate::strategies::{SOURCES, case};
use crate::support::{Run, Sandbox, contents, files_with};

fn on_cluster() -> Sandbox {
    let mut sandbox = case();
    sandbox.variables.extend(std::env::var_os("SLURM_CONF").map(|it| ("SLURM_CONF".into(), it)));
    sandbox
}

#[test]
fn the_executor_says_when_sbatch_is_absent() {
    let mut sandbox = Sandbox::with(&[("a", 1)]);
    sandbox.set("PATH", sandbox.path("empty"));
    sandbox.try_build("a --executor slurm").exits(1).says("--executor local");
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_gives_the_local_bytes_whether_packed_or_not() {
    let sandbox = on_cluster();
    let expected = contents(&sandbox.build_afresh(SOURCES).path);
    for (flags, elements) in [("", 6), ("--slurm-max-array-size 2 --slurm-throttle 1", 2)] {
        let request = format!("{SOURCES} --executor slurm --slurm-time 5 {flags}");
        let dataset = sandbox.build(&request);
        dataset.run.says(&format!("an array of {elements},"));
        assert!(contents(&dataset.path) == expected, "{flags}");
        let kept = contents(&sandbox.path("cache/repoquarry/repoquarry-v1/slurm"));
        let count = |end| kept.keys().filter(|it| it.to_str().unwrap().ends_with(end)).count();
        assert_eq!([count("job.sh"), count(".log")], [1, elements]);
        sandbox.build(&request).run.never_says("submitted");
        ["cache", "dataset"].iter().for_each(|folder| sandbox.remove(folder));
    }
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_finds_the_same_context() {
    let mut sandbox = crate::context::project(4);
    sandbox.variables.extend(std::env::var_os("SLURM_CONF").map(|it| ("SLURM_CONF".into(), it)));
    let dataset = sandbox.build("a --context --executor slurm");
    dataset.run.says("submitted");
    assert!(!dataset.rows("context").is_empty());
    assert_eq!(dataset.tables, sandbox.build_afresh("a --context").tables);
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_submits_only_what_a_cancelled_element_left_missing() {
    let sandbox = on_cluster();
    // Elements go by the size of a repository's packs, largest first.
    sandbox.repo("a").git("repack -ad --window=0");
    sandbox.write("a.jsonl", json_line("small"));
    sandbox.write("b.jsonl", json_line("tiny"));
    let request = format!("{SOURCES} --executor slurm");
    let mut build =
        sandbox.build_command(&format!("{request} --sbatch-arg=--hold")).spawn().unwrap();
    let mut stderr = BufReader::new(build.stderr.take().unwrap());
    let job = stderr.by_ref().lines().find_map(|line| {
        Some(line.ok()?.split_once("submitted Slurm job ")?.1.split(',').next()?.to_owned())
    });
    let job = job.expect("no job was submitted");
    Run::of(sandbox.other_program("scancel").arg(format!("{job}_0"))).exits(0);
    // Its status is that of the cancelled element, which it cannot release.
    Run::of(sandbox.other_program("scontrol").args(["release", &job]));

    let partial = sandbox.dataset("dataset", Run::after(build).exits(1));
    partial.run.says("its Slurm task did not finish");
    assert_eq!(partial.failures(), ["a"]);
    assert_eq!(files_with(&partial.path, "e2e-sandbox"), [] as [PathBuf; 0]);
    let whole = sandbox.build(&request);
    whole.run.says("an array of 1,");
    assert!(contents(&whole.path) == contents(&sandbox.build_afresh(SOURCES).path));
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_brings_back_the_cause_of_a_failure_on_a_node() {
    let sandbox = on_cluster();
    sandbox.repo("d").lose("main:tests/test_0.py");
    let run = sandbox.try_build(&format!("{SOURCES} --executor slurm")).exits(1);
    let dataset = sandbox.dataset("dataset", run);
    sandbox.try_build(&format!("{SOURCES} --out local --cache-dir local-cache")).exits(1);
    assert!(contents(&dataset.path) == contents(&sandbox.path("local")));
}
