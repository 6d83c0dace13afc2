//! Shows a build's events: as bars on a terminal, as one changing line in a host that can redraw
//! it, and as plain lines anywhere else.

mod bars;
mod lines;
mod stage;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use repoquarry_progress::{Event, Observer};
use repoquarry_text::escape_message;

use self::bars::Bars;
use self::lines::Lines;
use self::stage::Stage;
use crate::caller::{Caller, Shown};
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
pub(crate) fn watch<T>(
    caller: Caller<'_>,
    detail: Detail,
    work: impl FnOnce(Observer<'_>) -> T,
) -> T {
    let mut progress = Progress::in_lines(detail, Instant::now());
    let live_view = match caller {
        Caller::Shell => Bars::new().map(View::Bars),
        Caller::Host(host) => host.redraws.then_some(View::Status),
    };
    if let (Detail::Normal, Some(view)) = (detail, live_view) {
        progress.view = view;
    }
    let progress = Mutex::new(progress);
    let progress = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let observer = |event: Event<'_>| {
        let mut progress = progress();
        let line = progress.observe(event, Instant::now());
        progress.tell(caller, line.map(Shown::Line));
    };
    thread::scope(|scope| {
        let (_running, stopped) = mpsc::channel::<()>();
        // Without this thread there are no bars or estimates, which is no reason to stop.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let mut progress = progress();
                let shown = progress.tick(Instant::now());
                progress.tell(caller, shown);
            }
        });
        work(&observer)
    })
}

/// Runs `work` as one stage, with an observer that passes on the caller's wish to cancel.
pub(crate) fn watch_stage<T>(
    name: &str,
    caller: Caller<'_>,
    detail: Detail,
    work: impl FnOnce(Observer<'_, ControlFlow<()>>) -> T,
) -> T {
    caller.cancellable(|cancelled| {
        watch(caller, detail, |observer| {
            observer(Event::Stage { name, tasks: 0 });
            work(&|event| {
                observer(event);
                if cancelled.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })
        })
    })
}

enum View {
    Bars(Bars),
    Status,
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
            (_, View::Bars(_) | View::Status) => None,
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
    fn tick(&mut self, now: Instant) -> Option<Shown> {
        match &mut self.view {
            _ if !self.stage.has_begun() => {}
            View::Bars(bars) => bars.draw(&self.stage, now),
            View::Status => return Some(Shown::Status(self.stage.describe(now))),
            View::Lines(lines) => return lines.tick(&self.stage, now).map(Shown::Line),
            View::Quiet => {}
        }
        None
    }

    fn tell(&self, caller: Caller<'_>, shown: Option<Shown>) {
        match (shown, caller, &self.view) {
            (Some(shown), Caller::Host(host), _) => (host.show)(shown),
            (Some(Shown::Line(line)), _, View::Bars(bars)) => bars.tell(&line),
            (Some(Shown::Line(line)), ..) => output::tell(&line),
            _ => {}
        }
    }
}

/// Later lines are indented, so that a repository's text cannot pass for a message of ours.
fn labelled(label: &str, text: &str) -> String {
    format!("{label}: {}", escape_message(text).replace('\n', "\n  "))
}
