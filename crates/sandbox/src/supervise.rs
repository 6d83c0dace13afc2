//! Waits for a job, and stops it at its limits.

use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use repoquarry_progress::Watcher;

use crate::{Ending, Finished, Job};

const MAX_PROCESSES: usize = 256;
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const KEPT_OUTPUT_BYTES: u64 = 64 << 10;
const TICK: Duration = Duration::from_millis(5);
const TICKS_BETWEEN_CHECKS: u64 = 20;

/// Returns `None` if the watcher cancels.
pub(crate) fn supervise(
    mut command: Command,
    job: &Job,
    watcher: &dyn Watcher,
) -> io::Result<Option<Finished>> {
    let mut output = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (mut running, start) = (Running(command.spawn()?), Instant::now());
    let mut ticks = 0_u64;
    let ending = loop {
        if let Some(status) = running.0.try_wait()? {
            break if status.success() { Ending::Succeeded } else { Ending::Failed };
        }
        if ticks.is_multiple_of(TICKS_BETWEEN_CHECKS) {
            // A watcher that is a function can cancel only in reply to an event.
            watcher.report("", 0, 0);
            if watcher.is_cancelled() {
                return Ok(None);
            }
            let (processes, memory) = usage(running.0.id());
            let limits = [
                ("time", start.elapsed() > job.time),
                ("processes", processes > MAX_PROCESSES),
                ("memory", memory > job.memory),
                ("output", output.metadata()?.len() > MAX_OUTPUT_BYTES),
            ];
            if let Some((limit, _)) = limits.into_iter().find(|it| it.1) {
                break Ending::OverLimit(limit);
            }
        }
        ticks += 1;
        thread::sleep(TICK);
    };
    drop(running);
    output.seek(SeekFrom::Start(output.metadata()?.len().saturating_sub(KEPT_OUTPUT_BYTES)))?;
    let mut kept = Vec::new();
    output.take(KEPT_OUTPUT_BYTES).read_to_end(&mut kept)?;
    Ok(Some(Finished { ending, output: String::from_utf8_lossy(&kept).into_owned() }))
}

/// A job's first process. Dropping it ends all the others too.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(group) = rustix::process::Pid::from_raw(self.0.id() as i32) {
            _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// How many processes descend from this one, and the bytes that they have written to memory.
fn usage(first: u32) -> (usize, u64) {
    let (mut left, mut processes, mut kibibytes) = (vec![first.to_string()], 0, 0);
    while let Some(id) = left.pop().filter(|_| processes <= MAX_PROCESSES) {
        processes += 1;
        let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
        let held = status
            .lines()
            .filter_map(|it| it.strip_prefix("RssAnon:").or(it.strip_prefix("RssShmem:")));
        kibibytes +=
            held.filter_map(|it| it.split_whitespace().next()?.parse::<u64>().ok()).sum::<u64>();
        for thread in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            left.extend(children.split_whitespace().map(str::to_owned));
        }
    }
    (processes, kibibytes << 10)
}
