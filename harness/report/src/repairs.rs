//! The routine repairs of a job's meshes, which one warning stands for and the end of a report lists.

use maud::{Markup, html};
use shatterbench_results::MeshRecord;

use crate::html::parts::section;
use crate::model::distinct;
use crate::plain::markdown_bullets;

const TITLE: &str = "Routine repairs";
const KEY: &str = "They make each mesh a closed solid, and change nothing that a player sees.";

/// A line for each mesh that had any.
fn lines<'a>(meshes: impl Iterator<Item = &'a MeshRecord>) -> Vec<String> {
    distinct(meshes.filter_map(MeshRecord::repairs_line))
}

/// Nothing if there were none.
pub(crate) fn markdown<'a>(meshes: impl Iterator<Item = &'a MeshRecord>) -> Vec<String> {
    let lines = lines(meshes);
    if lines.is_empty() { lines } else { vec![format!("## {TITLE}"), KEY.into(), markdown_bullets(lines)] }
}

/// Nothing if there were none.
pub(crate) fn html<'a>(meshes: impl Iterator<Item = &'a MeshRecord>) -> Markup {
    let lines = lines(meshes);
    html! { @if !lines.is_empty() { (section(TITLE, KEY, html! { ul { @for line in &lines { li { (line) } } } })) } }
}
