//! Untimed replays, for what a report shows beside its figures.

mod cracks;
mod film;
mod looks;
mod pictures;

pub use film::Film;
pub use pictures::take_pictures;
