//! The body and the meshes of a whole object, breakable or not.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::{Solid, Surface};

use crate::Palette;
use crate::physics::colliders;
use crate::render::{Drawing, Pipelines};

/// A whole object's collider, mass and meshes, as a [`Fragile`](crate::Fragile) entity gets them. Use it for what
/// does not break, to have that built alike. Entities that it is put on share its meshes.
#[derive(Debug, Clone)]
pub struct Prop {
    /// None if the entity brings its own meshes.
    drawing: Option<Drawing>,
    collider: Collider,
    mass: ColliderMassProperties,
}

impl Prop {
    /// A box of this full size, round its origin.
    pub fn cuboid(world: &mut World, palette: &Palette, size: Vec3, density_kg_m3: f64) -> Self {
        Pipelines::foresee(world, palette, &[]);
        Self {
            drawing: Some(Drawing::of_box(world, palette, size)),
            collider: Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
            mass: ColliderMassProperties::Density(density_kg_m3 as f32),
        }
    }

    /// A solid, with its centroid as the origin. It collides by its triangles if it is fixed, and else by a convex
    /// decomposition.
    pub fn solid(world: &mut World, palette: &Palette, solid: &Solid, density_kg_m3: f64, is_fixed: bool) -> Self {
        let surfaces = solid.surfaces_with(palette.inside_uvs);
        Pipelines::foresee(world, palette, &surfaces);
        let mass = colliders::with_mass(colliders::unit_mass(solid), (solid.volume() * density_kg_m3) as f32);
        Self {
            drawing: Some(Drawing::of(world, palette, surfaces, solid.centroid())),
            collider: colliders::of_whole(solid, is_fixed, solid.centroid()),
            mass: ColliderMassProperties::MassProperties(mass),
        }
    }

    /// A solid that the entity's own meshes draw, so the origin stays where it is.
    pub(crate) fn undrawn(world: &mut World, palette: &Palette, solid: &Solid, density: f64, is_fixed: bool) -> Self {
        Pipelines::foresee(world, palette, &solid.surfaces());
        let mass = colliders::with_mass(colliders::unit_mass(solid), (solid.volume() * density) as f32);
        let mass = MassProperties { local_center_of_mass: solid.centroid().as_vec3(), ..mass };
        let collider = colliders::of_whole(solid, is_fixed, DVec3::ZERO);
        Self { drawing: None, collider, mass: ColliderMassProperties::MassProperties(mass) }
    }

    /// Fixed surfaces that need not be closed, round a point of theirs. `None` if they have no triangle.
    pub fn scenery(world: &mut World, palette: &Palette, surfaces: &[Surface], origin: DVec3) -> Option<Self> {
        let triangles = surfaces.iter().flat_map(|surface| {
            surface.triangles.iter().map(|triangle| triangle.map(|vertex| surface.positions[vertex as usize]))
        });
        let collider = colliders::of_triangles(triangles, origin)?;
        Pipelines::foresee(world, palette, surfaces);
        let drawing = Some(Drawing::of(world, palette, surfaces.to_vec(), origin));
        Some(Self { drawing, collider, mass: ColliderMassProperties::Density(0.0) })
    }

    /// Gives an entity the collider, the mass and the first material's mesh, and a child for each other material.
    pub fn put_on(&self, world: &mut World, entity: Entity) {
        world.entity_mut(entity).insert((self.collider.clone(), self.mass));
        if let Some(drawing) = &self.drawing {
            world.entity_mut(entity).insert(drawing.bundle(&Handle::default()));
            Drawing::spawn_children(world, [(entity, drawing)].into_iter());
        }
    }
}
