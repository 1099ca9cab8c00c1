//! The support graph: bonds between the pieces of an object, and to its anchors.
//!
//! A piece with a path of bonds to an anchor is a fixed body, which costs the physics nothing. Any
//! other falls, as a body of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::cause::Cause;
use crate::components::body::{Dislodged, Standing};
use crate::components::breakable::Whole;
use crate::force::{Force, Mover};
use crate::motion::{Carried, motion_of};
use crate::pose::centroid_pose;
use crate::rapier::pass_through::ask_for_hooks;
use crate::step::Clocks;
use crate::touching::{self, Placed, Touching};
use crate::{Blast, BodyId, Breakable, Debris, Loosened};

/// Chunks interlock, and would jam in their hole where real ones crumble. So those that a hit throws clear of the
/// object within this time pass through the standing ones.
const DISLODGING_S: f32 = 0.3;

struct Held {
    body: Entity,
    /// Some may have fallen or broken since.
    bonds: Vec<BodyId>,
    /// Where anchors hold it.
    anchored_at: Vec<Vec3>,
}

/// The pieces of one object that still stand.
#[derive(Default)]
struct Structure {
    held: BTreeMap<BodyId, Held>,
    reach: f32,
    /// It is dead once the object's last piece has been despawned.
    whole: Weak<Whole>,
}

/// The structure of each supported object that has broken.
#[derive(Resource, Default)]
pub(crate) struct Structures(EntityHashMap<Structure>);

/// Puts a body's pieces in its place. `known` is which of them touch, if that was worked out before play.
pub(crate) fn bond(world: &mut World, parent: &Breakable, id: BodyId, bodies: &[Entity], known: Option<Vec<Touching>>) {
    let Some(support) = &parent.whole.support else { return };
    let mut structure = world.resource_mut::<Structures>().0.remove(&parent.object()).unwrap_or_default();
    world.resource_mut::<Structures>().0.retain(|_, structure| structure.whole.strong_count() > 0);
    let Structure { held, reach, whole } = &mut structure;
    (*reach, *whole) = (support.reach, Arc::downgrade(&parent.whole));
    let anchors: Vec<Placed> = support.anchors.iter().filter_map(|&anchor| Placed::of(world, anchor)).collect();
    let old_bonds = held.remove(&id).map(|held| held.bonds).unwrap_or_default();
    let neighbours = old_bonds.into_iter().filter_map(|id| Some((id, Placed::of(world, held.get(&id)?.body)?)));
    let neighbours: Vec<(BodyId, Placed)> = neighbours.collect();

    let pieces: Vec<Placed> = bodies.iter().filter_map(|&body| Placed::of(world, body)).collect();
    let ids: Vec<BodyId> = bodies.iter().map(|&body| *world.entity(body).components::<&BodyId>()).collect();
    for (index, siblings) in known.unwrap_or_else(|| touching::among(&pieces)).iter().enumerate() {
        let piece = &pieces[index];
        let mut bonds: Vec<BodyId> =
            siblings.iter().filter_map(|&sibling| ids.get(sibling as usize).copied()).collect();
        for (id, _) in neighbours.iter().filter(|(_, neighbour)| piece.touches(neighbour)) {
            bonds.push(*id);
            held.entry(*id).and_modify(|held| held.bonds.push(ids[index]));
        }
        let anchored_at =
            anchors.iter().filter(|anchor| piece.touches(anchor)).map(|anchor| anchor.nearest_to(piece)).collect();
        held.insert(ids[index], Held { body: bodies[index], bonds, anchored_at });
    }
    world.resource_mut::<Structures>().0.insert(parent.object(), structure);
}

/// Breaks the bonds that a force reaches, and lets go of every piece that is then not supported.
pub(crate) fn damage(world: &mut World, object: Entity, mut cause: Cause) {
    let point = cause.point;
    let Some(mut structure) = world.resource_mut::<Structures>().0.remove(&object) else { return };
    // A game may despawn a piece.
    structure.held.retain(|_, held| world.get::<Breakable>(held.body).is_some());
    let mut freed = match &mut cause.force {
        Force::Ball(blow) => {
            structure.take_near(world, point, Collider::capsule(Vec3::ZERO, blow.way_through, blow.radius))
        }
        Force::Burst { .. } | Force::Crash => structure.take_near(world, point, Collider::ball(f32::EPSILON)),
        Force::Cut { normal, .. } => {
            structure.sever(world, |at| normal.dot(at - point) > 0.0);
            Vec::new()
        }
        Force::Blast { position, radius, energy_j, arrived_j } => {
            let freed;
            (freed, *arrived_j) = structure.take_blown(world, Blast::new(*position, *radius, *energy_j));
            freed
        }
    };
    let struck = freed.len();
    let supported = structure.supported();
    freed.extend(structure.held.extract_if(.., |id, _| !supported.contains(id)).map(|(_, held)| held.body));
    if !structure.held.is_empty() {
        world.resource_mut::<Structures>().0.insert(object, structure);
    }

    let mover = |&body: &Entity| {
        let piece = world.entity(body).components::<&Breakable>();
        let (position, mass_kg) = (centroid_pose(world, body).translation, piece.mass_kg(piece.shape.volume()));
        Mover { position, mass_kg, velocity: motion_of(world, body), is_loose: true }
    };
    let mut movers: Vec<Mover> = freed.iter().map(mover).collect();
    cause.exert(world, &mut movers);
    for (index, (body, mover)) in freed.iter().copied().zip(movers).enumerate() {
        let is_dislodged = index < struck && gets_clear(world, body, mover.velocity.linear);
        leave_carrier(world, body);
        world.entity_mut(body).insert((RigidBody::Dynamic, mover.velocity, Debris::default())).remove::<Standing>();
        if is_dislodged {
            let until = Clocks::of_body(world, body).after(DISLODGING_S, 0.0);
            world.entity_mut(body).insert(Dislodged(until));
            ask_for_hooks(world, body);
        }
    }
    if !freed.is_empty() {
        world.trigger(Loosened { object, by: cause.by, pieces: freed });
    }
}

/// Takes a piece from the parent that it has followed.
fn leave_carrier(world: &mut World, piece: Entity) {
    if world.get::<Carried>(piece).is_some() {
        let pose = centroid_pose(world, piece);
        // Rapier puts a collider on a body only when it makes the collider.
        world.entity_mut(piece).remove::<(ChildOf, Carried, RapierColliderHandle)>().insert(pose);
    }
}

/// Whether it would cross the whole object in time, along one of its axes.
fn gets_clear(world: &World, piece: Entity, velocity: Vec3) -> bool {
    let whole = &world.entity(piece).components::<&Breakable>().kind.pane;
    let travel = (centroid_pose(world, piece).rotation.inverse() * velocity).abs() * DISLODGING_S;
    travel.cmpge(whole.whole_size().extend(whole.thickness()).as_vec3()).any()
}

impl Structure {
    /// Takes out the pieces within reach of a shape at this point.
    fn take_near(&mut self, world: &World, point: Vec3, way: Collider) -> Vec<Entity> {
        let (way, reach) = (Placed::new(&way, &Transform::from_translation(point)), self.reach);
        let is_near = |held: &Held| Placed::of(world, held.body).is_some_and(|piece| piece.is_within(reach, &way));
        self.held.extract_if(.., |_, held| is_near(held)).map(|(_, held)| held.body).collect()
    }

    /// Takes out the pieces that get their part of the object's `break_energy_j`. Returns what they get together.
    fn take_blown(&mut self, world: &World, blast: Blast) -> (Vec<Entity>, f32) {
        let mut total_j = 0.0;
        let is_blown = |_: &BodyId, held: &mut Held| {
            let Ok((piece, collider)) = world.entity(held.body).get_components::<(&Breakable, &Collider)>() else {
                return false;
            };
            let arrival = blast.arrival_at(collider, &centroid_pose(world, held.body));
            let enough =
                arrival.filter(|(energy_j, _)| piece.gives_way_under(energy_j * piece.settings().pieces as f32));
            enough.inspect(|(energy_j, _)| total_j += energy_j).is_some()
        };
        let freed = self.held.extract_if(.., is_blown).map(|(_, held)| held.body).collect();
        (freed, total_j)
    }

    /// Breaks each bond whose ends are on opposite sides.
    fn sever(&mut self, world: &World, side_of: impl Fn(Vec3) -> bool) {
        let side = |held: &Held| side_of(centroid_pose(world, held.body).translation);
        let sides: BTreeMap<BodyId, bool> = self.held.iter().map(|(id, held)| (*id, side(held))).collect();
        for (id, held) in &mut self.held {
            held.bonds.retain(|other| sides.get(other) == sides.get(id));
            held.anchored_at.retain(|&at| side_of(at) == sides[id]);
        }
    }

    /// A flood fill from the anchors.
    fn supported(&self) -> BTreeSet<BodyId> {
        let anchored = self.held.iter().filter(|(_, held)| !held.anchored_at.is_empty());
        let mut waiting: Vec<BodyId> = anchored.map(|(id, _)| *id).collect();
        let mut supported = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            if let Some(held) = self.held.get(&id).filter(|_| supported.insert(id)) {
                waiting.extend(&held.bonds);
            }
        }
        supported
    }
}
