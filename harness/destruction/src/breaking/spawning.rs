//! Makes entities of pieces.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::Parent;
use crate::body::Standing;
use crate::physics::colliders::with_mass;
use crate::push::Mover;
use crate::render::Drawn;
use crate::{BodyIds, Debris, Piece, Triangles};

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
            groups: parent.get().copied(),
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
    for (&body, _) in bodies.iter().zip(movers).filter(|(_, mover)| !mover.is_loose) {
        world.entity_mut(body).insert(Standing);
    }
    bodies
}

fn give_each(world: &mut World, bodies: &[Entity], component: Option<impl Component + Copy>) {
    if let Some(component) = component {
        world.insert_batch(bodies.iter().map(|&body| (body, component)));
    }
}
