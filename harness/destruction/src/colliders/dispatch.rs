//! A query dispatcher that sends pairs of prisms to [`contacts`], and leaves all other pairs to Rapier.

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

pub(crate) fn narrow_phase_for_prisms() -> NarrowPhase {
    NarrowPhase::with_query_dispatcher(Prisms.chain(DefaultQueryDispatcher))
}

pub(super) struct Prisms;

fn prism_of(shape: &dyn Shape) -> Option<Cow<'_, Prism>> {
    match shape.as_shape::<Convex>() {
        Some(convex) => convex.prism.as_ref().map(Cow::Borrowed),
        None => shape.as_cuboid().map(|cuboid| Cow::Owned(Prism::of_box(cuboid.half_extents))),
    }
}

type QueryResult<T> = Result<T, Unsupported>;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Prisms {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        _: &mut Option<ContactManifoldsWorkspace>,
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

impl QueryDispatcher for Prisms {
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
