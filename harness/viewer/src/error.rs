//! The viewer's error type.

use shatterbench_replay::ReplayError;

/// Why the viewer could not open.
#[derive(Debug, thiserror::Error)]
pub enum ViewerError {
    /// There is no display, or it gave no window to draw in.
    #[error(
        "there is no display to open a window on: {0}\n  \
         help: `shatterbench record SCENE --method METHOD --out clip.gif` writes a clip, and needs no display"
    )]
    NoDisplay(String),
    /// None of the requested renderers has an adapter.
    #[error(
        "there is no {0} adapter to draw with\n  \
         help: install the GPU's driver or lavapipe (Debian: mesa-vulkan-drivers); `shatterbench record` needs one too, \
         and `shatterbench run` needs none"
    )]
    NoAdapter(String),
    /// The adapter cannot present to the display, as can happen with a laptop's second GPU.
    #[error(
        "{adapter} cannot present to this display\n  help: {}",
        able.as_ref().map_or("no adapter can; `shatterbench record` needs no display".into(), |name| format!("set WGPU_ADAPTER_NAME to {name:?}"))
    )]
    CannotPresent {
        /// The adapter's name.
        adapter: String,
        /// The name of an adapter that can present to the display, if there is one.
        able: Option<String>,
    },
    /// The scene did not load.
    #[error(transparent)]
    Replay(#[from] ReplayError),
}
