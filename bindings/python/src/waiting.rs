//! Long calls that Ctrl-C ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// Runs `work` on a thread of its own, while this one waits without the interpreter and handles signals.
///
/// If a handler raises, that is the answer at once. The work is then told to stop, and its result is dropped.
#[expect(clippy::redundant_closure_for_method_calls, reason = "the method is for one lifetime, and attach needs any")]
pub fn interruptible<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&dyn Fn() -> bool) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (is_dropped, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), channel());
    let flag = is_dropped.clone();
    py.detach(move || {
        std::thread::Builder::new().spawn(move || drop(sender.send(work(&|| flag.load(Ordering::Relaxed)))))?;
        loop {
            match receiver.recv_timeout(BETWEEN_LOOKS) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("lawnpath panicked")),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals())
                        .inspect_err(|_| is_dropped.store(true, Ordering::Relaxed))?;
                }
            }
        }
    })
}
