//! A build that is killed or runs out of disk leaves the previous dataset whole.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Instant;
use std::{fs, thread};

use crate::strategies::{SOURCES, case};
use crate::support::{Run, Sandbox, Tables, contents};

#[test]
fn a_build_killed_at_any_moment_loses_nothing() {
    let (sandbox, mut random) = (case(), fastrand::Rng::with_seed(4));
    let request = format!("{SOURCES} --rules paper --seed 1");
    let old = sandbox.build(SOURCES).tables;
    let began = Instant::now();
    sandbox.try_build(&format!("{request} --cache-dir timed --out expected")).exits(0);
    let (whole_run, new) = (began.elapsed(), Tables::of(&sandbox.path("expected")));

    let mut interrupted = 0;
    for (round, signal) in ["KILL", "INT"].repeat(6).into_iter().enumerate() {
        assert_eq!(sandbox.build(SOURCES).tables, old);
        let request = format!("{request} --cache-dir cache-{round}");
        let build = sandbox.build_command(&request).spawn().unwrap();
        thread::sleep(whole_run.mul_f64((round as f64 + random.f64()) / 12.0));
        let kill = format!("kill -{signal} {}", build.id());
        sandbox.other_program("sh").args(["-c", &kill]).output().unwrap();
        let run = Run::after(build);
        interrupted += usize::from(run.status.is_none());

        let found = Tables::of(&sandbox.path("dataset"));
        if sandbox.path("dataset/.repoquarry-publishing").exists() {
            // The new dataset is complete, and the next run finishes moving it in.
            let is_whole = |(path, hash)| [old.0[path], new.0[path]].contains(hash);
            assert!(found.0.iter().all(is_whole), "round {round}");
        } else {
            sandbox.dataset("dataset", run);
            assert!(found == old || found == new, "round {round}");
        }
        assert_eq!(sandbox.build(&request).tables, new, "round {round}");
    }
    assert!(interrupted > 0, "every build had ended before its signal");
}

#[test]
fn ctrl_c_cancels_a_build_which_says_so_and_removes_its_unfinished_files() {
    let sandbox = case();
    let folder = sandbox.build(SOURCES).path;
    let before = contents(&folder);
    // Holding the cache's lock keeps the build waiting, with its staging folder already made.
    let lock = fs::File::open(sandbox.path("cache/repoquarry/repoquarry-v1/lock")).unwrap();
    lock.lock().unwrap();
    let mut build = sandbox.build_command(&format!("{SOURCES} --seed 1")).spawn().unwrap();
    let mut said = BufReader::new(build.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.contains("waiting for another repoquarry")));
    assert!(folder.join(".repoquarry-staging").exists());

    let kill = format!("kill -INT {}", build.id());
    sandbox.other_program("sh").args(["-c", &kill]).output().unwrap();
    assert!(said.any(|line| line.starts_with("the work was cancelled")));
    assert_eq!(build.wait().unwrap().signal(), Some(2));
    assert!(contents(&folder) == before && !folder.join(".repoquarry-staging").exists());
}

#[test]
fn a_full_disk_at_any_stage_is_said_and_changes_nothing() {
    let sandbox = case();
    let folder = sandbox.build(SOURCES).path;
    let before = contents(&folder);
    let build = sandbox.build_command(&format!("{SOURCES} --rules paper"));
    // From no room at all, to room for everything but the report.
    for blocks in [0, 1, 4, 8, 16, 40] {
        with_room_for(&sandbox, blocks, &build).exits(1).says("File too large");
        assert!(contents(&folder) == before, "{blocks} blocks");
    }
    let unfinished = sandbox.path("cache/repoquarry/repoquarry-v1/unfinished");
    assert_eq!(contents(&unfinished).len(), 0);
    let request = format!("{SOURCES} --rules paper");
    assert_eq!(sandbox.build(&request).tables, sandbox.build_afresh(&request).tables);
}

#[test]
fn a_full_disk_during_a_fetch_is_not_blamed_on_the_remote() {
    let sandbox = case();
    let folder = sandbox.build(SOURCES).path;
    let before = contents(&folder);
    let remote = sandbox.repo("remote");
    let mut random = fastrand::Rng::with_seed(1);
    let noise: String = std::iter::repeat_with(|| random.alphanumeric()).take(400_000).collect();
    remote.commit(&[("noise.txt", &noise)]);
    let build = sandbox.build_command(&format!("{SOURCES} {}", remote.file_url()));
    with_room_for(&sandbox, 300, &build).exits(1).says("free space");
    assert!(contents(&folder) == before);
}

/// Runs a command that cannot write a file of more than `blocks` blocks.
fn with_room_for(sandbox: &Sandbox, blocks: u32, command: &Command) -> Run {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    let mut limited = sandbox.other_program("sh");
    Run::of(limited.args(["-c", &script, "sh"]).arg(command.get_program()).args(command.get_args()))
}
