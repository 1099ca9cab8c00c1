//! Handles Ctrl-C and requests to terminate.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{COULD_NOT_RUN, console, mend_cache};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static CALLER_FINISHES: AtomicBool = AtomicBool::new(false);

/// Makes a signal end the process at once, until [`watch`] is called. That suits a command that has written nothing
/// yet.
pub(crate) fn exit_at_once() {
    let on_signal = || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) || !CALLER_FINISHES.load(Ordering::Relaxed) {
            mend_cache::remove();
            console::note("error: interrupted");
            std::process::exit(COULD_NOT_RUN.into());
        }
    };
    // Setting the handler fails at a second call, or if the program has a handler of its own. Workers still end when
    // their input closes.
    let _ = ctrlc::set_handler(on_signal);
}

/// Makes the first signal stop the workers and let the caller finish. A second signal ends the process.
pub(crate) fn watch() {
    CALLER_FINISHES.store(true, Ordering::Relaxed);
    exit_at_once();
}

pub(crate) fn has_come() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
