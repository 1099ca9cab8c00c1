//! Checks that a shell's caps hide no front face that a player sees.

use glam::DVec3;

use super::capped_shell::CappedShell;
use super::caps::Cap;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::MeshShell;
use crate::repair::visibility::{RayCaster, RayHit, View};
use crate::spatial::mesh_query::MeshQuery;

/// The number of rays that look for a shell dipping through its cap. Many are needed, since a dip is small.
const DIP_RAYS: usize = 128;
/// The share of the rays through a cap that must end on front faces for a player to notice those faces.
const NOTICED_SHARE: f64 = 1.0 / 32.0;
/// A cap that cannot be recessed may still hide this share of the shell's area. Without this allowance, a bottle would
/// be left hollow for the sake of its cork.
const NEGLIGIBLE_SHARE: f64 = 0.005;
/// The most times that a cap is recessed. One may not be enough, since the rays can miss the deepest point.
const MAX_RECESSES: usize = 3;

pub(super) enum ShellKind {
    /// The shell can be closed, because its caps hide no visible front face, or only a negligible area. Each cap comes
    /// with whether a player could see the cap itself.
    Solid(Vec<(Cap, bool)>),
    /// The shell has to stay open, because a player sees its inner faces or the objects that it holds.
    Vessel,
    /// Other open shells line the shell's openings, and may enclose a space together with it.
    Lined,
}

/// Decides whether a shell keeps its caps, by which faces a player sees through the openings that they close. `caster`
/// was built from `shells`, some of which may have been joined since.
pub(super) fn check_visibility(
    mesh: &Mesh,
    shell: &MeshShell,
    capped: CappedShell,
    shells: &[MeshShell],
    caster: &RayCaster,
) -> ShellKind {
    let CappedShell { caps, crosses_caps, enclosed } = capped;
    let (outward, solid) = (enclosed.volume.signum(), MeshQuery::new(enclosed.triangles.into_iter()));
    let is_own = |hit: &&RayHit| shell.faces.binary_search(&hit.face).is_ok();
    let shows_own_front = |view: &View| view.share(view.fronts.iter().filter(is_own).count()) >= NOTICED_SHARE;
    // The backs of a wall's bricks show through its deleted top too, but they pass through the wall.
    let shows_contents = |view: &View| {
        let is_held = |hit: &&RayHit| !is_own(hit) && is_well_inside(&solid, hit.point, caster.gap);
        let mut seen: Vec<usize> = view.fronts.iter().filter(is_held).map(|hit| hit.shell).collect();
        seen.sort_unstable();
        let own = MeshQuery::new(shell.triangles(mesh).into_iter());
        seen.chunk_by(|a, b| a == b).any(|hits| hits.len() > 1 && !shells[hits[0]].crosses(mesh, &own))
    };

    let mut accepted = Vec::new();
    for cap in caps {
        let view = caster.through(&cap.triangles(), outward);
        // A cap on a flange gets a skirt, which would lift it over the front of a shell that faces inward.
        let is_seen_from_inside = outward < 0.0 && (shows_own_front(&view) || cap.is_on_flange(mesh));
        if is_seen_from_inside
            || (crosses_caps && shows_own_front(&caster.through_with(&cap.triangles(), -outward, DIP_RAYS)))
        {
            return ShellKind::Vessel;
        }
        let hides = view.hides_fronts() || (view.is_in_view() && !view.fronts.is_empty() && shows_contents(&view));
        if !hides || outward < 0.0 {
            accepted.push((cap, view.is_in_view()));
        } else if let Some(recessed) = recessed(&cap, &view, &solid, caster, NEGLIGIBLE_SHARE * shell.area) {
            accepted.push((recessed, true));
        } else if view.share(view.fronts.len()) * cap.area() <= NEGLIGIBLE_SHARE * shell.area {
            accepted.push((cap, true));
        } else {
            let is_lining = |hit: &&RayHit| !shells[hit.shell].faces_outward();
            let is_lined = view.fronts.iter().filter(is_lining).count() > view.backs.max(view.fronts.len() / 2);
            return if is_lined { ShellKind::Lined } else { ShellKind::Vessel };
        }
    }
    ShellKind::Solid(accepted)
}

fn is_well_inside(solid: &MeshQuery, point: DVec3, margin: f64) -> bool {
    solid.winding_number_at(point) > 0 && !solid.is_near(point, margin)
}

/// Returns the cap recessed behind the front faces that are seen through it, if the solid is deep enough for that. The
/// recessed cap's skirt may hide a `negligible` area.
fn recessed(cap: &Cap, view: &View, solid: &MeshQuery, caster: &RayCaster, negligible: f64) -> Option<Cap> {
    let depth_of = |view: &View| view.fronts.iter().map(|hit| cap.depth_of(hit.point)).fold(0.0, f64::max);
    let mut depth = depth_of(view);
    for turn in 1..=MAX_RECESSES {
        let pocket = cap.with_skirt(-(depth + caster.gap / 2.0));

        if !pocket.moved_points().iter().all(|&point| is_well_inside(solid, point, caster.gap / 4.0)) {
            return None;
        }
        let rest = caster.through(&pocket.triangles(), 1.0);
        let hidden = rest.share(rest.fronts.len());
        if hidden < NOTICED_SHARE || (turn == MAX_RECESSES && hidden * pocket.area() <= negligible) {
            return Some(pocket);
        }
        depth = depth.max(depth_of(&rest));
    }
    None
}
