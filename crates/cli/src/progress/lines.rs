//! Progress in a log: few enough plain lines to read, however many tasks and hours there are.

use std::time::{Duration, Instant};

use repoquarry_text::{counted, escape_line};

use super::stage::Stage;
use crate::text::time;

/// A stage reports at most this many finished tasks.
const MILESTONES: u64 = 20;
const SHORTEST_GAP: Duration = Duration::from_secs(1);
const SHORTEST_SILENCE: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// Each method returns the line to print, if one is due.
pub(super) struct Lines {
    names_every_task: bool,
    last_line: Instant,
    milestone: u64,
}

impl Lines {
    pub(super) fn new(names_every_task: bool, now: Instant) -> Self {
        Self { names_every_task, last_line: now, milestone: 0 }
    }

    pub(super) fn began(&mut self, stage: &Stage) -> Option<String> {
        (self.last_line, self.milestone) = (stage.began, 0);
        (stage.tasks > 0).then(|| format!("{}: {}", stage.name, counted(stage.tasks, "task")))
    }

    pub(super) fn started(&self, stage: &Stage, task: &str) -> Option<String> {
        let is_first_news = stage.tasks + stage.finished == 0 && stage.running.len() == 1;
        (self.names_every_task || is_first_news).then(|| escape_line(task))
    }

    pub(super) fn finished(
        &mut self,
        stage: &Stage,
        task: &str,
        took: Duration,
        now: Instant,
    ) -> Option<String> {
        let doublings = u64::from(stage.finished.ilog2()) + 1;
        let milestone = (stage.finished * MILESTONES).checked_div(stage.tasks).unwrap_or(doublings);
        let is_due = milestone != self.milestone && now - self.last_line >= SHORTEST_GAP;
        if !is_due && !self.names_every_task {
            return None;
        }
        (self.last_line, self.milestone) = (now, milestone);
        // Among many tasks, the one that happens to reach a milestone is of no interest.
        Some(match stage.tasks > MILESTONES {
            true => format!("  [{}] {} ({})", stage.count(), stage.name, stage.times(now)),
            false => format!("  [{}] {} took {}", stage.count(), escape_line(task), time(took)),
        })
    }

    /// Prints a sign of life after a silence. The longer a stage has run, the longer the silence may be.
    pub(super) fn tick(&mut self, stage: &Stage, now: Instant) -> Option<String> {
        let silence = ((now - stage.began) / 4).clamp(SHORTEST_SILENCE, LONGEST_SILENCE);
        if now - self.last_line < silence {
            return None;
        }
        self.last_line = now;
        Some(format!("  {}", stage.describe(now)))
    }
}
