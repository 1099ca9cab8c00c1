//! A query dispatcher for pieces. It sends pairs of prisms to [`contacts`], and all other pairs to Rapier's own search.

use std::borrow::Cow;

use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::details::NormalConstraints;
use bevy_rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, Unsupported,
};
use bevy_rapier3d::parry::shape::Shape;
use bevy_rapier3d::rapier::geometry::{ContactData, ContactManifold, ContactManifoldData, NarrowPhase};

use super::contacts;
use super::convex::Convex;
use super::prism::Prism;
use super::sat::Pair;

/// The distance within which two pieces touch exactly, and by which they are then parted for a second search. It is a
/// share of Rapier's prediction distance.
const PARTING_SHARE: f32 = 0.02;

pub(crate) fn narrow_phase_for_pieces() -> NarrowPhase {
    NarrowPhase::with_query_dispatcher(PieceDispatcher.chain(DefaultQueryDispatcher))
}

struct PieceDispatcher;

fn prism_of(shape: &dyn Shape) -> Option<Cow<'_, Prism>> {
    match shape.as_shape::<Convex>() {
        Some(convex) => convex.prism.as_ref().map(Cow::Borrowed),
        None => shape.as_cuboid().map(|cuboid| Cow::Owned(Prism::of_box(cuboid.half_extents))),
    }
}

fn is_piece(shape: &dyn Shape) -> bool {
    let hull = shape.as_compound().map_or(shape, |compound| &*compound.shapes()[0].1);
    hull.as_shape::<Convex>().is_some()
}

type QueryResult<T> = Result<T, Unsupported>;

/// Finds the contacts of two prisms. Fails for other shapes, and for the few poses that face clipping cannot handle.
pub(super) fn prism_contacts(
    pose: &Pose,
    first: &dyn Shape,
    second: &dyn Shape,
    prediction: f32,
    manifolds: &mut Vec<ContactManifold>,
) -> QueryResult<()> {
    // Rapier has its own fast path for two boxes.
    if first.as_cuboid().is_some() && second.as_cuboid().is_some() {
        return Err(Unsupported);
    }
    let (near, far) = prism_of(first).zip(prism_of(second)).ok_or(Unsupported)?;
    if manifolds.is_empty() {
        // `push` would allocate room for four manifolds.
        *manifolds = vec![ContactManifold::new()];
    }
    let pair = Pair::new(&near, &far, pose.rotation, pose.translation);
    contacts::update(&pair, prediction, &mut manifolds[0]).then_some(()).ok_or(Unsupported)
}

/// Finds the first contacts of two pieces with parry, and searches again with the pieces parted if a normal is wrong.
///
/// New pieces touch exactly, and there the normal that GJK finds can be rounding noise. Such a normal gives contacts as
/// deep as the pieces are thick, which would throw them apart.
fn first_contacts(
    pose: &Pose,
    [first, second]: [&dyn Shape; 2],
    prediction: f32,
    manifolds: &mut Vec<ContactManifold>,
    workspace: &mut Option<ContactManifoldsWorkspace>,
) -> QueryResult<()> {
    DefaultQueryDispatcher.contact_manifolds(pose, first, second, prediction, manifolds, workspace)?;
    let distance = PARTING_SHARE * prediction;
    // A manifold's last point is the one that GJK found. With the right normal, no other point is deeper.
    let has_wrong_normal = |ContactManifold { points, .. }: &ContactManifold| {
        points.last().is_some_and(|last| last.dist.abs() < distance) && points.iter().any(|it| it.dist < -distance)
    };
    if !manifolds.iter().any(has_wrong_normal) {
        return Ok(());
    }
    (*manifolds, *workspace) = default();
    let parting = pose.translation.normalize_or_zero() * distance;
    let parted = Pose::from_parts(pose.translation + parting, pose.rotation);
    DefaultQueryDispatcher.contact_manifolds(&parted, first, second, prediction, manifolds, workspace)?;
    // The solver needs the contacts' distances in the true pose.
    for manifold in manifolds {
        let normal = manifold.subshape_pos1().map_or(manifold.local_n1, |part| part.rotation * manifold.local_n1);
        manifold.points.iter_mut().for_each(|point| point.dist -= parting.dot(normal));
    }
    Ok(())
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for PieceDispatcher {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> QueryResult<()> {
        if prism_contacts(pose, first, second, prediction, manifolds).is_ok() {
            return Ok(());
        }
        // A pair of prisms has its manifold by now, so only a new pair of other pieces goes on.
        if !(manifolds.is_empty() && is_piece(first) && is_piece(second)) {
            return Err(Unsupported);
        }
        first_contacts(pose, [first, second], prediction, manifolds, workspace)
    }

    fn contact_manifold_convex_convex(
        &self,
        _: &Pose,
        _: &dyn Shape,
        _: &dyn Shape,
        _: Option<&dyn NormalConstraints>,
        _: Option<&dyn NormalConstraints>,
        _: f32,
        _: &mut ContactManifold,
    ) -> QueryResult<()> {
        Err(Unsupported)
    }
}

impl QueryDispatcher for PieceDispatcher {
    fn intersection_test(&self, _: &Pose, _: &dyn Shape, _: &dyn Shape) -> QueryResult<bool> {
        Err(Unsupported)
    }

    fn distance(&self, _: &Pose, _: &dyn Shape, _: &dyn Shape) -> QueryResult<f32> {
        Err(Unsupported)
    }

    fn contact(&self, _: &Pose, _: &dyn Shape, _: &dyn Shape, _: f32) -> QueryResult<Option<Contact>> {
        Err(Unsupported)
    }

    fn closest_points(&self, _: &Pose, _: &dyn Shape, _: &dyn Shape, _: f32) -> QueryResult<ClosestPoints> {
        Err(Unsupported)
    }

    fn cast_shapes(
        &self,
        _: &Pose,
        _: Vec3,
        _: &dyn Shape,
        _: &dyn Shape,
        _: ShapeCastOptions,
    ) -> QueryResult<Option<ShapeCastHit>> {
        Err(Unsupported)
    }

    fn cast_shapes_nonlinear(
        &self,
        _: &NonlinearRigidMotion,
        _: &dyn Shape,
        _: &NonlinearRigidMotion,
        _: &dyn Shape,
        _: f32,
        _: f32,
        _: bool,
    ) -> QueryResult<Option<ShapeCastHit>> {
        Err(Unsupported)
    }
}
