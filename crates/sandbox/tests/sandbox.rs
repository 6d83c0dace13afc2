//! What a job can and cannot do.

#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::time::Duration;

use repoquarry_sandbox::{Ending, Finished, Job, Sandbox};

fn run(sandbox: &Sandbox, script: &str, change: impl FnOnce(&mut Job)) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let mut job = Job::new("bash", folder.path()).args(["-c", script]);
    change(&mut job);
    sandbox.run(&job, &()).unwrap()
}

#[test]
fn a_job_is_stopped_at_each_limit() {
    for (script, limit) in [
        ("sleep 60", "time"),
        ("yes", "output"),
        ("tail /dev/zero", "memory"),
        ("for n in {1..300}; do sleep 60 & done; wait", "processes"),
    ] {
        let finished = run(&Sandbox::none(), script, |job| match limit {
            "time" => job.time = Duration::from_millis(50),
            "memory" => job.memory = 32 << 20,
            _ => {}
        });
        assert_eq!(finished.ending, Ending::OverLimit(limit));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_job_reaches_only_what_it_is_given() {
    let (outside, server) =
        (tempfile::NamedTempFile::new().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (file, port) = (outside.path().display(), server.local_addr().unwrap().port());
    let [read, write, connect] = [
        format!("cat {file}"),
        format!("echo >> {file}"),
        format!("echo > /dev/tcp/127.0.0.1/{port}"),
    ];
    let sandbox = Sandbox::find().unwrap();
    let works = |script: &str, change: &dyn Fn(&mut Job)| run(&sandbox, script, change).succeeded();
    let readable = |job: &mut Job| job.reads.push(outside.path().to_owned());

    assert!(works("touch a ~/b /tmp/c && test -z \"$CARGO\"", &|_| {}));
    assert!(!works(&read, &|_| {}) && works(&read, &readable));
    assert!(
        !works(&write, &readable)
            && !works("touch /file", &|_| {})
            && !works("test -e /etc/shadow", &|_| {})
    );
    assert!(!works(&connect, &|_| {}) && works(&connect, &|job| job.has_network = true));
}
