//! Turns Ctrl-C into a cancellation, so that a command can remove its unfinished files.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

/// How long a command may take to stop by itself. It may be waiting for a server that is silent.
const GRACE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);

/// Ctrl-C sets this flag. If it is set already, Ctrl-C ends the process at once.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let interrupted = Arc::new(AtomicBool::new(false));
    // Without these handlers Ctrl-C simply kills the process, which loses nothing either.
    _ = flag::register_conditional_default(SIGINT, interrupted.clone())
        .and_then(|_| flag::register(SIGINT, interrupted.clone()));
    interrupted
});

/// Runs `work` with a flag that Ctrl-C sets.
pub(crate) fn cancellable<T>(work: impl FnOnce(&AtomicBool) -> T) -> T {
    INTERRUPTED.store(false, Ordering::SeqCst);
    let result = thread::scope(|scope| {
        let (_running, stopped) = mpsc::channel::<()>();
        let runs_for = move |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        _ = thread::Builder::new().spawn_scoped(scope, move || {
            while runs_for(TICK) {
                if INTERRUPTED.load(Ordering::SeqCst) && runs_for(GRACE) {
                    end_process();
                }
            }
        });
        work(&INTERRUPTED)
    });
    INTERRUPTED.store(true, Ordering::SeqCst);
    result
}

/// Ends the process by the signal itself, which tells a shell to stop its script or loop too.
pub(crate) fn end_process() {
    _ = low_level::emulate_default_handler(SIGINT);
}
