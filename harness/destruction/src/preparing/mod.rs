//! Makes breakable bodies of [`Fragile`] entities.

mod kinds;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

pub(crate) use kinds::Kinds;

use crate::breakable::Whole;
use crate::error::report;
use crate::impact::collisions::Watch;
use crate::method::Methods;
use crate::physics::tolerances;
use crate::{BodyIds, Breakable, DestructionError, Fragile, Shape, Support};
use kinds::{Key, Template};

/// The entities that have yet to get their bodies.
#[derive(Resource, Default)]
pub(crate) struct Pending(Vec<Entity>);

impl Pending {
    pub(crate) fn note(added: On<Add, Fragile>, mut pending: ResMut<Self>) {
        pending.0.push(added.entity);
    }
}

/// Gives each new [`Fragile`] entity its body, and lets its method prepare. The plugin does this at the start of each
/// script phase; call it to pay for a level at load.
pub fn make_breakable(world: &mut World) {
    for entity in std::mem::take(&mut world.resource_mut::<Pending>().0) {
        let outcome = give_body(world, entity);
        report(world, outcome);
    }
}

fn give_body(world: &mut World, entity: Entity) -> Result<(), DestructionError> {
    let Some(fragile) = world.get::<Fragile>(entity).filter(|_| world.get::<Breakable>(entity).is_none()) else {
        return Ok(());
    };
    let name = world.get::<Name>(entity).map_or("object", Name::as_str).to_owned();
    let refuse = |cause: String| DestructionError::Object { object: name.clone(), cause };
    let breaks_on_collision = fragile.breaks_on_collision;
    let key = Key::of(world, entity, fragile).map_err(refuse)?;
    let Template { kind, shape, prop, thickness_m } = Kinds::template(world, key).map_err(refuse)?;

    let support = world.entity_mut(entity).take::<Support>();
    let whole = Arc::new(Whole { entity, name: name.clone(), breaks_on_collision, support });
    let breakable = Breakable { whole, kind, shape, depth: 0 };
    let prepared = Methods::of(world, &breakable).prepare(world, &breakable);
    prepared.map_err(|error| DestructionError::Method { object: name, cause: error.to_string() })?;

    if let (Shape::Solid(solid), Some(mut pose)) = (&breakable.shape, world.get_mut::<Transform>(entity)) {
        pose.translation = pose.transform_point(solid.centroid().as_vec3());
    }
    prop.put_on(world, entity);
    world.entity_mut(entity).insert(breakable).insert_if_new((Friction::default(), Restitution::default()));
    BodyIds::give_unless_there(world, entity);
    tolerances::fit_to(world, entity, thickness_m);
    if breaks_on_collision {
        world.init_resource::<Watch>();
    }
    Ok(())
}
