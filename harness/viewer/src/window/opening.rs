//! Reports why a window cannot be opened, in cases where Bevy and winit would panic.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use shatterbench_replay::available_renderers;
use shatterbench_results::Renderer;

use crate::ViewerError;

static IS_OPEN: AtomicBool = AtomicBool::new(false);
static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// Returns the first renderer in `wanted` that this machine has an adapter for. Fails if there is none, or no display.
pub fn choose_renderer(wanted: &[Renderer]) -> Result<Renderer, ViewerError> {
    let uses_x11 = cfg!(all(unix, not(target_os = "macos")));
    if uses_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(ViewerError::NoDisplay("DISPLAY is not set (on Wayland, it takes XWayland)".into()));
    }
    let available = available_renderers();
    wanted.iter().copied().find(|renderer| available.contains(renderer)).ok_or_else(|| {
        ViewerError::NoAdapter(wanted.iter().map(|renderer| format!("`{renderer}`")).collect::<Vec<_>>().join(" or "))
    })
}

/// Calls `run`, and turns a panic before [`mark_open`] into an error. Such a panic means that the display, its
/// libraries or the adapter could not provide a window.
pub(super) fn catch_opening_panic(run: impl FnOnce()) -> Result<(), ViewerError> {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if IS_OPEN.load(Ordering::Relaxed) {
            previous_hook(info);
        } else if let Ok(mut first) = FIRST_PANIC.lock() {
            first.get_or_insert_with(|| plain_cause(info.payload_as_str().unwrap_or_default()));
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|payload| {
        match FIRST_PANIC.lock().ok().and_then(|mut first| first.take()) {
            Some(cause) => ViewerError::NoDisplay(cause),
            None => panic::resume_unwind(payload),
        }
    })
}

/// Records that the window has been drawn in, after which panics are reported as usual.
pub(super) fn mark_open() {
    IS_OPEN.store(true, Ordering::Relaxed);
}

fn plain_cause(message: &str) -> String {
    if message.contains("XOpenDisplayFailed") {
        format!("the X server at {} does not answer", std::env::var("DISPLAY").unwrap_or_default())
    } else if message.contains("surface") {
        format!("the adapter cannot draw on it, and another `--renderer` may ({message})")
    } else {
        message.into()
    }
}
