//! Measures the area over which a bond's two ends touch.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::shape::{Shape as ColliderShape, TypedShape};
use shatterbench_fracture::structure::Patch;

use super::graph::{Bond, Graph, Node};
use crate::Shape;

/// The distance within which the faces of pieces cut by a method coincide, as a share of their bond's gap.
const EXACT_GAP_SHARE: f64 = 0.01;
/// Bodies that meet only at a point or an edge bond over a square. This is the square's side, as a share of the smaller
/// body's diagonal.
const POINT_SIDE_SHARE: f32 = 0.02;
/// The number of segments with which a round anchor is triangulated.
const ROUND_SEGMENTS: u32 = 16;

type Triangle = [DVec3; 3];

/// Returns a bond's contact patch, and the number of triangles that were examined.
pub(super) fn measure(graph: &Graph, bond: &Bond) -> (Patch, usize) {
    let [first, second] = bond.ends.map(|end| &graph.nodes[end]);
    let region = first.placed.bounds.loosened(bond.gap).intersection(&second.placed.bounds.loosened(bond.gap));
    let (mut surfaces, mut work) = ([Vec::new(), Vec::new()], 0);
    for (node, surface) in [first, second].into_iter().zip(&mut surfaces) {
        region.iter().for_each(|region| work += collect_triangles(node, region, surface));
    }
    let siblings = first.member.as_ref().zip(second.member.as_ref());
    let siblings = siblings.filter(|(a, b)| a.breakable.object() == b.breakable.object());
    let gap = f64::from(bond.gap);
    let (gap, overlap) = match siblings {
        Some((piece, _)) if piece.breakable.is_artists => (gap, gap),
        Some(_) => (EXACT_GAP_SHARE * gap, EXACT_GAP_SHARE * gap),
        // Faces that overlap by more than this distance are the far sides of the two bodies, and do not touch.
        None => (gap, gap.max(thickness_of(first).midpoint(thickness_of(second)))),
    };
    let patch = Patch::between(&surfaces[0], &surfaces[1], gap, overlap);
    (patch.unwrap_or_else(|| point_between(first, second)), work)
}

fn thickness_of(node: &Node) -> f64 {
    node.placed.shape.compute_local_aabb().extents().min_element().into()
}

fn point_between(first: &Node, second: &Node) -> Patch {
    let centre = first.placed.bounds.center();
    let point = second.placed.nearest_to(first.placed.nearest_to(second.placed.nearest_to(centre)));
    let side = POINT_SIDE_SHARE * first.placed.diagonal().min(second.placed.diagonal());
    Patch::square(point.as_dvec3(), (point - centre).as_dvec3().normalize_or(DVec3::NEG_Y), side.into())
}

/// Collects a node's triangles that reach into a region. Returns the number of triangles examined.
fn collect_triangles(node: &Node, region: &Aabb, surface: &mut Vec<Triangle>) -> usize {
    let (low, high, mut count) = (region.mins.as_dvec3(), region.maxs.as_dvec3(), 0);
    let mut keep = |triangle @ [a, b, c]: Triangle| {
        count += 1;
        if a.min(b).min(c).cmple(high).all() && a.max(b).max(c).cmpge(low).all() {
            surface.push(triangle);
        }
    };
    let Some(member) = &node.member else {
        each_triangle(&*node.placed.shape, &node.placed.pose, region, &mut keep);
        return count;
    };
    let (turn, shape) = (member.pose.rotation.as_dquat().normalize(), &member.breakable.shape);
    let origin = member.pose.translation.as_dvec3() - turn * shape.centroid();
    let place = |triangle: Triangle| keep(triangle.map(|corner| origin + turn * corner));
    match shape {
        Shape::Pane(pane) => pane.solid().triangles().for_each(place),
        Shape::Solid(solid) => solid.triangles().for_each(place),
    }
    count
}

/// Visits the triangles of a collider in world space, leaving out some that are far from a region.
fn each_triangle(shape: &dyn ColliderShape, pose: &Pose, region: &Aabb, visit: &mut dyn FnMut(Triangle)) {
    let near = region.transform_by(&pose.inverse());
    let mut place = |corners: [Vec3; 3]| visit(corners.map(|corner| pose.transform_point(corner).as_dvec3()));
    let (corners, triangles) = match shape.as_typed_shape() {
        TypedShape::Cuboid(it) => it.to_trimesh(),
        TypedShape::RoundCuboid(it) => it.inner_shape.to_trimesh(),
        TypedShape::ConvexPolyhedron(it) => it.to_trimesh(),
        TypedShape::Cylinder(it) => it.to_trimesh(ROUND_SEGMENTS),
        TypedShape::Cone(it) => it.to_trimesh(ROUND_SEGMENTS),
        TypedShape::TriMesh(mesh) => {
            return mesh.bvh().intersect_aabb(&near).for_each(|index| place(*mesh.triangle(index).vertices()));
        }
        TypedShape::HeightField(field) => {
            return field.map_elements_in_local_aabb(&near, &mut |_, triangle| place(*triangle.vertices()));
        }
        TypedShape::Compound(parts) => {
            return parts.shapes().iter().for_each(|(at, part)| each_triangle(&**part, &(*pose * *at), region, visit));
        }
        _ => return,
    };
    triangles.into_iter().for_each(|triangle| place(triangle.map(|corner| corners[corner as usize])));
}
