//! The search for the settings that make a scene hold its target, and give up the least destruction.
//!
//! Start at [`search()`]. It makes no run itself, but asks a [`Bench`], and keeps all that it learns in a [`Tuning`].

mod candidates;
mod destruction;
mod search;
mod settings;
mod trial;
mod tuning;

pub use destruction::Destruction;
pub use search::{AIM, Bench, TuningProgress, search};
pub use settings::{Lever, LeverChange, ObjectGroup, Settings, TuningSubject};
pub use trial::TuningTrial;
pub use tuning::{Confirmation, Tuning, TuningStop};
