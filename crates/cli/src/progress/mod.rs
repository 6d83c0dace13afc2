//! Shows a build's events on stderr: as bars on a terminal, and as plain lines anywhere else.

mod bars;
mod lines;
mod stage;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use repoquarry_audit::terminal::escape_message;
use repoquarry_pipeline::{Event, Observer};

use self::bars::Bars;
use self::lines::Lines;
use self::stage::Stage;
pub(crate) use self::steps::watch_steps;
use crate::output;

/// Bars are drawn at this pace and not for each event, so that 5,000 quick tasks cost nothing.
const TICK: Duration = Duration::from_millis(100);

/// How much to show. Warnings and failures are always shown.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    Quiet,
    Normal,
    /// Shows the start of each task too, so that the log of a killed job says what it was doing.
    EveryTask,
}

impl Detail {
    pub(crate) fn of(is_quiet: bool) -> Self {
        if is_quiet { Self::Quiet } else { Self::Normal }
    }
}

/// Runs `work` and shows its events.
pub(crate) fn watch<T>(detail: Detail, work: impl FnOnce(Observer<'_>) -> T) -> T {
    let mut progress = Progress::in_lines(detail, Instant::now());
    if let (Detail::Normal, Some(bars)) = (detail, Bars::new()) {
        progress.view = View::Bars(bars);
    }
    let progress = Mutex::new(progress);
    let progress = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let observer = |event: Event<'_>| {
        let mut progress = progress();
        let line = progress.observe(event, Instant::now());
        progress.tell(line);
    };
    thread::scope(|scope| {
        let (_running, stopped) = mpsc::channel::<()>();
        // Without this thread there are no bars or estimates, which is no reason to stop.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let mut progress = progress();
                let line = progress.tick(Instant::now());
                progress.tell(line);
            }
        });
        work(&observer)
    })
}

enum View {
    Bars(Bars),
    Lines(Lines),
    Quiet,
}

struct Progress {
    view: View,
    stage: Stage,
}

impl Progress {
    fn in_lines(detail: Detail, now: Instant) -> Self {
        let view = match detail {
            Detail::Quiet => View::Quiet,
            Detail::Normal => View::Lines(Lines::new(false, now)),
            Detail::EveryTask => View::Lines(Lines::new(true, now)),
        };
        // Tasks can come before any stage, when their number is not known.
        Self { view, stage: Stage::new("working", 0, now) }
    }

    /// Returns the line to print, if one is due.
    fn observe(&mut self, event: Event<'_>, now: Instant) -> Option<String> {
        let stage = &mut self.stage;
        let lines = match (event, &mut self.view) {
            (Event::Warning(text), _) => return Some(labelled("warning", text)),
            (Event::Failed { subject, cause }, _) => {
                return Some(labelled("error", &format!("{subject}: {cause}")));
            }
            (_, View::Quiet) => return None,
            (_, View::Lines(lines)) => Some(lines),
            (_, View::Bars(_)) => None,
        };
        match event {
            Event::Note(text) => Some(labelled("note", text)),
            Event::Stage { name, tasks } => {
                *stage = Stage::new(name, tasks, now);
                lines?.began(stage)
            }
            Event::Started { task } => {
                stage.start(task, now);
                lines?.started(stage, task)
            }
            Event::Progress { task, done, total } => {
                stage.advance(task, done, total, now);
                None
            }
            Event::Share(share) => {
                stage.share = Some(share);
                None
            }
            Event::Finished { task } => {
                let took = stage.finish(task, now)?;
                lines?.finished(stage, task, took, now)
            }
            _ => None,
        }
    }

    /// Returns the line to print, if one is due.
    fn tick(&mut self, now: Instant) -> Option<String> {
        match &mut self.view {
            _ if !self.stage.has_begun() => {}
            View::Bars(bars) => bars.draw(&self.stage, now),
            View::Lines(lines) => return lines.tick(&self.stage, now),
            View::Quiet => {}
        }
        None
    }

    fn tell(&self, line: Option<String>) {
        match (line, &self.view) {
            (Some(line), View::Bars(bars)) => bars.tell(&line),
            (Some(line), _) => output::tell(&line),
            (None, _) => {}
        }
    }
}

/// Later lines are indented, so that a repository's text cannot pass for a message of ours.
fn labelled(label: &str, text: &str) -> String {
    format!("{label}: {}", escape_message(text).replace('\n', "\n  "))
}
