//! The body and the meshes of a whole object, breakable or not.

use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::{Solid, Surface};

use crate::render::{Drawing, Pipelines, ready_to_draw};
use crate::{Palette, colliders};

/// A whole object's collider, mass and meshes, as a [`Fragile`](crate::Fragile) entity gets them. Use it to build
/// unbreakable objects in the same way. Entities that are given the same `Prop` share its meshes.
#[derive(Debug, Clone)]
pub struct Prop {
    /// The meshes with which the plugin draws the prop. This is `None` if the entity brings its own meshes.
    drawing: Option<Arc<Drawing>>,
    pub(crate) collider: Collider,
    mass: ColliderMassProperties,
    pub(crate) pipelines: Pipelines,
}

impl Prop {
    /// Creates a box of this full size in metres, centred on its origin.
    pub fn cuboid(palette: &Palette, size: Vec3, density_kg_m3: f64) -> Self {
        Self {
            drawing: Some(Drawing::of_box(palette, size).into()),
            collider: Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
            mass: ColliderMassProperties::Density(density_kg_m3 as f32),
            pipelines: pipelines_of(palette, &[]),
        }
    }

    /// Creates a solid that these surfaces draw, with its centroid as the origin. Its collider is a triangle mesh if it
    /// is fixed, and a convex decomposition otherwise.
    pub fn solid(palette: &Palette, solid: &Solid, surfaces: Vec<Surface>, density_kg_m3: f64, is_fixed: bool) -> Self {
        let surfaces = ready_to_draw(palette, surfaces);
        Self {
            pipelines: pipelines_of(palette, &surfaces),
            drawing: Some(Drawing::of(palette, surfaces, solid.centroid()).into()),
            collider: colliders::of_whole(solid, is_fixed, solid.centroid()),
            mass: ColliderMassProperties::MassProperties(mass_of(solid, density_kg_m3)),
        }
    }

    /// Creates a solid that the entity's own meshes draw. It keeps the origin of those meshes.
    pub(crate) fn undrawn(solid: &Solid, density_kg_m3: f64, is_fixed: bool) -> Self {
        let mass = MassProperties { local_center_of_mass: solid.centroid().as_vec3(), ..mass_of(solid, density_kg_m3) };
        let collider = colliders::of_whole(solid, is_fixed, DVec3::ZERO);
        Self { drawing: None, collider, mass: ColliderMassProperties::MassProperties(mass), pipelines: default() }
    }

    /// Creates fixed scenery from surfaces that need not be closed. The point `origin` of their coordinates becomes the
    /// entity's origin. Returns `None` if they have no triangle.
    pub fn scenery(palette: &Palette, surfaces: Vec<Surface>, origin: DVec3) -> Option<Self> {
        let triangles = surfaces.iter().flat_map(|surface| {
            surface.triangles.iter().map(|triangle| triangle.map(|vertex| surface.positions[vertex as usize]))
        });
        let collider = colliders::of_triangles(triangles, origin)?;
        let surfaces = ready_to_draw(palette, surfaces);
        let pipelines = pipelines_of(palette, &surfaces);
        let drawing = Some(Drawing::of(palette, surfaces, origin).into());
        Some(Self { drawing, collider, mass: ColliderMassProperties::Density(0.0), pipelines })
    }

    /// Returns the number of triangles that the prop draws.
    pub fn triangle_count(&self) -> u32 {
        self.drawing.as_ref().map_or(0, |drawing| drawing.triangles)
    }

    /// Gives an entity the collider, the mass and the first material's mesh, and a child for each other material.
    pub fn put_on(&self, world: &mut World, entity: Entity) {
        world.entity_mut(entity).insert((self.collider.clone(), self.mass));
        if let Some(drawing) = &self.drawing {
            drawing.put_on(world, entity, &default());
        }
    }

    /// Spawns a [`StandIn`](crate::StandIn) for each render pipeline that the prop needs, so that none compiles when it
    /// comes into view.
    pub fn spawn_stand_ins(&self, world: &mut World) {
        self.pipelines.spawn_stand_ins(world);
    }
}

fn pipelines_of(palette: &Palette, surfaces: &[Surface]) -> Pipelines {
    let mut pipelines = Pipelines::default();
    pipelines.add_object(palette, surfaces);
    pipelines
}

fn mass_of(solid: &Solid, density_kg_m3: f64) -> MassProperties {
    colliders::with_mass(colliders::unit_mass(solid), (solid.volume() * density_kg_m3) as f32)
}
