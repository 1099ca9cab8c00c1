use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, MassProperties};
use shatterbench_fracture::{Broken, Pane, Solid};

use crate::Breakable;
use crate::breakable::Shape;
use crate::colliders::{self, Fit};
use crate::stage::{Drawing, Palette};
use crate::touching::{self, Placed, Touching};

/// Everything that it takes to spawn one piece: its meshes, its collider and its inertia.
/// A clone shares them.
#[derive(Debug, Clone)]
pub struct Piece {
    pub(crate) shape: Shape,
    pub(crate) drawing: Drawing,
    pub(crate) collider: Collider,
    /// For a mass of 1 kg.
    pub(crate) unit_mass: MassProperties,
    /// Whether it is what a partial fracture leaves, which stays as the object was: fixed or moving.
    pub(crate) is_rest: bool,
    /// Its neighbours among the pieces that it was made with, if they were found before play.
    pub(crate) touching: Option<Touching>,
}

impl Piece {
    /// Builds a piece of this shape. Its mesh is uploaded in the next render phase.
    pub fn new(world: &mut World, pane: Pane) -> Self {
        let shape = pane.mesh();
        let triangles = (shape.indices.len() / 3) as u32;
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, shape.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, shape.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, shape.uvs)
            .with_inserted_indices(Indices::U32(shape.indices));

        let hull = pane.hull();
        let bounds = Aabb::enclosing(hull.points.iter().copied().map(Vec3::from)).unwrap_or_default();
        let collider = colliders::convex(hull).unwrap_or_else(|| speck(bounds));
        let mut unit_mass = collider.raw.mass_properties(1.0);
        unit_mass.set_mass(1.0, true);

        let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh);
        Self {
            shape: Shape::Pane(Arc::new(pane)),
            drawing: Drawing { mesh, look: None, more: None, triangles, bounds },
            collider,
            unit_mass: MassProperties::from_rapier(unit_mass),
            is_rest: false,
            touching: None,
        }
    }

    /// Builds a piece of `object` from a solid that was cut from [`Breakable::solid`]: a mesh for each
    /// of its materials, and convex hulls that follow it.
    pub fn of_solid(world: &mut World, object: &Breakable, solid: Solid) -> Self {
        Self::loose(world, &object.stock.palette, solid, Fit::PIECE)
    }

    /// Builds every piece of a break of [`Breakable::solid`], and what it has left standing.
    pub fn of_broken(world: &mut World, object: &Breakable, broken: Broken) -> Vec<Self> {
        let mut pieces: Vec<Self> =
            broken.pieces.into_iter().map(|solid| Self::of_solid(world, object, solid)).collect();
        if let Some(rest) = broken.rest {
            let is_fixed = object.depth == 0 && object.stock.is_fixed;
            let whole = Self::whole(world, &object.stock.palette, Arc::new(rest), is_fixed);
            pieces.push(Self { is_rest: true, ..whole });
        }
        pieces
    }

    /// Finds each piece's neighbours now, so that a break with support does not have to.
    pub(crate) fn find_neighbours(pieces: &mut [Self]) {
        let pose = |piece: &Self| Transform::from_translation(piece.shape.centroid().as_vec3());
        let placed: Vec<Placed> = pieces.iter().map(|piece| Placed::new(&piece.collider, &pose(piece))).collect();
        let touching = touching::among(&placed);
        pieces.iter_mut().zip(touching).for_each(|(piece, touching)| piece.touching = Some(touching));
    }

    pub(crate) fn loose(world: &mut World, palette: &Palette, solid: Solid, fit: Fit) -> Self {
        let collider = colliders::of_hulls(&solid, fit);
        Self::with_collider(world, palette, Arc::new(solid), collider)
    }

    pub(crate) fn whole(world: &mut World, palette: &Palette, solid: Arc<Solid>, is_fixed: bool) -> Self {
        let collider = if is_fixed {
            colliders::of_triangles(solid.triangles(), solid.centroid())
        } else {
            colliders::of_hulls(&solid, Fit::WHOLE)
        };
        Self::with_collider(world, palette, solid, collider)
    }

    fn with_collider(world: &mut World, palette: &Palette, solid: Arc<Solid>, collider: Option<Collider>) -> Self {
        let drawing = Drawing::of(world, palette, solid.surfaces_with(palette.inside_uvs), solid.centroid());
        Self {
            collider: collider.unwrap_or_else(|| speck(drawing.bounds)),
            unit_mass: colliders::unit_mass(&solid),
            shape: Shape::Solid(solid),
            drawing,
            is_rest: false,
            touching: None,
        }
    }
}

/// The collider of a sliver that has no hull.
fn speck(bounds: Aabb) -> Collider {
    Collider::ball(bounds.half_extents.min_element())
}
