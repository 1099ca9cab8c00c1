//! Untimed replays, for what a report shows beside its figures.

mod cracks;
mod film;
mod looks;
mod pictures;
mod trace;

pub use film::Film;
pub use pictures::take_pictures;
pub use trace::take_trace;
