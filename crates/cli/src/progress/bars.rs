//! Progress on a terminal: a bar for the stage, over a line for each running task.

use std::time::Instant;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use repoquarry_text::number;

use super::stage::Stage;
use crate::output;

const TASK_LINES: usize = 8;
const STEPS: u64 = 1000;

pub(super) struct Bars {
    all: MultiProgress,
    stage: ProgressBar,
    tasks: Vec<ProgressBar>,
}

impl Bars {
    /// Returns `None` unless stderr is a terminal that can redraw.
    pub(super) fn new() -> Option<Self> {
        let all = MultiProgress::new();
        let bar = ProgressBar::hidden().with_style(style(""));
        bar.set_length(STEPS);
        (!all.is_hidden()).then(|| Self { stage: all.add(bar), all, tasks: Vec::new() })
    }

    pub(super) fn draw(&mut self, stage: &Stage, now: Instant) {
        let mut lines: Vec<_> =
            stage.running.iter().take(TASK_LINES).map(|task| task.describe(now)).collect();
        if let more @ 1.. = stage.running.len() - lines.len() {
            lines.push(format!("and {} more", number(more as u64)));
        }
        for spare in self.tasks.drain(lines.len().min(self.tasks.len())..) {
            self.all.remove(&spare);
        }
        self.tasks.resize_with(lines.len(), || {
            self.all.add(ProgressBar::hidden().with_style(style("  {wide_msg}")))
        });
        self.stage.set_style(style(match stage.tasks {
            0 => "{prefix:.bold} {wide_msg}",
            _ => "{prefix:.bold} [{bar:24}] {wide_msg}",
        }));
        self.stage.set_prefix(stage.name.clone());
        self.stage.set_position((stage.fraction() * STEPS as f64) as u64);
        self.stage.set_message(format!("{} ({})", stage.count(), stage.times(now)));
        self.tasks.iter().zip(lines).for_each(|(bar, line)| bar.set_message(line));
    }

    /// Prints a line that stays, above the bars.
    pub(super) fn tell(&self, line: &str) {
        // `MultiProgress::suspend` would panic on a terminal that has hung up.
        if self.all.println(line).is_err() {
            output::tell(line);
        }
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        self.tasks.iter().chain([&self.stage]).for_each(ProgressBar::finish_and_clear);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ")
}
