//! Carries out a [`Blast`].

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::ordering::strike;
use crate::budget::freezing::thaw;
use crate::cause::Cause;
use crate::components::body::{BreakPending, Standing};
use crate::contexts::{Contexts, body_of, movable_kg};
use crate::force::{Force, Mover};
use crate::impact::owners::Owners;
use crate::motion::{motion_of, set_motion};
use crate::pose::{centroid_pose, world_pose};
use crate::{Blast, BodyId, Breakable, Frozen, Withstood, structure};

struct Arrival {
    body: Entity,
    energy_j: f32,
    point: Vec3,
    /// Its mass, if it can be thrown.
    mass_kg: Option<f32>,
}

type Exposed = (Entity, &'static Collider, Option<&'static Breakable>, Option<&'static RigidBody>, Has<Frozen>);

/// Returns what reaches each body, in the order of the bodies.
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
            Some(it) => {
                (entity, (is_frozen || body_type == Some(&RigidBody::Dynamic)).then(|| it.mass_kg(it.shape.volume())))
            }
            // A breakable's own collider stands for those of its descendants.
            None if Owners::in_world(world, entity).is_some_and(|owner| owner != entity) => return None,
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
        let force = Force::Blast {
            position: blast.position,
            radius: blast.radius,
            energy_j: blast.energy_j,
            arrived_j: energy_j,
        };
        let cause = Cause::new(point, force, blast.by);
        let sound = world.get::<Breakable>(body).filter(|_| world.get::<BreakPending>(body).is_none());
        if sound.is_some_and(|it| it.can_break() && it.gives_way_under(energy_j)) {
            strike(world, body, cause);
            continue;
        }
        if let Some(mass_kg) = mass_kg {
            throw(world, body, mass_kg, force);
        } else if let Some(piece) =
            sound.filter(|it| world.get::<Standing>(body).is_some() && shaken.insert(it.object()))
        {
            structure::damage(world, piece.object(), cause);
        }
        world.trigger(Withstood { body, by: blast.by, point, energy_j });
    }
}

fn throw(world: &mut World, body: Entity, mass_kg: f32, force: Force) {
    // An observer of an earlier break may have despawned it.
    if world.get_entity(body).is_err() {
        return;
    }
    let position = centroid_pose(world, body).translation;
    let mut movers = [Mover { position, mass_kg, velocity: motion_of(world, body), is_loose: true }];
    force.exert(position, &mut movers);
    thaw(world.entity_mut(body));
    set_motion(world, body, movers[0].velocity);
}
