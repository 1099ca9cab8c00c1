//! Builds the data that entities with equal settings share, as a game's instances do. This can run on any thread.

use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_fracture::{InsideUvs, Pane, Solid};

use super::key::PropKey;
use super::meshes::{largest_triangle_texel, solid_of, triangles_in};
use crate::components::breakable::{Kind, Whole};
use crate::components::fragile::Form;
use crate::rapier::tolerances::thickness_of;
use crate::render::ready_to_draw;
use crate::{Breakable, DestructionError, Fragile, Method, Methods, Palette, Prop, Shape, Support, colliders};

/// The most triangles in a prop that is prepared within the frame. That is a few boxes, and takes well under a
/// millisecond.
const QUICK_TRIANGLES: usize = 64;
/// The most pre-fractured pieces in a prop that is prepared within the frame.
const QUICK_PIECES: u64 = 100;

/// A prop's mended solid, its collider, and what its method has prepared. This asset is freed with the last entity or
/// piece that uses it.
#[derive(Asset, TypePath)]
pub struct PreparedProp {
    pub(super) key: PropKey,
    /// Whether one of the prop's meshes has changed, so that no further entity may use it.
    pub(super) is_stale: bool,
    /// The `Breakable` that each instance is copied from. It names no entity.
    pub(super) template: Breakable,
    pub(super) prop: Prop,
}

/// Everything that is needed to prepare a prop without access to the world.
pub(super) struct PropInputs {
    key: PropKey,
    name: String,
    meshes: Vec<Mesh>,
    method: Arc<dyn Method>,
    method_index: usize,
    kind: usize,
    seed: u64,
}

impl PropInputs {
    pub(super) fn new(
        key: PropKey,
        name: &str,
        meshes: Vec<Mesh>,
        methods: &Methods,
        kind: usize,
        seed: u64,
    ) -> Result<Self, String> {
        let method_index = choose_method(methods, &key.settings)?;
        Ok(Self { key, name: name.into(), meshes, method: methods.0[method_index].clone(), method_index, kind, seed })
    }

    pub(super) fn is_quick(&self) -> bool {
        let settings = &self.key.settings;
        let triangles = match &settings.form {
            Form::Pane(_) => 0,
            Form::Solid(solid, _) => solid.triangle_count(),
            Form::Meshes(mending) if mending.hollow.is_some() => usize::MAX,
            Form::Meshes(_) => self.meshes.iter().map(triangles_in).sum(),
        };
        let has_few_pieces = settings.pre_fractured.is_none() && settings.pre_fractured_count() <= QUICK_PIECES;
        triangles <= QUICK_TRIANGLES && (self.method.abilities().fractures_at_hit || has_few_pieces)
    }

    pub(super) fn prepare(self) -> Result<PreparedProp, DestructionError> {
        let object = self.name.clone();
        let (template, prop) =
            self.build().map_err(|cause| DestructionError::Object { object: object.clone(), cause })?;
        let prepared = self.method.prepare(&template);
        let prepared = prepared.map_err(|error| DestructionError::Method { object, cause: error.to_string() })?;
        template.kind.prepared.get_or_init(|| Box::new(prepared));
        Ok(PreparedProp { key: self.key, is_stale: false, template, prop })
    }

    fn build(&self) -> Result<(Breakable, Prop), String> {
        let PropKey { settings, material, is_fixed, has_support, .. } = &self.key;
        let mut palette = settings.palette.clone().unwrap_or_else(|| {
            let outside = material.clone().unwrap_or_else(|| Handle::<StandardMaterial>::default().into());
            Palette { inside: settings.inside.clone().map(Into::into), ..Palette::new(outside) }
        });
        palette.is_tinted = settings.cracks_flat() && palette.inside.is_none();

        let pane_of = |size: DVec3| Pane::rectangle(size.truncate(), size.z).map_err(|error| error.to_string());
        let (density, fit) = (settings.density_kg_m3, settings.collider_fit);
        let (pane, shape, mut prop) = match &settings.form {
            Form::Pane(size) => {
                let pane = pane_of(*size)?;
                (pane.clone(), Shape::Pane(pane.into()), Prop::cuboid(&palette, size.as_vec3(), density))
            }
            Form::Solid(solid, drawn_as) => {
                let solid = Solid::clone(solid).prepared(fit);
                let surfaces =
                    drawn_as.as_deref().map_or_else(|| solid.surfaces_with(palette.inside_uvs), <[_]>::to_vec);
                let prop = Prop::solid(&palette, &solid, surfaces, density, *is_fixed);
                (pane_of(solid.bounds().size())?, Shape::Solid(solid.into()), prop)
            }
            Form::Meshes(mending) => {
                let (solid, materials) = solid_of(&self.name, &self.key.parts, &self.meshes, mending)?;
                let solid = solid.prepared(fit);
                palette.materials = materials;
                palette.outside = palette.of(Some(0)).clone();
                if palette.inside.is_none() {
                    let (material, uv) = largest_triangle_texel(&solid);
                    palette.inside = Some(palette.of(Some(material)).clone());
                    palette.inside_uvs = InsideUvs { scale: DVec2::ZERO, offset: uv };
                }
                let prop = Prop::undrawn(&solid, density, *is_fixed);
                (pane_of(solid.bounds().size())?, Shape::Solid(solid.into()), prop)
            }
        };
        let mut add_pipelines =
            |palette, solid: &Solid| prop.pipelines.add_object(palette, &ready_to_draw(palette, solid.surfaces()));
        let thickness_m = match &shape {
            Shape::Pane(pane) => pane.whole_size().min_element().min(pane.thickness()),
            Shape::Solid(solid) => {
                add_pipelines(&palette, solid);
                thickness_of(solid, settings.pieces)
            }
        };
        if let Some(artists) = &settings.pre_fractured {
            artists.pieces.iter().for_each(|piece| add_pipelines(&artists.palette, piece));
        }

        let origin = if matches!(settings.form, Form::Meshes(_)) { DVec3::ZERO } else { shape.centroid() };
        let falling_collider = match &shape {
            Shape::Solid(solid) if *has_support => Some(colliders::of_whole(solid, false, origin)),
            _ => None,
        };
        let kind = Kind {
            id: self.kind,
            settings: settings.clone(),
            pane,
            palette,
            is_fixed: *is_fixed,
            method: self.method_index,
            abilities: self.method.abilities(),
            seed: self.seed,
            thickness_m,
            whole_collider: (prop.collider.clone(), origin.as_vec3()),
            falling_collider,
            prepared: default(),
        };
        let whole = Whole {
            entity: Entity::PLACEHOLDER,
            name: self.name.clone(),
            breaks_on_collision: true,
            support: has_support.then(Support::default),
            meshes: Vec::new(),
            asset: None,
        };
        Ok((Breakable::unbroken(whole, kind.into(), shape, prop.triangle_count()), prop))
    }
}

/// Returns the index of the method that these settings name, or an error if that method cannot break their shape.
fn choose_method(Methods(methods): &Methods, settings: &Fragile) -> Result<usize, String> {
    let named = |name: &String| {
        let index = methods.iter().position(|method| method.name() == name);
        index.ok_or_else(|| format!("the plugin has no method `{name}`; add it to `other_methods`"))
    };
    let index = settings.method.as_ref().map_or(Ok(0), named)?;
    let (name, abilities) = (methods[index].name(), methods[index].abilities());
    if !(matches!(settings.form, Form::Pane(_)) || abilities.breaks_solids || abilities.breaks_only_flat_shapes) {
        return Err(format!("`{name}` breaks only panes; use `Fragile::pane` or another method"));
    }
    Ok(index)
}
