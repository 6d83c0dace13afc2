//! Measures the time and memory that a child process uses.

use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    /// CPU time in seconds, user and system together.
    pub(super) cpu: f64,
    /// Elapsed time in seconds.
    pub(super) wall: f64,
    /// The peak resident memory.
    pub(super) peak_bytes: u64,
}

impl Usage {
    /// The usage of this process and of `next`, run one after the other.
    pub(super) fn followed_by(self, next: Self) -> Self {
        Self {
            cpu: self.cpu + next.cpu,
            wall: self.wall + next.wall,
            peak_bytes: self.peak_bytes.max(next.peak_bytes),
        }
    }
}

/// Runs a command, and fails if it does. Returns its usage, and its stdout if that is piped.
pub(super) fn measure(command: &mut Command) -> Result<(Usage, String)> {
    let program = command.get_program().display().to_string();
    let start = Instant::now();
    let mut child =
        command.stdin(Stdio::null()).spawn().with_context(|| format!("cannot run {program}"))?;
    let printed = child.stdout.take().map(io::read_to_string).transpose()?.unwrap_or_default();
    let ended = child.wait4()?;
    let wall = start.elapsed().as_secs_f64();
    ensure!(ended.status.success(), "{program} failed ({})", ended.status);
    let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok((Usage { cpu, wall, peak_bytes: ended.rusage.maxrss }, printed))
}
