//! Bonds between the pieces of an object, and to its anchors.
//!
//! A piece with a path of bonds to an anchor is a fixed body, which costs the physics nothing. Any
//! other falls, as a body of its own.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::Playback;
use super::breaking::{Parent, Standing};
use super::debris::Age;
use super::push::{Force, Mover};
use crate::Breakable;
use crate::recorder::BodyId;
use crate::stage::WholeBodies;
use crate::touching::{self, Placed, Touching};

struct Held {
    body: Entity,
    /// Some may have fallen or broken since.
    bonds: Vec<BodyId>,
    /// Where anchors hold it.
    anchored_at: Vec<Vec3>,
}

/// The pieces that still stand, by the index of their object.
#[derive(Resource, Default)]
pub(super) struct Structures(BTreeMap<usize, BTreeMap<BodyId, Held>>);

/// Puts a body's pieces in its place. `known` is which of them touch, if that was worked out before play.
pub(super) fn bond(world: &mut World, parent: &Parent, bodies: &[Entity], known: Option<Vec<Touching>>) {
    let object = parent.breakable.object;
    world.resource_scope(|world, mut structures: Mut<Structures>| {
        let structure = structures.0.entry(object).or_default();
        let scene = &world.resource::<Playback>().scene;
        let names = scene.objects[object].support.iter().flat_map(|support| &support.anchors);
        let anchors = names.filter_map(|name| scene.index_of(name));
        let anchors: Vec<Placed> =
            anchors.map(|anchor| Placed::of(world, world.resource::<WholeBodies>().0[anchor])).collect();
        let old_bonds = structure.remove(&parent.id).map(|held| held.bonds).unwrap_or_default();
        let neighbours = old_bonds.into_iter().filter_map(|id| Some((id, Placed::of(world, structure.get(&id)?.body))));
        let neighbours: Vec<(BodyId, Placed)> = neighbours.collect();

        let pieces: Vec<Placed> = bodies.iter().map(|&body| Placed::of(world, body)).collect();
        let ids: Vec<BodyId> = bodies.iter().map(|&body| *world.entity(body).components::<&BodyId>()).collect();
        for (index, siblings) in known.unwrap_or_else(|| touching::among(&pieces)).iter().enumerate() {
            let piece = &pieces[index];
            let mut bonds: Vec<BodyId> = siblings.iter().map(|&sibling| ids[sibling as usize]).collect();
            for (id, _) in neighbours.iter().filter(|(_, neighbour)| piece.touches(neighbour)) {
                bonds.push(*id);
                structure.entry(*id).and_modify(|held| held.bonds.push(ids[index]));
            }
            let anchored_at =
                anchors.iter().filter(|anchor| piece.touches(anchor)).map(|anchor| anchor.nearest_to(piece)).collect();
            structure.insert(ids[index], Held { body: bodies[index], bonds, anchored_at });
        }
    });
}

/// Breaks the bonds that a force reaches, and lets go of every piece that is then not supported.
pub(super) fn damage(world: &mut World, object: usize, point: Vec3, force: Force) {
    let freed = world.resource_scope(|world, mut structures: Mut<Structures>| {
        let structure = structures.0.entry(object).or_default();
        let support = world.resource::<Playback>().scene.objects[object].support.as_ref();
        let reach = support.map_or(0.0, |support| support.reach as f32);
        let mut struck = |way: Collider| {
            let way = Placed::new(&way, &Transform::from_translation(point));
            let near = structure.extract_if(.., |_, held| Placed::of(world, held.body).is_within(reach, &way));
            near.map(|(_, held)| held.body).collect()
        };
        let mut freed: Vec<Entity> = match force {
            Force::Ball(blow) => struck(Collider::capsule(Vec3::ZERO, blow.way_through, blow.radius)),
            Force::Burst(_) | Force::Crash(_) => struck(Collider::ball(f32::EPSILON)),
            Force::Cut(normal, _) => {
                sever(world, structure, |at| normal.dot(at - point) > 0.0);
                Vec::new()
            }
        };
        let supported = supported(structure);
        freed.extend(structure.extract_if(.., |id, _| !supported.contains(id)).map(|(_, held)| held.body));
        freed
    });

    let mover = |&body: &Entity| {
        let (piece, pose) = world.entity(body).components::<(&Breakable, &Transform)>();
        let mass_kg = piece.stock.mass_kg(&piece.shape);
        Mover { position: pose.translation, mass_kg, velocity: Velocity::zero(), is_loose: true }
    };
    let mut movers: Vec<Mover> = freed.iter().map(mover).collect();
    force.exert(world, point, &mut movers);
    let age = Age::from(world.resource::<Playback>().frame);
    for (body, mover) in freed.into_iter().zip(movers) {
        world.entity_mut(body).insert((RigidBody::Dynamic, mover.velocity, age)).remove::<Standing>();
    }
}

/// Breaks each bond whose ends are on opposite sides.
fn sever(world: &World, structure: &mut BTreeMap<BodyId, Held>, side_of: impl Fn(Vec3) -> bool) {
    let side = |held: &Held| side_of(world.entity(held.body).components::<&Transform>().translation);
    let sides: BTreeMap<BodyId, bool> = structure.iter().map(|(id, held)| (*id, side(held))).collect();
    for (id, held) in structure {
        held.bonds.retain(|other| sides.get(other) == sides.get(id));
        held.anchored_at.retain(|&at| side_of(at) == sides[id]);
    }
}

fn supported(structure: &BTreeMap<BodyId, Held>) -> BTreeSet<BodyId> {
    let mut waiting: Vec<BodyId> =
        structure.iter().filter(|(_, held)| !held.anchored_at.is_empty()).map(|(id, _)| *id).collect();
    let mut supported = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        if let Some(held) = structure.get(&id).filter(|_| supported.insert(id)) {
            waiting.extend(&held.bonds);
        }
    }
    supported
}
