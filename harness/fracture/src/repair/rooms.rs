//! Tells a shell that is meant to be seen from inside, such as a room, from a solid that is inside out.

use super::stitch::mesh::Mesh;
use super::stitch::shells::MeshShell;
use super::visibility::RayCaster;
use crate::math::bounds::Bounds;
use crate::spatial::bvh::Bvh;
use crate::spatial::mesh_query::MeshQuery;

/// The depth to which furniture may sink into a floor or a wall, as a share of the room's diagonal.
const SINK_SHARE: f64 = 0.01;
/// The least share of a hollow object's volume that its cavity takes.
const LEAST_CAVITY: f64 = 0.1;
/// The greatest ratio between the thicknesses of opposite walls of a hollow object.
const MAX_WALL_RATIO: f64 = 2.0;
/// The number of a part's faces that are tried for being inside a room.
const SAMPLES: usize = 16;
/// The most shells that are tried for being the furniture of one room.
const CANDIDATES: usize = 64;

/// Returns whether the whole file is inside out: nothing faces outward, and it has parts that no set of rooms would
/// have, since they are closed or pushed into each other.
pub(super) fn is_inside_out(mesh: &Mesh, shells: &[MeshShell]) -> bool {
    let mut inward: Vec<&MeshShell> = shells.iter().filter(|shell| shell.faces_inward()).collect();
    if inward.len() < 2 || shells.iter().any(MeshShell::faces_outward) {
        return false;
    }
    inward.sort_by(|a, b| a.volume.total_cmp(&b.volume));
    let largest = MeshQuery::new(inward[0].triangles(mesh).into_iter());
    inward.iter().any(|shell| shell.is_closed(mesh)) || inward[1..].iter().any(|shell| shell.crosses(mesh, &largest))
}

/// Returns whether each shell faces inward and holds furniture. Only furniture shows a closed shell to be a room.
pub(super) fn furnished(mesh: &Mesh, shells: &[MeshShell], caster: &RayCaster) -> Vec<bool> {
    if !shells.iter().any(MeshShell::faces_inward) {
        return vec![false; shells.len()];
    }
    let outward: Vec<u32> = (0..shells.len() as u32).filter(|&shell| shells[shell as usize].faces_outward()).collect();
    let tree = Bvh::new(&outward, |shell| Bounds::of([shells[shell as usize].bounds.centre()]));
    let is_furnished = |room: &MeshShell| {
        let space = room.bounds.grown(SINK_SHARE * room.bounds.diagonal());
        let near = tree.search(|bounds| bounds.overlaps(&space)).take(CANDIDATES).map(|shell| &shells[shell as usize]);
        let held: Vec<&MeshShell> =
            near.filter(|shell| space.with(&shell.bounds) == space && shell.volume < -room.volume / 2.0).collect();
        if held.is_empty() || held.iter().any(|shell| is_cavity_of(shell, room)) {
            return false;
        }
        let walls = MeshQuery::new(room.triangles(mesh).into_iter());
        let stands_in = |shell: &&MeshShell| {
            let inside: Vec<bool> =
                shell.samples(mesh, SAMPLES).map(|point| walls.winding_number_at(point) < 0).collect();
            2 * inside.iter().filter(|&&is_inside| is_inside).count() > inside.len()
        };
        held.iter().any(stands_in) && !caster.is_backed(mesh, room)
    };
    shells.iter().map(|shell| shell.faces_inward() && is_furnished(shell)).collect()
}

/// Returns whether two shells are a hollow object that is inside out: the inner one is large, and opposite walls are of
/// a similar thickness.
fn is_cavity_of(inner: &MeshShell, outer: &MeshShell) -> bool {
    let (low, high) = (inner.bounds.min - outer.bounds.min, outer.bounds.max - inner.bounds.max);
    inner.volume >= LEAST_CAVITY * -outer.volume && low.max(high).cmplt(MAX_WALL_RATIO * low.min(high)).all()
}
