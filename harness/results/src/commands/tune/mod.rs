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
pub use search::{AIM, Bench, Progress, search};
pub use settings::{Change, Group, Lever, Settings, Subject};
pub use trial::Trial;
pub use tuning::{Check, Stop, Tuning};
