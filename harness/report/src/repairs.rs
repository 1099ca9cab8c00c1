//! The routine repairs of a job's meshes, which one warning stands for and the end of a report lists.

use shatterbench_results::MeshRecord;

use crate::model::distinct;

pub(crate) const TITLE: &str = "Routine repairs";
pub(crate) const KEY: &str = "They make each mesh a closed solid, and change nothing that a player sees.";

/// A line for each mesh that had any.
pub(crate) fn lines<'a>(meshes: impl Iterator<Item = &'a MeshRecord>) -> Vec<String> {
    distinct(meshes.filter_map(MeshRecord::repairs_line))
}
