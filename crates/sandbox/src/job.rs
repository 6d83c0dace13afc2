//! A command with all that it may use, and what became of it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A command, and all that it may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Its own folder, which holds its home and its `/tmp`. Every path of a job is absolute.
    pub folder: PathBuf,
    /// Where it starts, which is its own folder by default.
    pub start_in: PathBuf,
    /// What it may read, beside the system.
    pub reads: Vec<PathBuf>,
    /// What it may write, beside its own folder.
    pub writes: Vec<PathBuf>,
    /// Its variables, beside `HOME`, `LANG` and `TMPDIR`.
    pub variables: BTreeMap<OsString, OsString>,
    /// More variables, which the machine's other users cannot see. They reach bubblewrap itself too, so
    /// they must be the user's own.
    pub private_variables: BTreeMap<OsString, OsString>,
    /// Whether it has the machine's network, rather than only a loopback of its own.
    pub has_network: bool,
    /// The most time, 10 minutes by default.
    pub time: Duration,
    /// The most bytes that its processes hold together, 4 GiB by default.
    pub memory: u64,
}

impl Job {
    /// A job without network, that can write only `folder`.
    pub fn new(program: impl Into<OsString>, folder: &Path) -> Self {
        Self {
            command: vec![program.into()],
            folder: folder.to_owned(),
            start_in: folder.to_owned(),
            reads: Vec::new(),
            writes: Vec::new(),
            variables: [("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into())].into(),
            private_variables: BTreeMap::new(),
            has_network: false,
            time: Duration::from_secs(600),
            memory: 4 << 30,
        }
    }

    /// Adds arguments.
    #[must_use]
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command.extend(args.into_iter().map(Into::into));
        self
    }

    /// Sets a variable.
    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }
}

/// What became of a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// The last 64 KiB that it printed, on either stream.
    pub output: String,
}

impl Finished {
    /// Whether it ended by itself, with the status 0.
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Succeeded
    }
}

/// How a job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It ended with the status 0.
    Succeeded,
    /// It ended in any other way of its own.
    Failed,
    /// It was stopped for taking too much of this: `time`, `memory`, `processes` or `output`.
    OverLimit(&'static str),
}
