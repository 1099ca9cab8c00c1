//! What entities with equal settings share, as a game's instances do.

use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::{InsideUvs, Pane, Solid};

use super::from_meshes::{Part, commonest_spot, solid_of};
use crate::breakable::Kind;
use crate::fragile::Form;
use crate::method::Methods;
use crate::physics::tolerances::thickness_of;
use crate::render::Pipelines;
use crate::{Fragile, Palette, Prop, Shape, Support};

#[derive(PartialEq)]
pub(super) struct Key {
    settings: Fragile,
    /// The meshes that it is made of, if it brings its own.
    parts: Vec<Part>,
    material: Handle<StandardMaterial>,
    is_fixed: bool,
    has_support: bool,
}

impl Key {
    pub(super) fn of(world: &World, entity: Entity, fragile: &Fragile, parts: Vec<Part>) -> Result<Self, String> {
        fragile.check()?;
        let entity = world.entity(entity);
        let is_scaled = entity.get::<Transform>().is_some_and(|pose| pose.scale != Vec3::ONE);
        if parts.is_empty() && (is_scaled || entity.contains::<ChildOf>()) {
            return Err("it has a scale or a parent; spawn it alone, or use `Fragile::from_meshes`".into());
        }
        let is_fixed = entity.get::<RigidBody>().is_none_or(|body| *body == RigidBody::Fixed);
        let has_support = entity.contains::<Support>();
        if has_support && !(is_fixed && fragile.radius.is_none()) {
            return Err("it has `Support`, which is for a fixed body with no `radius`; remove one of them".into());
        }
        let material = entity.get::<MeshMaterial3d<StandardMaterial>>().map(|own| own.0.clone()).unwrap_or_default();
        // That one is the object's own, and is no reason to prepare twice.
        Ok(Self {
            settings: Fragile { breaks_on_collision: true, ..fragile.clone() },
            parts,
            material,
            is_fixed,
            has_support,
        })
    }
}

#[derive(Clone)]
pub(super) struct Template {
    pub kind: Arc<Kind>,
    pub shape: Shape,
    pub prop: Prop,
    pub thickness_m: f64,
}

#[derive(Resource)]
pub(crate) struct Kinds {
    seed: u64,
    known: Vec<(Key, Template)>,
}

impl Kinds {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, known: Vec::new() }
    }

    pub(super) fn template(world: &mut World, key: Key) -> Result<Template, String> {
        let Self { seed, known } = world.resource();
        if let Some((_, template)) = known.iter().find(|(other, _)| *other == key) {
            return Ok(template.clone());
        }
        let template = Template::new(world, &key, known.len(), *seed)?;
        world.resource_mut::<Self>().known.push((key, template.clone()));
        Ok(template)
    }
}

impl Template {
    fn new(world: &mut World, key: &Key, id: usize, seed: u64) -> Result<Self, String> {
        let Key { settings, is_fixed, .. } = key;
        let (method, abilities) = choose_method(world.resource(), settings)?;
        let own = || Palette { inside: settings.inside.clone(), ..Palette::new(key.material.clone()) };
        let mut palette = settings.palette.clone().unwrap_or_else(own);
        palette.is_tinted = settings.cracks_flat() && palette.inside.is_none();

        let pane_of = |size: DVec3| Pane::rectangle(size.truncate(), size.z).map_err(|error| error.to_string());
        let (density, pieces, fit) = (settings.density_kg_m3, settings.pieces, settings.collider_fit);
        let (pane, shape, prop) = match &settings.form {
            Form::Pane(size) => {
                let pane = pane_of(*size)?;
                (pane.clone(), Shape::Pane(pane.into()), Prop::cuboid(world, &palette, size.as_vec3(), density))
            }
            Form::Solid(solid) => {
                let solid = Solid::clone(solid).prepared(fit);
                let prop = Prop::solid(world, &palette, &solid, density, *is_fixed);
                (pane_of(solid.bounds().size())?, Shape::Solid(solid.into()), prop)
            }
            Form::Meshes(mending) => {
                let (solid, materials) = solid_of(world, &key.parts, mending)?;
                let solid = solid.prepared(fit);
                palette.materials = materials;
                palette.outside = palette.of(Some(0)).clone();
                if palette.inside.is_none() {
                    let (material, uv) = commonest_spot(&solid);
                    palette.inside = Some(palette.of(Some(material)).clone());
                    palette.inside_uvs = InsideUvs { scale: DVec2::ZERO, offset: uv };
                }
                let prop = Prop::undrawn(world, &palette, &solid, density, *is_fixed);
                (pane_of(solid.bounds().size())?, Shape::Solid(solid.into()), prop)
            }
        };
        let thickness_m = match &shape {
            Shape::Pane(pane) => pane.whole_size().min_element().min(pane.thickness()),
            Shape::Solid(solid) => thickness_of(solid, pieces),
        };
        if let Some(artists) = &settings.pre_fractured {
            artists.pieces.iter().for_each(|piece| Pipelines::foresee(world, &artists.palette, &piece.surfaces()));
        }
        let kind = Kind { id, settings: settings.clone(), pane, palette, is_fixed: *is_fixed, method, abilities, seed };
        Ok(Self { kind: Arc::new(kind), shape, prop, thickness_m })
    }
}

/// Its place among the methods, and what it can do.
fn choose_method(Methods(methods): &Methods, settings: &Fragile) -> Result<(usize, crate::Abilities), String> {
    let named = |name: &String| {
        let place = methods.iter().position(|method| method.name() == name);
        place.ok_or_else(|| format!("the plugin has no method `{name}`; add it to `other_methods`"))
    };
    let place = settings.method.as_ref().map_or(Ok(0), named)?;
    let (name, abilities) = (methods[place].name(), methods[place].abilities());
    if !(matches!(settings.form, Form::Pane(_)) || abilities.breaks_solids || abilities.breaks_only_flat_shapes) {
        return Err(format!("`{name}` breaks only panes; use `Fragile::pane` or another method"));
    }
    Ok((place, abilities))
}
