//! Carries out a [`Blast`].

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::hits::withstand;
use super::parallel::fracture_in_parallel;
use super::parent::{LeftStanding, ParallelFractures};
use super::shields::{Shields, SolidCollider};
use super::timing::{break_at, strike};
use crate::budget::freezing::thaw;
use crate::budget::guesses::Guesses;
use crate::cause::Cause;
use crate::components::body::{BreakPending, Standing};
use crate::contexts::{Contexts, body_of, movable_kg};
use crate::force::{Force, Mover};
use crate::impact::owners::Owners;
use crate::job::frame_threads;
use crate::motion::{motion_of, set_motion};
use crate::pose::{centroid_pose, world_pose};
use crate::record::Cracks;
use crate::touching::PosedShape;
use crate::{Blast, BodyId, Breakable, Frozen, Limits, Withstood, structure};

/// The most bodies that are considered for one wave, which is a set of fractures that run in parallel. The limit keeps
/// many waves from taking quadratic time.
const BODIES_PER_WAVE: usize = 256;

/// The blast energy that would reach one collider if nothing shielded it.
struct Arrival {
    body: Entity,
    object: Entity,
    placed: PosedShape,
    energy_j: f32,
    point: Vec3,
    /// The mass of the collider's body, if the blast can throw that body.
    mass_kg: Option<f32>,
}

type Exposed = (Entity, &'static Collider, Option<&'static Breakable>, Option<&'static RigidBody>, Has<Frozen>);

/// Returns the colliders in reach that a blast can break or throw, sorted by body.
fn find_arrivals(
    In(blast): In<Blast>,
    world: &World,
    contexts: Contexts,
    colliders: Query<Exposed, SolidCollider>,
) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    for (entity, collider, breakable, body_type, is_frozen) in &colliders {
        let pose = world_pose(world, entity);
        let Some((energy_j, point)) = blast.arrival_at(collider, &pose) else { continue };
        // A breakable's mass comes from its shape, since Rapier does not yet know a piece that was made in this frame.
        let (body, mass_kg) = match breakable {
            Some(it) => {
                (entity, (is_frozen || body_type == Some(&RigidBody::Dynamic)).then(|| it.mass_kg(it.shape.volume())))
            }
            // A breakable's descendant colliders are skipped, since its own collider represents them.
            None if Owners::in_world(world, entity).is_some_and(|owner| owner != entity) => continue,
            None => contexts.of(entity).map_or((entity, None), |rapier| {
                let body = body_of(&rapier, entity);
                (body, movable_kg(&rapier, body))
            }),
        };
        let (object, placed) = (breakable.map_or(body, Breakable::object), PosedShape::new(collider, &pose));
        if breakable.is_some() || mass_kg.is_some() {
            arrivals.push(Arrival { body, object, placed, energy_j, point, mass_kg });
        }
    }
    arrivals.sort_by_key(|arrival| (world.get::<BodyId>(arrival.body).copied(), arrival.body));
    arrivals
}

/// Returns the colliders of each body, nearest body first.
fn outwards<'a>(arrivals: &'a [Arrival], blast: &Blast) -> Vec<&'a [Arrival]> {
    let mut bodies: Vec<&[Arrival]> = arrivals.chunk_by(|a, b| a.body == b.body).collect();
    let distance = |colliders: &[Arrival]| colliders[0].point.distance_squared(blast.position);
    bodies.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    bodies
}

fn arriving_j(world: &World, shields: &Shields, colliders: &[Arrival]) -> f32 {
    let is_piece = world.get::<Breakable>(colliders[0].body).is_some_and(|it| !it.is_bulk());
    colliders.iter().map(|it| it.energy_j * shields.exposure(it.object, &it.placed, it.point, is_piece)).sum()
}

/// Returns the share of the blast that a body lets through once broken, or `None` if too little gets past the shields
/// to break it.
fn passing_if_broken(world: &World, shields: &Shields, colliders: &[Arrival]) -> Option<f32> {
    let unshielded_j = colliders.iter().map(|it| it.energy_j).sum();
    let body =
        world.get::<Breakable>(colliders[0].body).filter(|it| it.can_break() && it.gives_way_under(unshielded_j))?;
    let energy_j = arriving_j(world, shields, colliders);
    (energy_j > 0.0 && body.gives_way_under(energy_j)).then(|| 1.0 - body.energy_to_break_j() / energy_j)
}

/// Returns the bodies that a blast would break if it went off now, each with its point of impact.
///
/// Broken bodies are assumed to leave no pieces standing as shields, so the list may be too long.
pub(crate) fn predict_breaks(world: &mut World, blast: Blast) -> Vec<(Entity, Vec3)> {
    let arrivals = world.run_system_cached_with(find_arrivals, blast).unwrap_or_default();
    let mut shields = Shields::around(world, blast);
    let broken = outwards(&arrivals, &blast).into_iter().filter_map(|colliders| {
        let (Arrival { body, point, .. }, passing) = (&colliders[0], passing_if_broken(world, &shields, colliders)?);
        shields.breach(*body, passing, Vec::new());
        Some((*body, *point))
    });
    broken.collect()
}

/// Fractures in parallel those of these bodies that the blast can already break, and returns them. Each is sure to
/// break, since later breaks only let more energy through.
fn fracture_exposed(world: &mut World, bodies: &[&[Arrival]]) -> Vec<Entity> {
    let ParallelFractures(shared) = world.resource();
    let is_exposed = |colliders: &&&[Arrival]| {
        !shared.contains_key(&colliders[0].body) && passing_if_broken(world, world.resource(), colliders).is_some()
    };
    let exposed = bodies.iter().take(BODIES_PER_WAVE).filter(is_exposed).map(|colliders| &colliders[0]);
    let breaks: Vec<_> = exposed.filter_map(|it| break_at(world, it.body, it.point, Cracks::Pattern)).collect();
    let entities = breaks.iter().map(|(parent, _)| parent.entity).collect();
    fracture_in_parallel(world, breaks);
    entities
}

fn starts_wave(world: &World, body: Entity) -> bool {
    let is_guessed = || world.resource::<Guesses>().0.iter().any(|guess| guess.body == body && guess.job.is_done());
    world.get::<Breakable>(body).is_some_and(|it| it.kind.abilities.fractures_at_hit)
        && frame_threads() > 1
        && !world.resource::<Limits>().defers_breaks()
        && !is_guessed()
}

/// Breaks and throws what a blast reaches. It works outwards, so that a wall has broken or held before the blast gets
/// to what is behind it.
pub(super) fn set_off(world: &mut World, blast: Blast) {
    let arrivals = world.run_system_cached_with(find_arrivals, blast).unwrap_or_default();
    let shields = Shields::around(world, blast);
    world.insert_resource(shields);
    let (bodies, mut in_waves) = (outwards(&arrivals, &blast), EntityHashSet::new());
    for (index, colliders) in bodies.iter().enumerate() {
        let Arrival { body, point, mass_kg, .. } = colliders[0];
        let energy_j = arriving_j(world, world.resource(), colliders);
        if energy_j <= 0.0 {
            continue;
        }
        let Blast { position, radius, .. } = blast;
        let force = Force::Blast { position, radius, energy_j: blast.energy_j, arrived_j: energy_j };
        let cause = Cause::new(point, force, blast.by);
        let breakable = world.get::<Breakable>(body);
        let passing = breakable.filter(|it| it.can_break() && it.gives_way_under(energy_j));
        let passing = passing.map(|it| 1.0 - it.energy_to_break_j() / energy_j);
        let intact = breakable.filter(|_| world.get::<BreakPending>(body).is_none());
        if let Some(passing) = passing.filter(|_| intact.is_some()) {
            if !in_waves.contains(&body) && starts_wave(world, body) {
                in_waves.extend(fracture_exposed(world, &bodies[index..]));
            }
            strike(world, body, cause);
            breach(world, body, passing);
        } else if let Some(it) =
            intact.filter(|it| structure::is_member(world, body) && structure::is_blown_out(it, energy_j))
        {
            let passing = 1.0 - it.energy_to_break_j() / it.settings().pieces as f32 / energy_j;
            structure::knock_out(world, &[body], cause);
            breach(world, body, passing);
        } else {
            // A body whose break is already waiting lets through as much as if this blast had broken it.
            passing.into_iter().for_each(|passing| breach(world, body, passing));
            mass_kg.into_iter().for_each(|mass_kg| throw(world, body, mass_kg, force));
            withstand(world, Withstood { body, by: blast.by, point, energy_j });
        }
    }
    world.remove_resource::<Shields>();
}

fn breach(world: &mut World, body: Entity, share: f32) {
    let pieces = world.resource::<LeftStanding>().0.get(&body).into_iter().flatten();
    let standing = pieces.filter(|piece| world.get::<Standing>(**piece).is_some());
    let standing = standing.filter_map(|piece| PosedShape::of(world, *piece)).collect();
    world.resource_mut::<Shields>().breach(body, share, standing);
}

fn throw(world: &mut World, body: Entity, mass_kg: f32, force: Force) {
    // An observer of an earlier break may have despawned the body.
    if world.get_entity(body).is_err() {
        return;
    }
    let position = centroid_pose(world, body).translation;
    let mut movers = [Mover { position, mass_kg, velocity: motion_of(world, body), is_loose: true }];
    force.exert(position, &mut movers);
    thaw(world.entity_mut(body));
    set_motion(world, body, movers[0].velocity);
}
