//! The routine repairs of a job's meshes, which one warning stands for and the end of a report lists.

pub(crate) const TITLE: &str = "Routine repairs";
pub(crate) const KEY: &str = "These repairs make each mesh a closed solid, and change nothing that a player sees.";
