//! The executors. Both hand each job to [`Worker::complete`], largest first.

mod cluster;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};

pub use self::cluster::run_tasks;
pub(crate) use self::cluster::wait_for_earlier_array;
use crate::config::Config;
use crate::error::Result;
use crate::event::Event;
use crate::options::Executor;
use crate::tasks::{Work, Worker};
use crate::threads;

/// Afterwards each of the works has all its results, or a fault.
pub(crate) fn execute<'a>(
    config: &Config,
    worker: &Worker<'_>,
    works: impl Iterator<Item = &'a mut Work>,
) -> Result<()> {
    let works = works.filter(|work| work.missing() > 0);
    let mut works: Vec<_> = works.map(|work| (work.job.bytes().max(1), work)).collect();
    if works.is_empty() {
        return Ok(());
    }
    works.sort_by_key(|(bytes, _)| Reverse(*bytes));
    match config.executor {
        Executor::Local => {
            let tasks = works.iter().map(|(_, work)| work.missing() as u64).sum();
            (worker.observer)(Event::Stage { name: "mine", tasks });
            let (total, done) =
                (works.iter().map(|(bytes, _)| bytes).sum::<u64>(), AtomicU64::new(0));
            let complete = |(bytes, work): (u64, &mut Work)| {
                worker.complete(work)?;
                let done = done.fetch_add(bytes, Ordering::Relaxed) + bytes;
                (worker.observer)(Event::Share(done as f64 / total as f64));
                Ok(())
            };
            (worker.observer)(Event::Share(0.0));
            threads::map(config.jobs, works, complete).map(drop)
        }
        Executor::Slurm => {
            cluster::submit(config, worker, works.into_iter().map(|(_, work)| work).collect())
        }
    }
}
