//! The heading of the list of routine mesh repairs at the end of a report. A single warning points to that list.

pub(crate) const TITLE: &str = "Routine repairs";
pub(crate) const KEY: &str = "These repairs make each mesh a closed solid, and change nothing that a player sees.";
