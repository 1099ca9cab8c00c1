//! Rapier's convex hull, with a cache of the bounds and mass that Rapier would compute again in every step.

use std::fmt;
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use bevy_rapier3d::parry::mass_properties::MassProperties;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use bevy_rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PolygonalFeatureMap, Shape, ShapeType, SharedShape, SupportMap, TypedShape,
};
use bevy_rapier3d::prelude::Collider;
use shatterbench_fracture::Hull;

use super::prism::Prism;

/// A convex hull with cached properties. It behaves as parry's `ConvexPolyhedron` in everything but a downcast.
#[derive(Clone)]
pub(super) struct Convex {
    hull: Arc<ConvexPolyhedron>,
    bounds: Aabb,
    /// The mass properties at a density of 1. Rapier asks for them whenever it sweeps a fast body, and a thin body
    /// always counts as fast.
    mass: OnceLock<MassProperties>,
    /// The hull as a prism along Z, if it is one, as the pieces of a flat pane are.
    pub prism: Option<Prism>,
}

impl Convex {
    /// Wraps a hull. Returns `None` only for a sliver that has no width in `f32`.
    pub(super) fn new(hull: Hull) -> Option<Self> {
        let unknown = Self::without_prism(hull)?;
        Some(Self { prism: Prism::of_hull(&unknown.hull), ..unknown })
    }

    pub(super) fn of_prism(hull: Hull, prism: Option<Prism>, mass: MassProperties) -> Option<Self> {
        Some(Self { prism, mass: mass.into(), ..Self::without_prism(hull)? })
    }

    fn without_prism(hull: Hull) -> Option<Self> {
        let points = hull.points.into_iter().map(Vec3::from).collect();
        let hull = ConvexPolyhedron::from_convex_mesh(points, &hull.triangles)?;
        Some(Self { bounds: hull.local_aabb(), hull: hull.into(), mass: OnceLock::new(), prism: None })
    }

    pub(super) fn into_collider(self) -> Collider {
        SharedShape::new(self).into()
    }
}

/// The cached hull that Rapier gets in place of a piece's plain one. It is empty for a compound, whose parts are cached
/// hulls already.
#[derive(Component, Clone, Default)]
pub(crate) struct CachedShape(Option<Arc<Convex>>);

impl CachedShape {
    /// Returns a collider with the plain hull, which a game can downcast, and the cached shape that goes with it.
    pub(super) fn of(convex: Convex) -> (Collider, Self) {
        (SharedShape(convex.hull.clone()).into(), Self(Some(convex.into())))
    }

    /// Returns the cached shape to use for a collider, or `None` if the game has scaled or replaced that collider.
    pub(crate) fn standing_for(&self, collider: &Collider) -> Option<SharedShape> {
        let convex = self.0.as_ref().filter(|convex| std::ptr::addr_eq(&*convex.hull, &*collider.raw))?;
        Some(SharedShape(convex.clone()))
    }
}

impl fmt::Debug for CachedShape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("CachedShape")
    }
}

impl Shape for Convex {
    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.bounds.bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.hull.scale_dyn(scale, subdivisions)
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        self.prism.as_ref().map_or_else(|| self.hull.aabb(pose), |prism| prism.bounds(pose))
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        let mut mass = *self.mass.get_or_init(|| self.hull.mass_properties(1.0));
        mass.set_mass(density * mass.mass(), true);
        mass
    }

    fn shape_type(&self) -> ShapeType {
        self.hull.shape_type()
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.hull.as_typed_shape()
    }

    fn ccd_thickness(&self) -> f32 {
        self.bounds.half_extents().min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.hull.ccd_angular_thickness()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.hull.as_support_map()
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        self.hull.as_polygonal_feature_map()
    }

    fn feature_normal_at_point(&self, feature: FeatureId, point: Vec3) -> Option<Vec3> {
        self.hull.feature_normal_at_point(feature, point)
    }
}

impl PointQuery for Convex {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.hull.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.hull.project_local_point_and_get_feature(point)
    }
}

impl RayCast for Convex {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, max_time: f32, solid: bool) -> Option<RayIntersection> {
        self.hull.cast_local_ray_and_get_normal(ray, max_time, solid)
    }
}
