//! Converts an object's keys to the destruction crate's components.

use std::f32::consts::FRAC_PI_2;
use std::time::{Duration, Instant};

use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_destruction::{Cutting, Fragile, Palette, PreFractured, Prop, Strength};
use shatterbench_fracture::{Axes, Axis, ColliderFit, Pattern, Solid};
use shatterbench_scene::{self as scene, Form, Fracture, Material, Scene, thinnest_axis};

use super::materials::MaterialCache;
use crate::files::{Geometry, surfaces_in_metres};
use crate::{ReplayError, SceneFiles};

/// The data shared by objects with the same shape, material, fracture settings and `dynamic`.
pub(super) struct Template {
    pub components: Components,
    /// The entity's pose in the object's own coordinates.
    pub placement: Transform,
    pub preparation: PreparationCost,
}

/// The time and the memory that the convex decomposition of solids took at load.
#[derive(Default)]
pub(crate) struct PreparationCost {
    pub took: Duration,
    pub bytes: usize,
}

pub(super) enum Components {
    Breakable(Box<Fragile>),
    Unbreakable(Box<Prop>),
}

impl Template {
    pub(super) fn new(
        world: &mut World,
        scene: &Scene,
        files: &SceneFiles,
        materials: &mut MaterialCache,
        index: usize,
    ) -> Result<Self, ReplayError> {
        let (object, mesh) = (&scene.objects[index], files.meshes[index].as_deref());
        let (material, mut fracture) = (scene.material_of(object), scene.fracture_of(object));
        let unusable = |cause: &str| ReplayError::Object { object: object.name.clone(), cause: cause.into() };
        let unit_m = if let Form::Mesh(keys) = object.form() { keys.scale.unwrap_or(1.0) as f32 } else { 1.0 };
        let palette = materials.palette(world, files, &material, mesh.map(|mesh| (&mesh.materials, unit_m)))?;
        let Some(mesh) = mesh else {
            let Form::Box(size) = object.form() else { return Err(unusable("its mesh was not read")) };
            let (size, turn) = as_pane(size, &mut fracture);
            let components = if object.breakable {
                Components::Breakable(with_keys(Fragile::exact_pane(size), fracture, &material, palette).into())
            } else {
                Components::Unbreakable(Prop::cuboid(&palette, size.as_vec3(), material.density_kg_m3).into())
            };
            return Ok(Self { components, placement: Transform::from_rotation(turn), preparation: default() });
        };

        let origin = mesh.geometry.origin();
        // The mended mesh is only for the pieces. Until the break, the file's own triangles are drawn.
        let as_in_file = || match object.form() {
            Form::Mesh(keys) => surfaces_in_metres(&mesh.model, keys),
            Form::Box(_) => Vec::new(),
        };
        let prop = match &mesh.geometry {
            Geometry::Solid(solid) if object.breakable => {
                // The plugin would run `Solid::prepared` itself, but doing so here lets that work be timed.
                let (solid, start) = (Solid::clone(solid), Instant::now());
                let solid = solid.prepared(fit_of(&fracture));
                let preparation = PreparationCost { took: start.elapsed(), bytes: solid.prepared_bytes() };
                let mut fragile =
                    with_keys(Fragile::solid_drawn_as(solid.into(), as_in_file().into()), fracture, &material, palette);
                if let Some((piece_materials, pieces)) = &mesh.prefab {
                    let palette = materials.palette(world, files, &material, Some((piece_materials, unit_m)))?;
                    fragile.pre_fractured = Some(PreFractured { pieces: pieces[..].into(), palette });
                }
                return Ok(Self {
                    components: Components::Breakable(fragile.into()),
                    placement: Transform::IDENTITY,
                    preparation,
                });
            }
            Geometry::Solid(solid) => {
                Prop::solid(&palette, solid, as_in_file(), material.density_kg_m3, !object.dynamic)
            }
            Geometry::Scenery(surfaces) => {
                Prop::scenery(&palette, surfaces.clone(), origin).ok_or_else(|| unusable("it has no triangle"))?
            }
        };
        Ok(Self {
            components: Components::Unbreakable(prop.into()),
            placement: Transform::from_translation(origin.as_vec3()),
            preparation: default(),
        })
    }
}

fn with_keys(mut fragile: Fragile, fracture: Fracture, material: &Material, mut palette: Palette) -> Fragile {
    (fragile.pieces, fragile.max_depth, fragile.min_size) = (fracture.pieces, fracture.max_depth, fracture.min_size);
    (fragile.collider_fit, fragile.variants) = (fit_of(&fracture), fracture.variants);
    fragile.prefab_depth = fracture.prefab_depth;
    (fragile.pattern, fragile.axes, fragile.radius) = (fracture.pattern, fracture.axes, fracture.radius);
    (fragile.density_kg_m3, fragile.break_energy_j) = (material.density_kg_m3, material.break_energy_j);
    (fragile.min_damage_j, fragile.penetration_j_m) = (material.min_damage_j, material.penetration_j_m);
    let [compression, tension, shear] = [material.compression_mpa, material.tension_mpa, material.shear_mpa];
    fragile.strength = Strength { compression, tension, shear }.scaled(1e6);
    fragile.prefab_from = match fracture.prefab_from {
        scene::Cutting::Voronoi => Cutting::Voronoi,
        scene::Cutting::Slice => Cutting::Slice,
    };
    // A flat pane's pieces use one material, as in Thomas and Zhang's experiment, unless the scene sets `inside`.
    palette.inside.take_if(|_| fragile.cracks_flat() && !material.has_own_inside);
    fragile.palette = Some(palette);
    fragile
}

fn fit_of(fracture: &Fracture) -> ColliderFit {
    match fracture.collider_fit {
        scene::ColliderFit::Hull => ColliderFit::Hull,
        scene::ColliderFit::Balanced => ColliderFit::Balanced,
        scene::ColliderFit::Close => ColliderFit::Close,
    }
}

/// Returns a box's size with its shortest side along Z, and the rotation that restores its orientation. The axes in
/// `fracture` are permuted to match.
fn as_pane(size: [f64; 3], fracture: &mut Fracture) -> (DVec3, Quat) {
    let thinnest = thinnest_axis(size);
    // A swap of two axes is its own inverse, so this serves both ways.
    let mut order = [0, 1, 2];
    order.swap(thinnest, 2);
    fracture.axes = Axes::new(order.map(|axis| fracture.axes.to_array()[axis])).unwrap_or(fracture.axes);
    if let Pattern::Splinters(Some(grain)) = &mut fracture.pattern {
        *grain = [Axis::X, Axis::Y, Axis::Z][order[*grain as usize]];
    }
    let turns = [Quat::from_rotation_y(FRAC_PI_2), Quat::from_rotation_x(-FRAC_PI_2), Quat::IDENTITY];
    (order.map(|axis| size[axis]).into(), turns[thinnest])
}
