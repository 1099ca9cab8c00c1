//! Makes entities of pieces.

use bevy::ecs::bundle::NoBundleEffect;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::Parent;
use crate::body::Standing;
use crate::physics::colliders::with_mass;
use crate::push::Mover;
use crate::render::Drawn;
use crate::{BodyIds, Debris, Limits, Piece, Simplified, Triangles};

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
    let limits = *world.resource::<Limits>();
    let is_small =
        |piece: &Piece| !piece.is_rest && limits.simple_size.is_some_and(|size| piece.shape().length() < size);
    let are_small: Vec<bool> = pieces.iter().map(is_small).collect();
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
    let small: Vec<Entity> =
        bodies.iter().zip(are_small).filter_map(|(&body, is_small)| is_small.then_some(body)).collect();
    let filters = inheritance.groups.unwrap_or_default().filters - limits.simple_group;
    give_each(world, &small, Some((Simplified, CollisionGroups::new(limits.simple_group, filters))));
    for (&body, _) in bodies.iter().zip(movers).filter(|(_, mover)| !mover.is_loose) {
        world.entity_mut(body).insert(Standing);
    }
    bodies
}

fn give_each(world: &mut World, bodies: &[Entity], component: Option<impl Bundle<Effect: NoBundleEffect> + Copy>) {
    if let Some(component) = component.filter(|_| !bodies.is_empty()) {
        world.insert_batch(bodies.iter().map(|&body| (body, component)));
    }
}
