//! Lets a program give up on a mesh that is being mended, at an interrupt or a time limit.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::error::AssetError;

/// The interval between calls of the check, which is how soon a reason to stop is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The stack size of a thread that mends, which is that of a main thread.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// A callback that gets a file's name and how long its mending has taken, and returns an error to stop it.
type Check = dyn Fn(&str, Duration) -> Result<(), AssetError> + Send + Sync;

static CHECK: OnceLock<Box<Check>> = OnceLock::new();

/// Sets a callback that every later load calls at intervals while it mends, with the file's name and the time so far.
/// The load fails with the first error that `check` returns. Only the first call of this function has an effect.
///
/// The mending itself goes on in the background, so a program should end soon after such an error.
pub fn stop_mending_if(check: impl Fn(&str, Duration) -> Result<(), AssetError> + Send + Sync + 'static) {
    CHECK.get_or_init(|| Box::new(check));
}

/// Runs `mend`, and gives up waiting for it if the callback of [`stop_mending_if`] returns an error.
pub(crate) fn unless_stopped<T: Send + 'static>(
    file: &str,
    mend: impl FnOnce() -> T + Send + 'static,
) -> Result<T, AssetError> {
    match CHECK.get() {
        Some(check) => checked(file, check, mend),
        None => Ok(mend()),
    }
}

fn checked<T: Send + 'static>(
    file: &str,
    check: &Check,
    mend: impl FnOnce() -> T + Send + 'static,
) -> Result<T, AssetError> {
    let (running, ended) = mpsc::channel::<()>();
    let thread = std::thread::Builder::new().name("mending".into()).stack_size(STACK_BYTES).spawn(move || {
        let _running = running;
        mend()
    });
    let thread = thread.map_err(|error| {
        AssetError::new(file, format!("no thread could be started to mend it: {error}"), "close other programs")
    })?;
    // Time is counted in polls and not by the clock, so that a suspended process does not reach its time limit.
    let mut waited = Duration::ZERO;
    while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        waited += POLL_INTERVAL;
        check(file, waited)?;
    }
    Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_never_ends_is_given_up_and_other_work_is_returned() {
        let check = |file: &str, waited: Duration| match waited < 3 * POLL_INTERVAL {
            true => Ok(()),
            false => Err(AssetError::new(file, "too long", "")),
        };
        let (_never_sends, wait) = mpsc::channel::<()>();
        assert_eq!(checked("a.obj", &check, move || wait.recv()).unwrap_err().place, "a.obj");
        assert_eq!(checked("a.obj", &|_, _| Ok(()), || 7), Ok(7));
    }
}
