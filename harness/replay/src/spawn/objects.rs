//! Spawns the scene's boxes and meshes.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::BodyIds;
use shatterbench_scene::{Cause, Fracture, Material, Object, Scene};

use super::materials::MaterialCache;
use super::template::{Components, PreparationCost, Template};
use crate::playback::{Objects, STEP_S, pose_of, to_vec3};
use crate::triangles::Triangles;
use crate::{ReplayError, SceneFiles};

/// The number of steps ahead for which a thrown object's contacts are predicted, at its initial speed. It allows for
/// the object speeding up as it falls.
const LOOK_AHEAD_STEPS: f32 = 4.0;

pub(super) fn spawn(world: &mut World, scene: &Scene, files: &SceneFiles) -> Result<PreparationCost, ReplayError> {
    let (mut materials, mut templates) = (MaterialCache::default(), Vec::new());
    let mut by_keys: HashMap<_, Vec<(Option<Fracture>, usize)>> = HashMap::new();
    let mut entities = Vec::new();
    let on_collision = scene.triggers.iter().filter(|trigger| trigger.cause(scene) == Cause::Collision);
    let on_collision: HashSet<&str> = on_collision.map(|trigger| trigger.object.as_str()).collect();
    for (index, object) in scene.objects.iter().enumerate() {
        let alike = by_keys.entry((object.form(), &object.material, object.dynamic)).or_default();
        let fracture = object.breakable.then(|| scene.fracture_of(object));
        let known = alike.iter().find(|(other, _)| *other == fracture).map_or(templates.len(), |(_, known)| *known);
        if known == templates.len() {
            alike.push((fracture, known));
            templates.push(Template::new(world, scene, files, &mut materials, index)?);
        }
        let Template { components, placement, .. } = &templates[known];
        let entity = spawn_body(world, object, *placement, &scene.material_of(object));
        match components {
            Components::Unbreakable(prop) => {
                prop.put_on(world, entity);
                world.entity_mut(entity).insert(Triangles(prop.triangle_count()));
            }
            Components::Breakable(fragile) => {
                let mut fragile = fragile.clone();
                fragile.breaks_on_collision = on_collision.contains(object.name.as_str());
                fragile.method.clone_from(&object.method);
                world.entity_mut(entity).insert((*fragile, Name::new(object.name.clone())));
            }
        }
        entities.push(entity);
    }

    for template in &templates {
        if let Components::Unbreakable(prop) = &template.components {
            prop.spawn_stand_ins(world);
        }
    }
    let objects = Objects::new(scene, entities);
    for (object, &entity) in scene.objects.iter().zip(&objects.entities) {
        if let Some(keys) = &object.support {
            world.entity_mut(entity).insert(objects.support_of(keys));
        }
    }
    world.insert_resource(objects);
    let each = || templates.iter().map(|template| &template.preparation);
    Ok(PreparationCost { took: each().map(|it| it.took).sum(), bytes: each().map(|it| it.bytes).sum() })
}

fn spawn_body(world: &mut World, object: &Object, placement: Transform, material: &Material) -> Entity {
    let [linear, spin_deg] = object.motion().map(to_vec3);
    let id = world.resource_mut::<BodyIds>().take();
    let mut body = world.spawn((
        (id, pose_of(object) * placement, if object.dynamic { RigidBody::Dynamic } else { RigidBody::Fixed }),
        Velocity { linear, angular: spin_deg.map(f32::to_radians) },
        Friction::coefficient(material.friction as f32),
        // The greater restitution applies, so that a plate bounces off concrete, which has none.
        Restitution { coefficient: material.restitution as f32, combine_rule: CoefficientCombineRule::Max },
    ));
    if linear != Vec3::ZERO {
        // Rapier's swept CCD does not stop two swept bodies at each other, but predictive contacts do.
        body.insert(SoftCcd { prediction: LOOK_AHEAD_STEPS * STEP_S * linear.length() });
    }
    body.id()
}
