//! Handles Ctrl-C and `--timeout` while this process itself reads, mends or hollows meshes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use shatterbench_assets::{AssetError, stop_mending_if};

use crate::runner::interrupt;

static WAS_STOPPED: AtomicBool = AtomicBool::new(false);

/// Makes the command end at a signal, or when a mesh takes longer than `timeout` to mend.
pub(crate) fn limit_to(timeout: Duration) {
    interrupt::exit_at_once();
    stop_mending_if(move |file, waited| {
        let (cause, help) = if interrupt::has_come() {
            ("interrupted while it was being mended".into(), "run the command again")
        } else if waited >= timeout {
            let help = "--timeout allows longer; a mesh with fewer triangles or loose parts is quicker";
            (format!("it was not mended in {} s", timeout.as_secs()), help)
        } else {
            return Ok(());
        };
        WAS_STOPPED.store(true, Ordering::Relaxed);
        Err(AssetError { place: file.into(), cause, help: help.into() })
    });
}

/// Returns whether the mending of a mesh was abandoned. Its thread still occupies a core, so the command must not go on
/// to other work.
pub(crate) fn was_stopped() -> bool {
    WAS_STOPPED.load(Ordering::Relaxed)
}
