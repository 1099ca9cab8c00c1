//! Rapier's shapes for flat panes and solids, relative to their centroids.

mod contacts;
mod convex;
mod dispatch;
mod prism;
mod sat;
#[cfg(test)]
mod tests;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::parry::query::PointQuery;
use bevy_rapier3d::parry::shape::{Shape, TypedShape};
use bevy_rapier3d::prelude::{Collider, MassProperties};
use bevy_rapier3d::rapier::dynamics;
use shatterbench_fracture::{Bounds, ColliderFit, Hull, Pane, Solid};

pub(crate) use convex::CachedShape;
use convex::Convex;
pub(crate) use dispatch::narrow_phase_for_pieces;
use prism::Prism;

/// The close fit of an artist's piece: the widest gap between its hulls and its surface, as a share of its diagonal,
/// and the most hulls.
const CLOSE_FIT: (f64, usize) = (0.015, 64);
/// The balanced fit of an artist's piece, in the form of [`CLOSE_FIT`]. It matches that of the pieces which the
/// fracture crate cuts.
const BALANCED_FIT: (f64, usize) = (0.08, 8);

/// A piece's collider as a game sees it, and the cached shape that Rapier gets.
pub(crate) type PieceCollider = (Collider, CachedShape);

/// Returns a flat pane's collider, and its mass properties for a mass of 1 kg.
pub(crate) fn of_pane(pane: &Pane) -> (PieceCollider, MassProperties) {
    let unit_mass = unit_mass_of_pane(pane);
    let mass = with_mass(unit_mass, pane.volume() as f32).into_rapier();
    let convex = Convex::of_prism(pane.hull(), Prism::of_pane(pane), mass);
    let sides = || Bounds::of(pane.outline().corners().iter().map(|corner| corner.extend(0.0))).size();
    (convex.map_or_else(|| fallback_ball(sides().with_z(pane.thickness())), CachedShape::of), unit_mass)
}

/// Returns a small ball as the collider of a sliver that has no hull.
fn fallback_ball(size: DVec3) -> PieceCollider {
    (Collider::ball(size.min_element() as f32 / 2.0), default())
}

/// Returns the collider of a whole object, or of the remainder of a partial fracture, relative to `origin`. It is a
/// triangle mesh if the body is fixed, and hulls otherwise.
pub(crate) fn of_whole(solid: &Solid, is_fixed: bool, origin: DVec3) -> Collider {
    let exact = is_fixed.then(|| of_triangles(solid.triangles(), origin)).flatten();
    let hulls = || compound(convex_parts(solid.collider_hulls()), (solid.centroid() - origin).as_vec3());
    exact.or_else(hulls).unwrap_or_else(|| fallback_ball(solid.bounds().size()).0)
}

/// Returns a piece's collider, relative to its centroid.
pub(crate) fn of_piece(solid: &Solid) -> PieceCollider {
    of_hulls(solid, solid.collider_hulls())
}

/// Returns the collider of one of an artist's pieces, given the centroids of them all. A piece whose hull encloses
/// another's centroid needs the close fit.
pub(crate) fn of_artists_piece(solid: &Solid, centroids: &[DVec3], fit: ColliderFit) -> PieceCollider {
    let (own, bounds, hull) = (solid.centroid(), solid.bounds(), solid.hulls(f64::MAX, 1).pop().and_then(Convex::new));
    let mut near = centroids.iter().filter(|&&other| other != own && other.clamp(bounds.min, bounds.max) == other);
    let wraps = hull.is_some_and(|hull| near.any(|other| hull.contains_local_point((other - own).as_vec3())));
    let (gap_share, most) = match fit {
        ColliderFit::Hull => (0.0, 1),
        ColliderFit::Balanced if !wraps => BALANCED_FIT,
        _ => CLOSE_FIT,
    };
    of_hulls(solid, solid.hulls(gap_share * bounds.diagonal(), most))
}

fn of_hulls(solid: &Solid, hulls: Vec<Hull>) -> PieceCollider {
    match <[Convex; 1]>::try_from(convex_parts(hulls)) {
        Ok([only]) => CachedShape::of(only),
        Err(parts) => {
            compound(parts, Vec3::ZERO).map_or_else(|| fallback_ball(solid.bounds().size()), |all| (all, default()))
        }
    }
}

fn convex_parts(hulls: Vec<Hull>) -> Vec<Convex> {
    hulls.into_iter().filter_map(Convex::new).collect()
}

/// Estimates a shape's heap memory. Parry does not expose its capacities.
pub(crate) fn heap_bytes(shape: &dyn Shape) -> usize {
    match shape.as_typed_shape() {
        TypedShape::ConvexPolyhedron(hull) => {
            // Parry lists each end of an edge twice for its vertex, and each side of an edge twice for its face.
            let lists = size_of::<[u32; 8]>() * hull.edges().len();
            let features = size_of_val(hull.vertices()) + size_of_val(hull.edges()) + size_of_val(hull.faces());
            size_of::<Convex>() + size_of_val(hull) + size_of_val(hull.points()) + features + lists
        }
        TypedShape::Compound(compound) => compound.shapes().iter().map(|(_, part)| heap_bytes(&**part)).sum(),
        _ => size_of_val(shape),
    }
}

fn compound(parts: Vec<Convex>, offset: Vec3) -> Option<Collider> {
    let placed = |part: Convex| (offset, Quat::IDENTITY, part.into_collider());
    (!parts.is_empty()).then(|| Collider::compound(parts.into_iter().map(placed).collect()))
}

/// Returns a triangle mesh collider, which is exact but hollow, and so suits only a fixed body.
pub(crate) fn of_triangles(triangles: impl Iterator<Item = [DVec3; 3]>, origin: DVec3) -> Option<Collider> {
    let corners: Vec<Vec3> = triangles.flatten().map(|corner| (corner - origin).as_vec3()).collect();
    let indices = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Collider::trimesh(corners, indices).ok()
}

/// Returns a solid's mass properties for a mass of 1 kg. They are exact, however much its collider departs from it.
pub(crate) fn unit_mass(solid: &Solid) -> MassProperties {
    let inertia = solid.inertia() * solid.volume().recip();
    // The inertia is scaled to about 1, since Rapier diagonalises it in `f32`.
    let size = inertia.diagonal().max_element();
    let mut mass = MassProperties::from_rapier(dynamics::MassProperties::with_inertia_matrix(
        Vec3::ZERO,
        1.0,
        (inertia * size.recip()).as_mat3(),
    ));
    mass.principal_inertia = mass.principal_inertia.max(Vec3::splat(f32::EPSILON)) * size as f32;
    mass
}

/// Returns a flat pane's mass properties for a mass of 1 kg, from its outline's second moments. One principal axis is
/// along its thickness.
fn unit_mass_of_pane(pane: &Pane) -> MassProperties {
    let (outline, centroid) = (pane.outline(), pane.outline().centroid());
    let corners = outline.corners().iter().map(|corner| corner - centroid);
    let moments = corners.clone().zip(corners.cycle().skip(1)).map(|(a, b)| {
        let squares = a * a + a * b + b * b;
        a.perp_dot(b) * squares.extend(a.x * a.y + b.x * b.y + (a.x * b.y + b.x * a.y) / 2.0)
    });
    let DVec3 { x: xx, y: yy, z: xy } = moments.sum::<DVec3>() / (12.0 * outline.area());
    let (mean, spread) = (xx.midpoint(yy), libm::hypot((xx - yy) / 2.0, xy));
    let zz = pane.thickness() * pane.thickness() / 12.0;
    let (sin, cos) = libm::sincosf((libm::atan2(2.0 * xy, xx - yy) / 4.0) as f32);
    MassProperties {
        local_center_of_mass: Vec3::ZERO,
        mass: 1.0,
        principal_inertia_local_frame: Quat::from_xyzw(0.0, 0.0, sin, cos),
        principal_inertia: DVec3::new((mean - spread).max(0.0) + zz, mean + spread + zz, xx + yy).as_vec3(),
    }
}

pub(crate) fn with_mass(unit: MassProperties, mass_kg: f32) -> MassProperties {
    MassProperties { mass: mass_kg, principal_inertia: unit.principal_inertia * mass_kg, ..unit }
}
