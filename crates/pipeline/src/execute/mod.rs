//! The executors. Both hand each job to [`Worker::complete`], largest first.

mod cluster;

use std::cmp::Reverse;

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
    let mut works: Vec<_> = works.filter(|work| work.missing() > 0).collect();
    if works.is_empty() {
        return Ok(());
    }
    works.sort_by_cached_key(|work| Reverse(work.job.bytes()));
    match config.executor {
        Executor::Local => {
            let tasks = works.iter().map(|work| work.missing() as u64).sum();
            (worker.observer)(Event::Stage { name: "mine", tasks });
            threads::map(config.jobs, works, |work| worker.complete(work)).map(drop)
        }
        Executor::Slurm => cluster::submit(config, worker, works),
    }
}
