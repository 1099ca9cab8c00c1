//! The key by which fragile entities share a prepared prop.

use bevy::math::DMat3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::hierarchy::scaling_of;
use super::meshes::{MeshPart, parts_of};
use crate::components::fragile::Form;
use crate::{AnyMaterial, Breakable, Fragile, Support};

/// The rounding error that is allowed when the scales of an entity's ancestors cancel.
const SCALE_ROUNDING: f64 = 1e-5;

#[derive(Clone, PartialEq)]
pub(super) struct PropKey {
    pub settings: Fragile,
    /// The meshes that the entity is made of, if it brings its own.
    pub parts: Vec<MeshPart>,
    /// The entity's own material, if the plugin gives it its mesh and it has no palette.
    pub material: Option<AnyMaterial>,
    pub is_fixed: bool,
    pub has_support: bool,
}

impl PropKey {
    /// Returns an entity's key and the entities that draw it, or `None` while something is still loading.
    pub(super) fn of(world: &World, entity: Entity, fragile: &Fragile) -> Result<Option<(Self, Vec<Entity>)>, String> {
        fragile.check()?;
        let (scaling, own) = (scaling_of(world, entity), world.entity(entity));
        let (mut parts, mut drawn_by, mut material) = (Vec::new(), vec![entity], None);
        if matches!(fragile.form, Form::Meshes(_)) {
            let Some(loaded) = parts_of(world, entity, scaling)? else { return Ok(None) };
            (drawn_by, parts) = loaded.into_iter().unzip();
        } else if !scaling.abs_diff_eq(DMat3::IDENTITY, SCALE_ROUNDING) {
            return Err("it or a parent has a scale; remove that, or use `Fragile::from_meshes`".into());
        } else if fragile.palette.is_none() {
            material = Some(AnyMaterial::of(world, own)).filter(|material| !material.is_missing());
        }
        let is_fixed = own.get::<RigidBody>().is_none_or(|body| *body == RigidBody::Fixed);
        let has_support = own.contains::<Support>() || own.get().is_some_and(Breakable::has_support);
        if has_support && !is_fixed {
            return Err("it has `Support`, which is for a fixed body; remove it, or the `RigidBody`".into());
        }
        // `breaks_on_collision` is kept for each object, so a difference in it must not prepare the prop twice.
        let settings = fragile.clone().with_breaks_on_collision(true);
        Ok(Some((Self { settings, parts, material, is_fixed, has_support }, drawn_by)))
    }

    pub(super) fn has_mesh(&self, mesh: AssetId<Mesh>) -> bool {
        self.parts.iter().any(|part| part.mesh == mesh)
    }
}
