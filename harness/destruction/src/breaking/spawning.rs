//! Makes entities of pieces.

use bevy::ecs::bundle::NoBundleEffect;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::Parent;
use crate::body::{Chores, GroupIsFiltered, Spraying, Standing};
use crate::physics::colliders::with_mass;
use crate::push::Mover;
use crate::render::Drawn;
use crate::schedule::Step;
use crate::{BodyIds, Debris, Limits, Piece, Simplified, Triangles};

/// Fewer fast grains than this make too few pairs to be worth keeping apart.
const LEAST_SPRAY: usize = 32;

/// What pieces take over from the entity that broke.
pub(super) struct Inheritance {
    surface: (Friction, Restitution),
    groups: Option<CollisionGroups>,
    /// Unless it is the default one.
    context: Option<RapierContextEntityLink>,
}

impl Inheritance {
    pub(super) fn from(world: &World, parent: Entity) -> Self {
        let parent = world.entity(parent);
        let is_default = |link: &RapierContextEntityLink| world.get::<DefaultRapierContext>(link.0).is_some();
        Self {
            surface: (parent.get().copied().unwrap_or_default(), parent.get().copied().unwrap_or_default()),
            // Those that the plugin gave a piece are not for its pieces.
            groups: parent.get().copied().filter(|groups| {
                *groups != CollisionGroups::default() && parent.get::<Spraying>().is_none_or(|it| it.groups != *groups)
            }),
            context: parent.get().copied().filter(|link| !is_default(link)),
        }
    }
}

pub(super) fn spawn(
    world: &mut World,
    parent: &Parent,
    inheritance: &Inheritance,
    pieces: Vec<Piece>,
    movers: &[Mover],
) -> Vec<Entity> {
    let apart = keep_apart(world, parent, inheritance, &pieces, movers);
    let mut ids = world.resource_mut::<BodyIds>();
    let bundle = |(piece, mover): (Piece, &Mover)| {
        let mass = ColliderMassProperties::MassProperties(with_mass(piece.body.unit_mass, mover.mass_kg));
        let body_type = if mover.is_loose { RigidBody::Dynamic } else { parent.body_type };
        let pose = Transform::from_translation(mover.position).with_rotation(parent.pose.rotation);
        let bundle = (
            (ids.take(), piece.breakable(&parent.breakable), Debris::default(), pose),
            Triangles(piece.drawn.triangles()),
            (body_type, mover.velocity, piece.body.collider, mass, inheritance.surface),
        );
        (bundle, piece.drawn)
    };
    let (bundles, drawn): (Vec<_>, Vec<Drawn>) = pieces.into_iter().zip(movers).map(bundle).unzip();
    let bodies: Vec<Entity> = world.spawn_batch(bundles).collect();
    Drawn::spawn(world, parent.breakable.palette(), &bodies, &drawn);
    give_each(world, &bodies, inheritance.groups);
    give_each(world, &bodies, inheritance.context);
    let group = world.resource::<Limits>().simple_group;
    let groups = CollisionGroups::new(group, inheritance.groups.unwrap_or_default().filters - group);
    if !(apart.small.is_empty() && apart.spraying.is_empty()) {
        world.resource_mut::<Chores>().has_spray |= !apart.spraying.is_empty();
        world.insert_batch(apart.small.into_iter().map(|index| (bodies[index], (Simplified, groups))));
        let spraying = |(index, least_speed): (usize, f32)| (bodies[index], (Spraying { least_speed, groups }, groups));
        world.insert_batch(apart.spraying.into_iter().map(spraying));
    }
    for (&body, _) in bodies.iter().zip(movers).filter(|(_, mover)| !mover.is_loose) {
        world.entity_mut(body).insert(Standing);
    }
    bodies
}

/// The places of the pieces that are not to collide with each other.
#[derive(Default)]
struct Apart {
    small: Vec<usize>,
    /// With the speed at which each stops.
    spraying: Vec<(usize, f32)>,
}

fn keep_apart(world: &World, parent: &Parent, inheritance: &Inheritance, pieces: &[Piece], movers: &[Mover]) -> Apart {
    let (simple_size, step_s) = (world.resource::<Limits>().simple_size, world.resource::<Step>().duration_s);
    let may_spray =
        pieces.len() >= LEAST_SPRAY && inheritance.groups.is_none() && !world.contains_resource::<GroupIsFiltered>();
    let mut apart = Apart::default();
    if simple_size.is_none() && !may_spray {
        return apart;
    }
    for (index, (piece, mover)) in pieces.iter().zip(movers).enumerate().filter(|(_, (piece, _))| !piece.is_rest) {
        let (length, kick) = (piece.shape().length(), mover.velocity.linear.distance(parent.motion.linear));
        if simple_size.is_some_and(|size| length < size) {
            apart.small.push(index);
        } else if may_spray && kick * step_s > length as f32 {
            apart.spraying.push((index, length as f32 / step_s));
        }
    }
    if apart.spraying.len() < LEAST_SPRAY {
        apart.spraying.clear();
    }
    apart
}

fn give_each(world: &mut World, bodies: &[Entity], component: Option<impl Bundle<Effect: NoBundleEffect> + Copy>) {
    if let Some(component) = component.filter(|_| !bodies.is_empty()) {
        world.insert_batch(bodies.iter().map(|&body| (body, component)));
    }
}
