//! A build has two sets of threads. Those of [`map`] each take a whole source from a queue. They hand
//! its tasks to the [`pool`], which spreads the parts of a task over every core.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::error::{Error, Result};

/// A thread of the pool that waits takes up other work on its own stack, which can grow deep.
const STACK_BYTES: usize = 16 << 20;

/// Idle threads of a pool search each other for work, so far more threads than cores only waste time.
fn useful(threads: usize) -> usize {
    const LEAST: usize = 4;
    let threads = threads.min(crate::address_space::most_threads().unwrap_or(threads));
    threads.min(thread::available_parallelism().map_or(1, NonZero::get).max(LEAST))
}

pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let builder =
        rayon::ThreadPoolBuilder::new().num_threads(useful(threads)).stack_size(STACK_BYTES);
    builder.build().map_err(|error| Error::Threads(error.to_string()))
}

/// Maps items in order, at most `threads` at a time, which bounds memory and open files as a
/// work-stealing pool would not. After an error no further item starts.
pub(crate) fn map<T: Send, U: Send>(
    threads: usize,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let slots = Vec::from_iter(items.into_iter().map(|item| Mutex::new((Some(item), None))));
    for_each_index(threads, slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        *result = item.take().map(&work);
        matches!(result, Some(Ok(_)))
    });
    let result = |slot: Mutex<(_, _)>| slot.into_inner().unwrap_or_else(PoisonError::into_inner).1;
    slots.into_iter().filter_map(result).collect()
}

/// Stops once `work` returns false. It is not generic, because threads and channels are slow to compile.
fn for_each_index(threads: usize, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
    let (sender, queue) = crossbeam::channel::unbounded();
    (0..count).for_each(|index| _ = sender.send(index));
    drop(sender);
    let has_failed = AtomicBool::new(false);
    let drain = || {
        for index in queue.iter().take_while(|_| !has_failed.load(Ordering::Relaxed)) {
            has_failed.fetch_or(!work(index), Ordering::Relaxed);
        }
    };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let others: Vec<_> = (1..useful(threads).min(count)).filter_map(spawn).collect();
        drain();
        for other in others {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
