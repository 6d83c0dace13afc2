//! Who runs a command, which decides where its progress goes and what cancels it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use crate::interrupt;

#[derive(Clone, Copy)]
pub(crate) enum Caller<'a> {
    /// Progress goes to stderr, and Ctrl-C cancels.
    Shell,
    Host(&'a Host<'a>),
}

/// A program that runs commands inside its own process, and keeps its streams and signals to itself.
pub struct Host<'a> {
    /// The host sets this to cancel the command.
    pub cancelled: &'a AtomicBool,
    /// Takes the progress, from any thread.
    pub show: &'a (dyn Fn(Shown) + Sync),
    /// Whether it can redraw a line, as a terminal or a notebook can.
    pub redraws: bool,
}

/// One line of progress.
pub enum Shown {
    /// A line that stays, such as a warning.
    Line(String),
    /// A line that replaces the last of its kind.
    Status(String),
}

/// The command that starts this program on one of Slurm's nodes.
#[derive(Clone, Default)]
pub struct Worker {
    /// The executable. Without one, `repoquarry` is looked for on the node's `PATH`.
    pub program: Option<PathBuf>,
    /// The arguments that come before our own.
    pub args: Vec<OsString>,
}

impl Worker {
    pub(crate) fn this_executable() -> Self {
        Self { program: std::env::current_exe().ok(), args: Vec::new() }
    }
}

impl Caller<'_> {
    /// Runs `work` with the flag that cancels it.
    pub(crate) fn cancellable<T>(self, work: impl FnOnce(&AtomicBool) -> T) -> T {
        match self {
            Self::Shell => interrupt::cancellable(work),
            Self::Host(host) => work(host.cancelled),
        }
    }
}
