//! Makes breakable bodies of [`Fragile`] entities.

mod from_meshes;
mod kinds;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

pub(crate) use kinds::Kinds;

use crate::body::Unprepared;
use crate::breakable::Whole;
use crate::error::report;
use crate::fragile::Form;
use crate::impact::collisions::Watch;
use crate::method::Methods;
use crate::physics::pose::{CentroidAt, global_transform};
use crate::physics::tolerances;
use crate::{BodyIds, Breakable, DestructionError, Fragile, Support};
use kinds::{Key, Template};

pub(crate) fn note_fragile(added: On<Add, Fragile>, mut unprepared: ResMut<Unprepared>) {
    unprepared.0.push(added.entity);
}

/// Gives each new [`Fragile`] entity its body, and lets its method prepare. The plugin does this at the start of each
/// script phase; call it to pay for a level at load. An entity whose meshes are still loading waits.
pub fn make_breakable(world: &mut World) {
    for entity in std::mem::take(&mut world.resource_mut::<Unprepared>().0) {
        let outcome = give_body(world, entity);
        report(world, outcome);
    }
}

fn give_body(world: &mut World, entity: Entity) -> Result<(), DestructionError> {
    let Some(fragile) = world.get::<Fragile>(entity).filter(|_| world.get::<Breakable>(entity).is_none()).cloned()
    else {
        return Ok(());
    };
    let name = world.get::<Name>(entity).map_or("object", Name::as_str).to_owned();
    let refuse = |cause: String| DestructionError::Object { object: name.clone(), cause };
    let mut parts = Vec::new();
    if matches!(fragile.form, Form::Meshes(_)) {
        suit_hierarchy_to_rapier(world, entity);
        let Some(loaded) = from_meshes::parts_of(world, entity).map_err(refuse)? else {
            world.resource_mut::<Unprepared>().0.push(entity);
            return Ok(());
        };
        parts = loaded;
    }
    let key = Key::of(world, entity, &fragile, parts).map_err(refuse)?;
    let Template { kind, shape, prop, thickness_m } = Kinds::template(world, key).map_err(refuse)?;

    let (support, centroid) = (world.entity_mut(entity).take::<Support>(), shape.centroid().as_vec3());
    let whole =
        Arc::new(Whole { entity, name: name.clone(), breaks_on_collision: fragile.breaks_on_collision, support });
    let breakable = Breakable { whole, kind, shape, depth: 0, generation: 0, tag: None, is_artists: false };
    let prepared = Methods::of(world, &breakable).prepare(world, &breakable);
    prepared.map_err(|error| DestructionError::Method { object: name, cause: error.to_string() })?;

    let mut body = world.entity_mut(entity);
    match fragile.form {
        Form::Pane(_) => {}
        Form::Solid(_) => {
            body.entry::<Transform>().and_modify(|mut pose| pose.translation = pose.transform_point(centroid));
        }
        // The scale is in the solid already.
        Form::Meshes(_) => _ = body.insert((CentroidAt(centroid), ColliderScale::Absolute(Vec3::ONE))),
    }
    body.insert(breakable).insert_if_new((Friction::default(), Restitution::default()));
    prop.put_on(world, entity);
    BodyIds::give_unless_there(world, entity);
    tolerances::fit_to(world, entity, thickness_m);
    if fragile.breaks_on_collision {
        world.init_resource::<Watch>();
    }
    Ok(())
}

/// Rapier writes a wrong `Transform` back to a body under a turned parent, and to one mirrored on another axis than X.
fn suit_hierarchy_to_rapier(world: &mut World, entity: Entity) {
    let in_world = global_transform(world, entity).compute_transform();
    let mut entity = world.entity_mut(entity);
    let has_parent = entity.contains::<ChildOf>();
    if has_parent && entity.get() != Some(&RigidBody::Dynamic) {
        // A collider with no body follows its parent.
        entity.remove::<RigidBody>();
    } else if has_parent || entity.get::<Transform>().is_some_and(|own| own.scale.min_element() < 0.0) {
        entity.remove::<ChildOf>().insert(in_world);
    }
}
