//! How far a stage and its running tasks are, and how long they may still take.

use std::time::{Duration, Instant};

use repoquarry_text::{escape_line, number};

use crate::text::time;

/// No estimate is made from less time than this, because the rate is still too uneven.
const SETTLING: Duration = Duration::from_secs(2);

pub(super) struct Stage {
    pub(super) name: String,
    /// Zero when their number is not known.
    pub(super) tasks: u64,
    pub(super) finished: u64,
    /// How much of its work is done, where that is known better than by counting tasks.
    pub(super) share: Option<f64>,
    pub(super) began: Instant,
    /// Oldest first.
    pub(super) running: Vec<Task>,
}

pub(super) struct Task {
    name: String,
    began: Instant,
    done: u64,
    total: u64,
    /// The first count and its time. A resumed task does not start from zero.
    baseline: Option<(u64, Instant)>,
}

impl Stage {
    pub(super) fn new(name: &str, tasks: u64, now: Instant) -> Self {
        Self {
            name: escape_line(name),
            tasks,
            finished: 0,
            share: None,
            began: now,
            running: Vec::new(),
        }
    }

    pub(super) fn start(&mut self, task: &str, now: Instant) {
        let name = task.to_owned();
        self.running.push(Task { name, began: now, done: 0, total: 0, baseline: None });
    }

    pub(super) fn advance(&mut self, task: &str, done: u64, total: u64, now: Instant) {
        let Some(task) = self.running.iter_mut().find(|known| known.name == task) else { return };
        let is_new_phase = done < task.done && total != task.total;
        if task.baseline.is_none() || is_new_phase {
            task.baseline = Some((done, now));
        }
        (task.done, task.total) = (done.min(total), total);
    }

    /// Returns the time that the task took.
    pub(super) fn finish(&mut self, task: &str, now: Instant) -> Option<Duration> {
        let index = self.running.iter().position(|known| known.name == task)?;
        self.finished += 1;
        Some(now - self.running.remove(index).began)
    }

    pub(super) fn has_begun(&self) -> bool {
        self.tasks + self.finished > 0 || !self.running.is_empty()
    }

    /// Returns how much is done, from 0 to 1, counting the finished part of each running task.
    pub(super) fn fraction(&self) -> f64 {
        let parts: f64 = self.running.iter().map(Task::fraction).sum();
        let tasks = self.tasks.max(self.finished + self.running.len() as u64).max(1);
        (self.finished as f64 + parts) / tasks as f64
    }

    /// Such as `[3/12] mine (40s); now mine pallets/click (10s)`.
    pub(super) fn describe(&self, now: Instant) -> String {
        let state = match self.running.first().map(|task| task.describe(now)) {
            Some(oldest) if self.finished + 1 >= self.tasks => oldest,
            Some(oldest) => format!("{} ({}); now {oldest}", self.name, self.times(now)),
            None => format!("{} ({})", self.name, self.times(now)),
        };
        format!("[{}] {state}", self.count())
    }

    /// Such as `3/12`, or `3 done`.
    pub(super) fn count(&self) -> String {
        match self.tasks {
            0 => format!("{} done", number(self.finished)),
            tasks => format!("{}/{}", number(self.finished), number(tasks.max(self.finished))),
        }
    }

    /// Such as `40s, about 2m 00s left`.
    pub(super) fn times(&self, now: Instant) -> String {
        if self.tasks == 0 {
            return time(now - self.began);
        }
        let slowest = self.running.iter().filter_map(|task| task.time_left(now)).max();
        let all_have_begun = self.finished + self.running.len() as u64 >= self.tasks;
        let done = self.share.unwrap_or_else(|| self.fraction());
        let by_count = time_left(now - self.began, done, 1.0 - done);
        // Tasks differ in size, so a stage lasts at least as long as its slowest.
        with_estimate(
            now - self.began,
            if all_have_begun { slowest } else { by_count.max(slowest) },
        )
    }
}

impl Task {
    fn fraction(&self) -> f64 {
        self.done as f64 / self.total.max(1) as f64
    }

    fn time_left(&self, now: Instant) -> Option<Duration> {
        let (first, since) = self.baseline?;
        time_left(
            now - since,
            self.done.saturating_sub(first) as f64,
            (self.total - self.done) as f64,
        )
    }

    /// Such as `mine pallets/click: 25% of 1,200 (10s, about 30s left)`.
    pub(super) fn describe(&self, now: Instant) -> String {
        let name = escape_line(&self.name);
        let times = with_estimate(now - self.began, self.time_left(now));
        match self.total {
            0 => format!("{name} ({times})"),
            total => {
                let percent = (100.0 * self.fraction()).floor();
                format!("{name}: {percent}% of {} ({times})", number(total))
            }
        }
    }
}

fn time_left(elapsed: Duration, done: f64, to_do: f64) -> Option<Duration> {
    let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * to_do / done).ok()?;
    (elapsed >= SETTLING && to_do > 0.0).then_some(left)
}

fn with_estimate(elapsed: Duration, left: Option<Duration>) -> String {
    match left {
        Some(left) if left.as_secs() >= 10 => {
            format!("{}, about {} left", time(elapsed), time(left))
        }
        Some(left) => format!("{}, about {}s left", time(elapsed), left.as_secs() + 1),
        None => time(elapsed),
    }
}
