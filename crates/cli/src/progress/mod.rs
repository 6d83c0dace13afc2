//! A build's events, on stderr.

mod bars;
mod lines;
mod stage;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use repoquarry_pipeline::{Event, Observer};

use self::bars::Bars;
use self::lines::Lines;
use self::stage::Stage;
use crate::output;
use crate::text::harmless;

/// Bars are drawn at this pace and not for each event, so that 5,000 quick tasks cost nothing.
const TICK: Duration = Duration::from_millis(100);

/// Runs `work` and shows its events. When `quiet`, only warnings and failures are shown.
pub(crate) fn watch<T>(quiet: bool, work: impl FnOnce(Observer<'_>) -> T) -> T {
    let view = match quiet {
        true => View::Quiet,
        false => Bars::new().map_or(View::Lines(Lines::new(Instant::now())), View::Bars),
    };
    let progress = Mutex::new(Progress { view, stage: None });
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
    stage: Option<Stage>,
}

impl Progress {
    /// Gives the line to print, if one is due.
    fn observe(&mut self, event: Event<'_>, now: Instant) -> Option<String> {
        match (event, &mut self.view) {
            (Event::Warning(text), _) => Some(labelled("warning", text)),
            (Event::Failed { subject, cause }, _) => {
                Some(labelled("error", &format!("{subject}: {cause}")))
            }
            (_, View::Quiet) => None,
            (Event::Note(text), _) => Some(labelled("note", text)),
            (Event::Stage { name, tasks }, view) => {
                let stage = self.stage.insert(Stage::new(name, tasks, now));
                let View::Lines(lines) = view else { return None };
                lines.began(stage)
            }
            (Event::Started { task }, _) => {
                self.stage.as_mut()?.start(task, now);
                None
            }
            (Event::Progress { task, done, total }, _) => {
                self.stage.as_mut()?.advance(task, done, total, now);
                None
            }
            (Event::Finished { task }, view) => {
                let stage = self.stage.as_mut()?;
                let took = stage.finish(task, now)?;
                let View::Lines(lines) = view else { return None };
                lines.finished(stage, task, took, now)
            }
            _ => None,
        }
    }

    /// Gives the line to print, if one is due.
    fn tick(&mut self, now: Instant) -> Option<String> {
        let stage = self.stage.as_ref()?;
        match &mut self.view {
            View::Bars(bars) => bars.draw(stage, now),
            View::Lines(lines) => return lines.tick(stage, now),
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
    format!("{label}: {}", harmless(text).replace('\n', "\n  "))
}
