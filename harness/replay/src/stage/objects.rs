//! Spawns the scene's boxes and meshes.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::{Axes, Axis, Pane, Pattern};
use shatterbench_scene::{Form, Fracture, Material, Object, thinnest_axis};

use super::{Drawing, Looks, Palette, to_vec3};
use crate::breakable::{Shape, Stock};
use crate::files::{Geometry, SceneFiles};
use crate::piece::Body;
use crate::recorder::BodyIds;
use crate::{Breakable, ReplayError, STEP_S, Setup, colliders};

/// A thrown object looks this many steps ahead at its first speed, since it speeds up as it falls.
const LOOK_AHEAD_STEPS: f32 = 4.0;

/// What objects that differ only in name and pose share, as a game's instances would.
#[derive(Clone)]
struct Template {
    drawing: Drawing,
    collider: Collider,
    mass: ColliderMassProperties,
    /// The body's pose in the object's own coordinates.
    placement: Transform,
    palette: Palette,
    breakable: Option<(Arc<Stock>, Shape)>,
}

/// Each object's body as it was spawned, by its index. That of a broken object is gone.
#[derive(Resource)]
pub(crate) struct WholeBodies(pub Vec<Entity>);

pub(crate) fn surface_of(material: &Material) -> (Friction, Restitution) {
    // A plate bounces off concrete, which would not bounce itself.
    let restitution =
        Restitution { coefficient: material.restitution as f32, combine_rule: CoefficientCombineRule::Max };
    (Friction::coefficient(material.friction as f32), restitution)
}

/// Returns the breakable objects, in the scene's order.
pub(super) fn spawn(
    world: &mut World,
    setup: &Setup,
    files: &SceneFiles,
    looks: &mut Looks,
) -> Result<Vec<Breakable>, ReplayError> {
    let scene = &setup.scene;
    let (mut templates, mut breakables, mut wholes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, object) in scene.objects.iter().enumerate() {
        let key = (
            object.form(),
            &object.material,
            (object.dynamic, object.support.is_some()),
            object.breakable.then(|| scene.fracture_of(object)),
        );
        let known = templates.iter().position(|(other, _)| *other == key).unwrap_or(templates.len());
        if known == templates.len() {
            templates.push((key, Template::new(world, setup, files, looks, index)?));
        }
        let Template { drawing, collider, mass, placement, palette, breakable } = templates[known].1.clone();

        let [x, y, z] = object.rotation_deg.map(|degrees| degrees.to_radians() as f32);
        let pose = Transform::from_translation(to_vec3(object.position)).with_rotation(Quat::from_euler(
            EulerRot::XYZEx,
            x,
            y,
            z,
        ));
        let [linear, spin_deg] = object.motion().map(to_vec3);
        let body = (
            (world.resource_mut::<BodyIds>().take(), pose * placement, drawing.bundle(&palette)),
            (
                if object.dynamic { RigidBody::Dynamic } else { RigidBody::Fixed },
                Velocity { linear, angular: spin_deg.map(f32::to_radians) },
            ),
            (collider, mass, surface_of(&scene.material_of(object))),
        );
        let body = world.spawn(body).id();
        wholes.push(body);
        if linear != Vec3::ZERO {
            // Rapier's sweeps do not stop two swept bodies at each other, but contacts that look ahead do.
            world.entity_mut(body).insert(SoftCcd { prediction: LOOK_AHEAD_STEPS * STEP_S * linear.length() });
        }
        Drawing::spawn_children(world, [(body, &drawing)].into_iter());
        if let Some((stock, shape)) = breakable {
            let breakable = Breakable { object: index, name: object.name.as_str().into(), stock, shape, depth: 0 };
            world.entity_mut(body).insert(breakable.clone());
            breakables.push(breakable);
        }
    }
    world.insert_resource(WholeBodies(wholes));
    Ok(breakables)
}

impl Template {
    fn new(
        world: &mut World,
        setup: &Setup,
        files: &SceneFiles,
        looks: &mut Looks,
        index: usize,
    ) -> Result<Self, ReplayError> {
        let (object, mesh) = (&setup.scene.objects[index], &files.meshes[index]);
        let (material, mut fracture) = (setup.scene.material_of(object), setup.scene.fracture_of(object));
        let unit_m = if let Form::Mesh(keys) = object.form() { keys.scale.unwrap_or(1.0) as f32 } else { 1.0 };
        let mut palette = looks.palette(world, files, &material, mesh.as_ref().map(|mesh| (&mesh.model, unit_m)))?;
        let mut mass = ColliderMassProperties::Density(material.density_kg_m3 as f32);
        let mut placement =
            Transform::from_translation(mesh.as_ref().map_or(Vec3::ZERO, |mesh| mesh.geometry.origin().as_vec3()));

        let (drawing, collider, size, shape) = match (mesh.as_ref().map(|mesh| &mesh.geometry), object.form()) {
            (Some(Geometry::Solid(solid)), _) => {
                let (Body { shape, collider, unit_mass }, drawing) =
                    Body::whole(world, &palette, solid.clone(), !object.dynamic);
                let mass_kg = (solid.volume() * material.density_kg_m3) as f32;
                mass = ColliderMassProperties::MassProperties(colliders::with_mass(unit_mass, mass_kg));
                (drawing, collider, solid.bounds().size(), Some(shape))
            }
            (Some(geometry @ Geometry::Scenery(surfaces)), _) => {
                let triangles = surfaces.iter().flat_map(|surface| {
                    surface.triangles.iter().map(|triangle| triangle.map(|vertex| surface.positions[vertex as usize]))
                });
                let collider = colliders::of_triangles(triangles, geometry.origin())
                    .ok_or_else(|| unusable(object, "it has no triangle"))?;
                mass = ColliderMassProperties::Density(0.0);
                (Drawing::of(world, &palette, surfaces.clone(), geometry.origin()), collider, DVec3::ONE, None)
            }
            (None, form) => {
                let Form::Box(own_size) = form else { return Err(unusable(object, "its mesh was not read")) };
                let size;
                (size, placement.rotation) = as_pane(own_size, &mut fracture);
                palette.is_plain = fracture.pattern == Pattern::Crowded
                    && fracture.axes.to_array() == [true, true, false]
                    && fracture.radius.is_none()
                    && !material.has_own_inside;
                let half = size.as_vec3() / 2.0;
                (box_drawing(world, size.as_vec3()), Collider::cuboid(half.x, half.y, half.z), size, None)
            }
        };

        let mut breakable = None;
        if object.breakable {
            let pane = Pane::rectangle(size.truncate(), size.z).map_err(|error| unusable(object, error))?;
            let shape = shape.unwrap_or_else(|| Shape::Pane(Arc::new(pane.clone())));
            let prefab = mesh.as_ref().and_then(|mesh| mesh.prefab.as_ref());
            let prefab_palette =
                prefab.map(|(model, _)| looks.palette(world, files, &material, Some((model, unit_m)))).transpose()?;
            let (mesh, palette, seed) = (mesh.clone(), palette.clone(), setup.seed);
            breakable = Some((
                Arc::new(Stock {
                    id: index,
                    material,
                    fracture,
                    pane,
                    mesh,
                    palette,
                    prefab_palette,
                    is_fixed: !object.dynamic,
                    has_support: object.support.is_some(),
                    seed,
                }),
                shape,
            ));
        }
        Ok(Self { drawing, collider, mass, placement, palette, breakable })
    }
}

fn unusable(object: &Object, cause: impl ToString) -> ReplayError {
    ReplayError::Object { object: object.name.clone(), cause: cause.to_string() }
}

/// A box's size with its shortest side along Z, and the turn that puts it back. The axes of its
/// fracture are renamed to match.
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

/// A box with the UVs that its pieces will have. It is made without the fracture crate, whose code
/// must be as cold at the first hit as it would be in a game.
pub(super) fn box_drawing(world: &mut World, size: Vec3) -> Drawing {
    let mesh = Mesh::from(Cuboid::from_size(size));
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|values| values.as_float3()).unwrap_or_default();
    let uvs: Vec<[f32; 2]> = positions.iter().map(|[x, y, _]| [0.5 + x / size.x, 0.5 - y / size.y]).collect();
    let triangles = mesh.indices().map_or(0, |indices| indices.len() as u32 / 3);
    let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs));
    Drawing { mesh, look: None, more: None, triangles, bounds: Aabb::from_min_max(-size / 2.0, size / 2.0) }
}
