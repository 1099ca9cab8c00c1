//! Shows a scene in a window, on the code that the benchmark runs.
//!
//! A [`Session`] holds a replay that draws off screen, and does what a person asks of it. The window is
//! a second Bevy app on the same device, so none of its work is in the replay's phases.
//!
//! An internal crate of shatterbench.

mod error;
mod input;
mod session;
mod window;

pub use error::ViewerError;
pub use input::{Command, Input, Mode};
pub use session::{Options, Session};
pub use window::{choose_renderer, view};
