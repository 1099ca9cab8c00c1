//! Keeps the back of a thickened sheet behind its front, at kerbs and creases that are finer than the thickness.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

use crate::math::bounds::Bounds;
use crate::math::triangle::intersection;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::MeshShell;
use crate::spatial::mesh_query::MeshQuery;

/// The share of the space between two back-to-back sheets that each one's thickness may take.
const CLEARANCE_SHARE: f64 = 0.45;
/// The least cosine between a point's offset and the normal of a face round it.
const LEAST_COSINE: f64 = 0.05;
/// The most times that an offset is turned towards a face that it lies behind.
const TURNS: usize = 32;
/// The most times that an offset is halved.
const HALVINGS: usize = 6;

/// For each point of a sheet, the vector from its back to its front.
pub(super) type Offsets = HashMap<u32, DVec3, FixedState>;

/// Turns an offset until it leads to the front of all the faces round its point. At a saddle no direction may do so,
/// and then the offset is made as short as `least`.
pub(super) fn in_front_of(normals: &[DVec3], offset: DVec3, least: f64) -> DVec3 {
    let (mut direction, length) = offset.normalize_and_length();
    for turn in 0..TURNS {
        match normals
            .iter()
            .min_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
            .filter(|normal| normal.dot(direction) <= 0.0)
        {
            Some(normal) => {
                direction = (direction + normal * (LEAST_COSINE - normal.dot(direction))).normalize_or(*normal)
            }
            None if turn == 0 => return offset,
            None => return direction * length.max(least),
        }
    }
    direction * least
}

/// Shortens the offsets, down to `least`, where the back would stand out through another area of the front.
pub(super) fn shorten(mesh: &Mesh, sheet: &MeshShell, offsets: &mut Offsets, thickness: f64, least: f64) {
    let front = MeshQuery::new(sheet.triangles(mesh).into_iter());
    let limit = |offsets: &mut Offsets, point: u32, length: f64| {
        offsets.entry(point).and_modify(|offset| *offset = offset.clamp_length_max(length.max(least)));
    };
    for (own, &face) in sheet.faces.iter().enumerate() {
        let ray = [mesh.centre(face), mesh.centre(face) - mesh.normal(face) * thickness / CLEARANCE_SHARE];
        let others = front.search(|bounds| bounds.overlaps(&Bounds::of(ray))).filter(|&other| other != own);
        let shares =
            others.filter_map(|other| intersection(front.triangles[other], ray)).map(|intersection| intersection.share);
        if let Some(share) = shares.reduce(f64::min) {
            mesh.face(face).points.into_iter().for_each(|point| limit(offsets, point, share * thickness));
        }
    }
    for _ in 0..HALVINGS {
        let stands_out = |points: &[u32; 3]| {
            front.is_crossed_by(points.map(|point| mesh.at(point) - offsets[&point]), mesh.rounding)
        };
        let mut points: Vec<u32> =
            sheet.faces.iter().map(|&face| mesh.face(face).points).filter(stands_out).flatten().collect();
        if points.is_empty() {
            return;
        }
        points.sort_unstable();
        points.dedup();
        for point in points {
            limit(offsets, point, offsets[&point].length() / 2.0);
        }
    }
}
