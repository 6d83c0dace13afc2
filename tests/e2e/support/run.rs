//! How a process ended, and what it said.

use std::process::{Child, Command, Output};

#[derive(Debug)]
pub(crate) struct Run {
    /// None when a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub(crate) fn after(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.text());
        self
    }

    #[track_caller]
    pub(crate) fn says(&self, words: &str) -> &Self {
        assert!(self.text().contains(words), "no {words:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub(crate) fn never_says(&self, words: &str) -> &Self {
        assert!(!self.text().contains(words), "{words:?} in:\n{}", self.text());
        self
    }

    fn text(&self) -> String {
        format!("{}{}", self.stderr, self.stdout)
    }

    /// How many tasks the summary says were run.
    pub(crate) fn tasks_run(&self) -> usize {
        let line = self.stdout.lines().rfind(|line| line.contains(" run, ")).unwrap();
        line.split(' ').next().unwrap().parse().unwrap()
    }
}
