//! Keeps to the [`Limits`](crate::Limits): breaks are put off or sent to the background, and debris is frozen or removed.

pub(crate) mod background;
pub(crate) mod debris;
pub(crate) mod freezing;
pub(crate) mod queue;
pub(crate) mod runaway;
pub(crate) mod spray;
