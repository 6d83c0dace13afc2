//! Keeps threads within a cap on address space, which clusters set with `ulimit -v`.
//!
//! Such a cap counts what is only reserved. glibc reserves 64 MB for each thread that allocates, and
//! each thread has a stack, so a few dozen idle threads would use it all up.

/// A thread that works needs about this much for its stack, its caches and its writers.
const BYTES_PER_THREAD: usize = 256 << 20;

/// Under a cap on address space, has the process's threads share a few of glibc's arenas. Without a
/// cap it does nothing. A program calls it before it starts threads.
#[allow(unsafe_code)]
pub fn fit_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(threads) = most_threads() {
        // SAFETY: it only sets a number that glibc reads under its own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, (threads / 4).clamp(1, 64) as i32) };
    }
}

/// How many threads can work under the cap, if there is one.
pub(crate) fn most_threads() -> Option<usize> {
    #[cfg(target_os = "linux")]
    let cap = rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    let cap = None::<u64>;
    Some((usize::try_from(cap?).ok()? / BYTES_PER_THREAD).max(1))
}
