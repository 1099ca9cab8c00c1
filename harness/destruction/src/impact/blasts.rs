//! Carries out a [`Blast`].

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::body::{Doomed, Standing};
use crate::budget::freezing::thaw;
use crate::budget::queue::strike;
use crate::physics::contexts::{Contexts, body_of, movable_kg};
use crate::physics::pose::{centroid_pose, world_pose};
use crate::push::{Force, Mover};
use crate::{Blast, BodyId, Breakable, Frozen, Withstood, support};

struct Arrival {
    body: Entity,
    energy_j: f32,
    point: Vec3,
    /// If it can be thrown.
    mass_kg: Option<f32>,
}

type Exposed = (Entity, &'static Collider, Option<&'static Breakable>, Option<&'static RigidBody>, Has<Frozen>);

/// In the order of the bodies.
fn arrivals(
    In(blast): In<Blast>,
    world: &World,
    contexts: Contexts,
    colliders: Query<Exposed, Without<Sensor>>,
) -> Vec<Arrival> {
    let arrivals = colliders.iter().filter_map(|(entity, collider, breakable, body_type, is_frozen)| {
        let (energy_j, point) = blast.arrival_at(collider, &world_pose(world, entity))?;
        // Rapier has yet to hear of a piece that was made in this frame.
        let (body, mass_kg) = match breakable {
            Some(it) => (entity, (is_frozen || body_type == Some(&RigidBody::Dynamic)).then(|| it.mass_kg(&it.shape))),
            None => {
                let rapier = contexts.of(entity)?;
                let body = body_of(&rapier, entity);
                (body, Some(movable_kg(&rapier, body)?))
            }
        };
        Some(Arrival { body, energy_j, point, mass_kg })
    });
    let mut arrivals: Vec<Arrival> = arrivals.collect();
    arrivals.sort_by_key(|arrival| (world.get::<BodyId>(arrival.body).copied(), arrival.body));
    // A body may have several colliders.
    arrivals.dedup_by(|later, first| {
        first.energy_j += if later.body == first.body { later.energy_j } else { 0.0 };
        later.body == first.body
    });
    arrivals
}

pub(super) fn set_off(world: &mut World, blast: Blast) {
    let mut shaken = EntityHashSet::default();
    for Arrival { body, energy_j, point, mass_kg } in world.run_system_cached_with(arrivals, blast).unwrap_or_default()
    {
        let force = Force::Blast(blast, energy_j);
        let sound = world.get::<Breakable>(body).filter(|_| world.get::<Doomed>(body).is_none());
        if sound.is_some_and(|it| it.can_break() && it.gives_way_under(energy_j)) {
            strike(world, body, point, force);
            continue;
        }
        if let Some(mass_kg) = mass_kg {
            throw(world, body, mass_kg, force);
        } else if let Some(piece) =
            sound.filter(|it| world.get::<Standing>(body).is_some() && shaken.insert(it.object()))
        {
            support::damage(world, piece.object(), point, force);
        }
        world.trigger(Withstood { body, by: blast.by, energy_j });
    }
}

fn throw(world: &mut World, body: Entity, mass_kg: f32, force: Force) {
    let Some(&velocity) = world.get::<Velocity>(body) else { return };
    let position = centroid_pose(world, body).translation;
    let mut movers = [Mover { position, mass_kg, velocity, is_loose: true }];
    force.exert(world, position, &mut movers);
    thaw(world.entity_mut(body));
    world.entity_mut(body).insert(movers[0].velocity);
}
