//! Finds toon outlines by the faces that a player sees through them, when they are too distorted to be matched with one
//! body.
//!
//! Such a shell has its back towards the player, who sees other front faces through it. If it were made solid, it would
//! cover them.

use std::cell::LazyCell;

use glam::DVec3;

use super::{MAX_WIDTH_SHARE, is_inside_out};
use crate::repair::rooms;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::MeshShell;
use crate::repair::visibility::{RayCaster, RayHit};
use crate::spatial::sampling::on_surface;

/// The number of rays through a shell.
const RAYS: usize = 16;
/// The projected area above which an opening is a vessel's mouth and not a tear, as a share of the shell's area.
const MOUTH_SHARE: f64 = 0.05;

/// Marks the shells through whose backs a body is seen. One that is far from that body is kept if it may be a room.
pub(super) fn mark(mesh: &Mesh, shells: &[MeshShell], is_closed: &[bool], caster: &RayCaster, is_outline: &mut [bool]) {
    let is_two_sided: Vec<bool> = shells.iter().map(|shell| shell.is_two_sided(mesh)).collect();
    let has_two_sided = is_two_sided.contains(&true);
    if !has_two_sided && !shells.iter().any(MeshShell::faces_outward) {
        return;
    }
    let is_furnished = LazyCell::new(|| rooms::furnished(mesh, shells, caster));
    for (index, shell) in shells.iter().enumerate() {
        let is_inward = is_inside_out(mesh, shell);
        // The outline of a two-sided bowl has an inner half, which faces outward.
        let may_line = has_two_sided && shell.faces_outward() && !is_closed[index] && !is_two_sided[index];
        if is_outline[index] || !(is_inward || may_line) {
            continue;
        }
        // A shallow sheet encloses nothing, though a slight dip makes it face inward.
        let may_wrap = is_inward && !shell.is_shallow(mesh);
        let may_hold = has_mouth(mesh, shell);
        let is_body = |hit: &RayHit| {
            let is_wrapped = may_wrap && shells[hit.shell].faces_outward() && !(may_hold && is_closed[hit.shell]);
            hit.shell != index && (is_two_sided[hit.shell] || is_wrapped)
        };
        let is_drawn = |hit: &RayHit| hit.shell == index || !is_outline[hit.shell];
        let covered = covered_by(mesh, shell, caster, is_drawn, is_body);
        let near = covered.iter().filter(|hit| hit.distance <= MAX_WIDTH_SHARE * caster.size()).count();
        // A hollow object that is inside out has its material on both skins, and an outline has one of its own.
        let is_foreign = |hit: &RayHit| {
            let body = &shells[hit.shell];
            shell.bounds.with(&body.bounds) == shell.bounds
                && !shell.surfaces(mesh).any(|surface| body.surfaces(mesh).any(|other| other == surface))
        };
        let is_wrapper = is_closed[index] && (2 * covered.len() > RAYS || covered.iter().any(is_foreign));
        is_outline[index] = 2 * near > RAYS || (is_wrapper && !is_furnished[index]);
    }
}

/// Returns whether a shell that faces inward is open as a drawer or a cupboard is, so that closed parts may be its
/// contents.
fn has_mouth(mesh: &Mesh, shell: &MeshShell) -> bool {
    let opening = shell.area_vector(mesh);
    opening.length() > MOUTH_SHARE * shell.area && opening.y > -opening.length() / 2.0
}

/// Returns the front faces of bodies that a player outside sees through the back of a shell, one for each such ray.
fn covered_by(
    mesh: &Mesh,
    shell: &MeshShell,
    caster: &RayCaster,
    is_drawn: impl Fn(&RayHit) -> bool,
    is_body: impl Fn(&RayHit) -> bool,
) -> Vec<RayHit> {
    let covered = |(point, normal): (DVec3, DVec3)| {
        let hits =
            |direction: DVec3, length: f64| caster.hits(point + direction * mesh.seam, direction, length).into_iter();
        let mut fronts = hits(normal, shell.bounds.diagonal()).filter(|hit| hit.side >= 0 && is_drawn(hit));
        let seen = fronts.next().filter(&is_body)?;
        // A neighbour's face that lies on the shell's own is beside the shell, and not in it.
        let is_own = |hit: RayHit| shell.faces.binary_search(&hit.face).is_ok();
        if fronts.take_while(|hit| hit.distance <= seen.distance + mesh.seam).any(is_own) {
            return None;
        }
        // The wall of a cavity has the back of its solid behind it.
        let behind = hits(-normal, caster.size()).find(&is_drawn);
        behind.is_none_or(|hit| hit.side >= 0).then_some(seen)
    };
    on_surface(&shell.triangles(mesh), RAYS).filter_map(covered).collect()
}
