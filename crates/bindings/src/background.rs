//! Runs long work on other threads. The calling thread gives up the GIL, and takes it back only to
//! show progress and to let Python handle Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use repoquarry::host::{Error, Host, Shown};

use crate::errors::{failed, raised};

const TICK: Duration = Duration::from_millis(50);
/// How long cancelled work may take to tidy up before Python goes on. Work that is waiting for a
/// silent server stops later, by itself.
const GRACE: Duration = Duration::from_millis(700);
/// As much as a main thread has, since the work was written for one.
const STACK_BYTES: usize = 8 << 20;

/// Progress goes to `console`, a `Console` of `_console.py`.
pub(crate) fn run<T: Send + 'static>(
    console: &Bound<'_, PyAny>,
    work: impl FnOnce(&Host<'_>) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    repoquarry::host::fit_address_space();
    let py = console.py();
    let redraws = console.getattr("redraws")?.extract()?;
    let (cancelled, (sender, progress)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    // Rayon's global pool would have no threads in a process that `multiprocessing` has forked.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(failed)?;
    let worker = thread::Builder::new().spawn({
        let cancelled = cancelled.clone();
        move || {
            let show = |shown| _ = sender.send(shown);
            pool.install(|| work(&Host { cancelled: &cancelled, show: &show, redraws }))
        }
    });
    let worker = worker.map_err(failed)?;

    if let Err(interruption) = follow(console, progress) {
        cancelled.store(true, Ordering::SeqCst);
        let deadline = Instant::now() + GRACE;
        py.detach(|| {
            while !worker.is_finished() && Instant::now() < deadline {
                thread::sleep(TICK / 10);
            }
        });
        return Err(interruption);
    }
    match py.detach(|| worker.join()) {
        Ok(result) => result.map_err(raised),
        Err(_) => Err(failed("this is a bug in repoquarry; standard error has the details")),
    }
}

/// Returns when the work has ended, or with the exception that a signal handler raised.
fn follow(console: &Bound<'_, PyAny>, mut progress: Receiver<Shown>) -> PyResult<()> {
    let py = console.py();
    loop {
        let progress = &mut progress;
        match py.detach(move || progress.recv_timeout(TICK)) {
            Ok(Shown::Line(line)) => _ = console.call_method1("line", (line,))?,
            Ok(Shown::Status(line)) => _ = console.call_method1("status", (line,))?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        py.check_signals()?;
    }
}
