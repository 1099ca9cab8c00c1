//! Tells an open body from its toon outline. The outline of a concave sheet is the smaller of the two and faces
//! outward, so their volumes cannot say which is which.

use std::collections::BTreeSet;

use glam::DVec3;

use super::{CANDIDATES, MAX_WIDTH_SHARE, OPPOSED_COSINE, SIZE_TOLERANCE, margin, scale_between};
use crate::math::bounds::Bounds;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::MeshShell;
use crate::spatial::bvh::Bvh;

/// The share of the model's area that a sheet and its copy must each have, if no other outline is evidence for them.
const MAIN_SHEET_SHARE: f64 = 0.25;

/// An open shell that is drawn from one side.
struct Sheet<'a> {
    index: usize,
    shell: &'a MeshShell,
    /// The mean direction in which the sheet faces.
    normal: DVec3,
    is_shallow: bool,
    centroid: DVec3,
    /// Whether the sheet shares a surface with the outline of a closed part.
    has_outline_surface: bool,
}

/// Finds the open shells that are reversed copies of each other, and marks one of each pair as the outline.
/// `is_outline` holds what their volumes suggested, which is trusted only for closed shells.
pub(super) fn mark_copies(mesh: &Mesh, shells: &[MeshShell], is_closed: &[bool], is_outline: &mut [bool]) {
    let (closed, open): (Vec<usize>, Vec<usize>) = (0..shells.len()).partition(|&it| is_closed[it]);
    let closed_outlines = closed.into_iter().filter(|&index| is_outline[index]);
    let outline_surfaces: BTreeSet<u32> = closed_outlines.flat_map(|index| shells[index].surfaces(mesh)).collect();
    let is_one_sided = |&index: &usize| shells[index].faces.iter().all(|&face| !mesh.face(face).is_two_sided);
    let one_sided = open.into_iter().filter(is_one_sided);
    let mut sheets: Vec<Sheet> = one_sided.map(|index| Sheet::new(mesh, shells, index, &outline_surfaces)).collect();
    let total_area: f64 = shells.iter().map(|shell| shell.area).sum();
    let is_main = |sheet: &Sheet| sheet.shell.area >= MAIN_SHEET_SHARE * total_area;
    sheets.retain(|sheet| !outline_surfaces.is_empty() || (sheet.is_shallow && is_main(sheet)));
    if sheets.len() < 2 {
        return;
    }
    let tree = Bvh::of(sheets.len(), |sheet| Bounds::of([sheets[sheet].shell.bounds.centre()]));
    let mut is_paired = vec![false; shells.len()];
    for first in &sheets {
        let reach = Bounds::of([first.shell.bounds.centre()]).grown(MAX_WIDTH_SHARE * first.shell.bounds.diagonal());
        let near = tree.search(|bounds| bounds.overlaps(&reach)).take(CANDIDATES).map(|other| &sheets[other as usize]);
        let is_free = |second: &&Sheet| second.index > first.index && !is_paired[second.index];
        let pairs = near.filter(is_free).filter(|second| first.is_reversed_copy_of(second));
        let mut roles =
            pairs.filter_map(|second| outline_and_body(first, second, outline_surfaces.is_empty(), mesh.seam));
        if let Some([outline, body]) = roles.next().filter(|_| !is_paired[first.index]) {
            (is_outline[outline], is_outline[body]) = (true, false);
            (is_paired[outline], is_paired[body]) = (true, true);
        }
    }
}

/// Returns the indices of the outline and of its body, or `None` if the two may be a sheet's front and back.
/// `second` comes later in the file, as a modeller's copy does. `is_alone` says that no closed part has an outline.
fn outline_and_body(first: &Sheet, second: &Sheet, is_alone: bool, seam: f64) -> Option<[usize; 2]> {
    let are_shallow = first.is_shallow && second.is_shallow;
    let scale = scale_between(second.shell, first.shell).unwrap_or(1.0);
    let face_each_other = (second.centroid - first.centroid).dot(first.normal) > seam;
    let is_second = match (first.has_outline_surface, second.has_outline_surface) {
        (true, false) => false,
        (false, true) => true,
        (true, true) if are_shallow && (scale - 1.0).abs() > 10.0 * SIZE_TOLERANCE => scale > 1.0,
        (true, true) if are_shallow && face_each_other => true,
        // Two flat sheets that face each other may be the walls of a slot.
        (false, false) if are_shallow && face_each_other && is_alone && !first.shell.is_flat() => true,
        _ => return None,
    };
    Some(if is_second { [second.index, first.index] } else { [first.index, second.index] })
}

impl<'a> Sheet<'a> {
    fn new(mesh: &Mesh, shells: &'a [MeshShell], index: usize, outline_surfaces: &BTreeSet<u32>) -> Self {
        let shell = &shells[index];
        let (normal, is_shallow) = (shell.area_vector(mesh).normalize_or_zero(), shell.is_shallow(mesh));
        let moment: DVec3 = shell.faces.iter().map(|&face| mesh.centre(face) * mesh.area(face)).sum();
        let has_outline_surface = shell.surfaces(mesh).any(|surface| outline_surfaces.contains(&surface));
        Self { index, shell, normal, is_shallow, centroid: moment / shell.area, has_outline_surface }
    }

    fn is_reversed_copy_of(&self, other: &Sheet) -> bool {
        self.shell.faces.len() == other.shell.faces.len()
            && self.normal.dot(other.normal) < OPPOSED_COSINE
            && margin(&self.shell.bounds, &other.shell.bounds) <= MAX_WIDTH_SHARE * self.shell.bounds.diagonal()
    }
}
