//! The contact manifold of two prisms: one's face, clipped to the other's (Sutherland and Hodgman 1974).
//!
//! Rapier's general search (GJK, then EPA) is slowest for shapes that only just touch, as all of a new break's do.

use bevy::prelude::*;
use bevy_rapier3d::parry::query::TrackedContact;
use bevy_rapier3d::parry::shape::PackedFeatureId;
use bevy_rapier3d::rapier::geometry::{ContactData, ContactManifold};
use smallvec::SmallVec;

use super::sat::Pair;

/// The margin by which an axis between two edges must beat every face's axis. It is a share of Rapier's prediction
/// distance, which follows the scene's scale.
const EDGE_MARGIN: f32 = 0.05;
/// The distance that a corner may lie outside a clipping plane, as a share of the prediction distance. It keeps a
/// corner on the plane, as those of equally thick neighbours are, from becoming two.
const CLIP_MARGIN: f32 = 0.005;
/// The least cosine between a face's normal and the contact axis. Below it the face is edge on, and depths on it are
/// mostly rounding.
const LEAST_FACING: f32 = 0.1;

/// The first id of the clipping face's edges. The ids of the clipped face's edges start at 0.
const CLIPPING_EDGES: u8 = 128;

/// A corner of the clipped face. The ids of its two edges identify it from step to step, for the solver's warm start.
#[derive(Clone, Copy)]
struct Corner {
    at: Vec3A,
    edge_in: u8,
    edge_out: u8,
}

type Polygon = SmallVec<[Corner; 16]>;
type ManifoldPoints = SmallVec<[TrackedContact<ContactData>; 8]>;

/// Returns `false` if the prisms are close but face clipping cannot find their contact, which Rapier then has to do.
pub(super) fn update(pair: &Pair, prediction: f32, manifold: &mut ContactManifold) -> bool {
    // The last step's separating axis is tried first, since it usually still separates the prisms.
    if manifold.points.is_empty() && pair.along(manifold.local_n1.into()).gap > prediction {
        return true;
    }
    let max_separation = pair.max_separation(prediction, EDGE_MARGIN * prediction);
    let (axis, far_axis) = (max_separation.axis, pair.axis_from_far(max_separation.axis));
    let mut contacts = ManifoldPoints::new();
    if max_separation.gap <= prediction {
        let (near, far) = (pair.near.facing(axis), pair.far.facing(far_axis));
        if near.1.max(far.1) < LEAST_FACING {
            return false;
        } else if near.1 >= far.1 {
            add_clipped_contacts(pair, axis, [near.0, far.0], CLIP_MARGIN * prediction, false, &mut contacts);
        } else {
            add_clipped_contacts(
                &pair.swapped(),
                far_axis,
                [far.0, near.0],
                CLIP_MARGIN * prediction,
                true,
                &mut contacts,
            );
        }
        let depth_found = contacts.iter().fold(0.0, |deepest, contact| contact.dist.min(deepest));
        if max_separation.gap < depth_found - 4.0 * EDGE_MARGIN * prediction {
            return false;
        }
    }
    for contact in &mut contacts {
        let old = manifold.points.iter().find(|old| (old.fid1, old.fid2) == (contact.fid1, contact.fid2));
        contact.data = old.map_or(contact.data, |old| old.data);
    }
    manifold.points.clear();
    manifold.points.extend_from_slice(&contacts);
    (manifold.local_n1, manifold.local_n2) = (axis.into(), far_axis.into());
    true
}

/// Clips the far face to the near face, as seen along the axis, and adds a contact at each corner of the result.
fn add_clipped_contacts(
    pair: &Pair,
    axis: Vec3A,
    faces: [usize; 2],
    margin: f32,
    is_swapped: bool,
    contacts: &mut ManifoldPoints,
) {
    let (near, far) = (pair.near.face(faces[0]), pair.far.face(faces[1]));
    let last = far.corners.len() - 1;
    let corner = |(index, at): (usize, &Vec3A)| Corner {
        at: pair.far_to_near.transform_point3a(*at),
        edge_in: index.checked_sub(1).unwrap_or(last) as u8,
        edge_out: index as u8,
    };
    let mut polygons = [far.corners.iter().enumerate().map(corner).collect(), Polygon::new()];
    let [mut polygon, mut spare] = polygons.each_mut();
    let mut from = near.corners[near.corners.len() - 1];
    for (index, &to) in near.corners.iter().enumerate() {
        let outward = (to - from).cross(axis).normalize_or_zero();
        clip(polygon, |at| (at - from).dot(outward), margin, CLIPPING_EDGES | index as u8, spare);
        (polygon, spare, from) = (spare, polygon, to);
    }
    let per_height = axis.dot(near.normal).recip();
    contacts.extend(polygon.iter().map(|corner| {
        let gap = (corner.at - near.corners[0]).dot(near.normal) * per_height;
        let [near_id, far_id] = [[near.id, corner.edge_in], [far.id, corner.edge_out]]
            .map(|id| PackedFeatureId::face(u16::from_be_bytes(id).into()));
        let (on_near, on_far) = (corner.at - axis * gap, pair.near_to_far.transform_point3a(corner.at));
        TrackedContact::flipped(on_near.into(), on_far.into(), near_id, far_id, gap, is_swapped)
    }));
}

/// Writes to `kept` the part of a polygon that is no farther outside a plane than `margin`.
fn clip(polygon: &Polygon, outside: impl Fn(Vec3A) -> f32, margin: f32, edge: u8, kept: &mut Polygon) {
    kept.clear();
    let Some(mut previous) = polygon.last().map(|corner| (corner, outside(corner.at))) else { return };
    for corner in polygon {
        let ((from, from_out), out) = (previous, outside(corner.at));
        if (from_out > margin) != (out > margin) {
            let at = from.at.lerp(corner.at, (from_out / (from_out - out)).clamp(0.0, 1.0));
            let (edge_in, edge_out) = if out > margin { (from.edge_out, edge) } else { (edge, from.edge_out) };
            kept.push(Corner { at, edge_in, edge_out });
        }
        if out <= margin {
            kept.push(*corner);
        }
        previous = (corner, out);
    }
}
