//! Decides what an open shell is: a solid whose rims are capped, or a sheet.

use glam::DVec3;

use super::capped_shell::{CappedShell, has_only_faults};
use super::exposure::{ShellKind, check_visibility};
use super::joins;
use super::rims::{self, Rim};
use super::thicken::default_thickness;
use crate::math::portable::Powers;
use crate::repair::report::Log;
use crate::repair::rooms;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::{self, MIN_THICKNESS_SHARE, MeshShell};
use crate::repair::visibility::RayCaster;

/// The area below which holes are too small to be a door, a window or a recess, as a share of the shell's area.
const PINHOLE_SHARE: f64 = 0.001;

/// A shell that is so widely open that it may enclose a space together with others.
pub(crate) struct OpenShell {
    pub triangles: Vec<[DVec3; 3]>,
    /// The input surfaces that the shell is made of.
    pub surfaces: Vec<u32>,
}

/// Drops the shells that have no area, and makes sheets of those that are only a front and a back.
pub(crate) fn without_scraps(mesh: &mut Mesh, shells: Vec<MeshShell>, log: &mut Log) -> Vec<MeshShell> {
    let keep = |mut shell: MeshShell| {
        if shell.is_flat() && shell.is_closed(mesh) {
            shell = shell.unfold(mesh, log);
        }
        let is_scrap = shell.area <= MIN_THICKNESS_SHARE * shell.bounds.diagonal().squared();
        // Finding the rims closes those that are only slits.
        if (rims::of(mesh, &shell).is_empty() && shell.is_flat()) || is_scrap {
            log.scraps.add(shell.bounds.centre(), shell.area);
            shell.discard(mesh);
            return None;
        }
        Some(shell)
    };
    shells.into_iter().filter_map(keep).collect()
}

/// Caps the shells that are solids, and leaves the sheets open. Returns the shells that may enclose a space together.
/// `caster` must have been built from `shells`. With `has_thickness`, every open shell is a sheet, unless it has merely
/// lost a few faces.
pub(in crate::repair) fn cap_solids(
    mesh: &mut Mesh,
    shells: &[MeshShell],
    caster: &RayCaster,
    has_thickness: bool,
    log: &mut Log,
) -> Vec<OpenShell> {
    for (room, _) in shells.iter().zip(rooms::furnished(mesh, shells, caster)).filter(|entry| entry.1) {
        room.faces.iter().for_each(|&face| mesh.faces[face as usize].is_wall = true);
    }
    let is_inside_out = rooms::is_inside_out(mesh, shells);
    let may_join = !has_thickness && !is_inside_out;
    let joined = (may_join && joins::join(mesh, shells, caster, log)).then(|| shells::find(mesh));

    let mut open = Vec::new();
    for shell in joined.as_deref().unwrap_or(shells) {
        let rims = rims::of(mesh, shell);
        let has_only_faults = has_only_faults(mesh, shell, &rims);
        if rims.is_empty() || shell.is_room(mesh) || (has_thickness && !has_only_faults) {
            continue;
        }
        // A two-sided shell has a winding number of zero, and was modelled so because a player sees its inside.
        let is_two_sided = shell.is_two_sided(mesh);
        let capped =
            CappedShell::of_solid(mesh, shell, &rims, has_only_faults).filter(|_| has_only_faults || !is_two_sided);
        let outward = capped.as_ref().map_or(1.0, |capped| capped.enclosed.volume.signum());
        let hides_nothing =
            has_only_faults && (are_too_small_to_look_through(shell, &rims) || (shells.len() == 1 && outward > 0.0));
        let kind = capped.map(|capped| match is_inside_out || hides_nothing {
            true => ShellKind::Solid(capped.caps.into_iter().map(|cap| (cap, false)).collect()),
            false => check_visibility(mesh, shell, capped, shells, caster),
        });
        let is_wide = rims.iter().map(|rim| rim.opening).sum::<DVec3>().length() > shell.area / 2.0;
        let may_enclose = match kind {
            Some(ShellKind::Solid(_)) => is_wide,
            Some(ShellKind::Vessel) => outward < 0.0,
            Some(ShellKind::Lined) | None => true,
        };
        if may_enclose && !is_two_sided {
            open.push(OpenShell { triangles: shell.triangles(mesh), surfaces: shell.surfaces(mesh).collect() });
        }
        let Some(ShellKind::Solid(caps)) = kind else { continue };
        for (mut cap, is_in_view) in caps {
            for (place, size) in cap.rims() {
                match has_only_faults && !cap.has_skirt() {
                    true => log.holes.add(place, size),
                    false => log.add_cap(place, size, is_in_view.then(|| shell.surfaces(mesh))),
                }
            }
            // A flange would otherwise have no thickness.
            if !cap.has_skirt() && cap.is_on_flange(mesh) {
                let thickness = default_thickness(shell.area);
                log.add_sheet(shell.bounds.centre(), shell.area, thickness, shell.surfaces(mesh));
                cap = cap.with_skirt(thickness * outward);
            }
            cap.close(mesh);
        }
    }
    open
}

/// Returns whether a shell is closed but for pinholes, such as those left at T-junctions when a mesh is inflated.
pub(crate) fn is_nearly_closed(mesh: &mut Mesh, shell: &MeshShell) -> bool {
    rims::of(mesh, shell).iter().map(|rim| rim.opening.length()).sum::<f64>() <= PINHOLE_SHARE * shell.area
}

/// Returns whether the holes are only single triangles and pinholes, which nobody is meant to look through.
fn are_too_small_to_look_through(shell: &MeshShell, rims: &[Rim]) -> bool {
    let others = rims.iter().filter(|rim| rim.points.len() > 3);
    others.map(|rim| rim.opening.length()).sum::<f64>() <= PINHOLE_SHARE * shell.area
}
