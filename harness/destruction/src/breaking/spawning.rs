//! Spawns the entities of a break's pieces.

use std::hash::Hasher;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::inheritance;
use crate::budget::spray::GroupIsFiltered;
use crate::colliders::{PieceCollider, with_mass};
use crate::components::body::{Spraying, Standing};
use crate::force::Mover;
use crate::method::{PieceBody, Representation};
use crate::motion::Carried;
use crate::pose::global_transform;
use crate::render::{Appearance, Drawn};
use crate::step::Clocks;
use crate::{BodyId, BodyIds, Breakable, Debris, Limits, Piece, Simplified};

/// The fewest fast, small pieces that are made [`Spraying`]. Fewer make too few contact pairs to matter.
const MIN_SPRAY_PIECES: usize = 32;

type PieceBundle = (
    BodyId,
    Breakable,
    Debris,
    Transform,
    RigidBody,
    Velocity,
    PieceCollider,
    ColliderMassProperties,
    (Friction, Restitution),
);

/// Creates the pieces' archetype at start-up. Otherwise every query of the game would have to match it in the frame of
/// the first break.
pub(super) fn create_archetype(world: &mut World) {
    world.spawn_batch(std::iter::empty::<PieceBundle>());
}

/// The body that the pieces replace. Its entity has not yet been despawned.
pub(super) struct BrokenBody<'a> {
    pub entity: Entity,
    pub breakable: &'a Breakable,
    /// The body's type. It is `None` if the entity has no `RigidBody`, and follows its parent entity.
    pub body_type: Option<RigidBody>,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub seed: u64,
}

pub(super) fn spawn(world: &mut World, origin: &BrokenBody, pieces: Vec<Piece>, movers: &[Mover]) -> Vec<Entity> {
    let parent = world.entity(origin.entity);
    let surface: (Friction, Restitution) =
        (parent.get().copied().unwrap_or_default(), parent.get().copied().unwrap_or_default());
    let groups = inheritance::groups_of(parent);
    let meshes = if origin.breakable.generation == 0 { &origin.breakable.whole.meshes[..] } else { &[] };
    let appearance = Appearance::of(world, origin.entity, meshes);
    let non_colliding = choose_non_colliding(world, origin, groups.is_some(), &pieces, movers);
    let rest = pieces.iter().position(Piece::is_remainder);

    let mut ids = world.resource_mut::<BodyIds>();
    let bundle = |(index, (piece, mover)): (usize, (Piece, &Mover))| {
        let breakable = Breakable { lineage: lineage_of(origin, index), ..piece.breakable(origin.breakable) };
        let Representation::Body(PieceBody { collider, unit_mass, drawn }) = piece.representation else { return None };
        let mass = ColliderMassProperties::MassProperties(with_mass(unit_mass, mover.mass_kg));
        let body_type = if mover.is_loose { RigidBody::Dynamic } else { origin.body_type.unwrap_or(RigidBody::Fixed) };
        let pose = Transform::from_translation(mover.position).with_rotation(origin.rotation);
        Some((
            (ids.take(), breakable, Debris::default(), pose, body_type, mover.velocity, collider, mass, surface),
            drawn,
        ))
    };
    let (bundles, drawn): (Vec<PieceBundle>, Vec<Drawn>) =
        pieces.into_iter().zip(movers).enumerate().filter_map(bundle).unzip();
    let bodies: Vec<Entity> = world.spawn_batch(bundles).collect();
    Drawn::spawn(world, &bodies, &drawn, &origin.breakable.material_swaps, &appearance);
    inheritance::pass_to_all(world, origin.entity, &bodies);
    rest.into_iter().for_each(|rest| inheritance::pass_to_remainder(world, origin.entity, bodies[rest]));

    if !(non_colliding.small.is_empty() && non_colliding.spraying.is_empty()) {
        let group = world.resource::<Limits>().simple_group;
        let groups = CollisionGroups::new(group, groups.unwrap_or_default().filters - group);
        world.insert_batch(non_colliding.small.into_iter().map(|index| (bodies[index], (Simplified, groups))));
        let spraying = |(index, least_speed): (usize, f32)| (bodies[index], (Spraying { least_speed, groups }, groups));
        world.insert_batch(non_colliding.spraying.into_iter().map(spraying));
    }
    let carrier = world.get::<ChildOf>(origin.entity).filter(|_| origin.body_type.is_none()).map(ChildOf::parent);
    for (&body, _) in bodies.iter().zip(movers).filter(|(_, mover)| !mover.is_loose) {
        world.entity_mut(body).insert(Standing);
        carrier.into_iter().for_each(|carrier| put_under(world, body, carrier));
    }
    bodies
}

fn lineage_of(origin: &BrokenBody, index: usize) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    [origin.breakable.lineage, origin.seed, index as u64].iter().for_each(|part| hasher.write(&part.to_le_bytes()));
    hasher.finish()
}

/// Makes a standing piece a child of the entity that its object followed.
fn put_under(world: &mut World, piece: Entity, carrier: Entity) {
    let pose = global_transform(world, piece);
    let own = pose.reparented_to(&global_transform(world, carrier));
    let mut piece = world.entity_mut(piece);
    piece.insert((ChildOf(carrier), own, pose, Carried::at(pose), ColliderScale::Absolute(Vec3::ONE)));
    piece.remove::<(RigidBody, Velocity)>();
}

/// The indices of the pieces that are not to collide with each other.
#[derive(Default)]
struct NonColliding {
    small: Vec<usize>,
    /// The fast pieces, each with the speed in m/s below which it collides again.
    spraying: Vec<(usize, f32)>,
}

fn choose_non_colliding(
    world: &World,
    origin: &BrokenBody,
    has_groups: bool,
    pieces: &[Piece],
    movers: &[Mover],
) -> NonColliding {
    let (simple_size, step_s) =
        (world.resource::<Limits>().simple_size, Clocks::of_body(world, origin.entity).coming.duration_s);
    let may_spray = pieces.len() >= MIN_SPRAY_PIECES && !has_groups && !world.contains_resource::<GroupIsFiltered>();
    let mut non_colliding = NonColliding::default();
    if simple_size.is_none() && !may_spray {
        return non_colliding;
    }
    for (index, (piece, mover)) in pieces.iter().zip(movers).enumerate().filter(|(_, (piece, _))| !piece.is_remainder())
    {
        let (length, kick) = (piece.shape().length(), mover.velocity.linear.distance(origin.velocity));
        if simple_size.is_some_and(|size| length < size) {
            non_colliding.small.push(index);
        } else if may_spray && kick * step_s > length as f32 {
            non_colliding.spraying.push((index, length as f32 / step_s));
        }
    }
    if non_colliding.spraying.len() < MIN_SPRAY_PIECES {
        non_colliding.spraying.clear();
    }
    non_colliding
}
