//! Replaces a body with its pieces. Every method goes through here.

use std::hash::Hasher;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::debris::Age;
use super::push::{Force, Mover};
use super::{Playback, queue, support};
use crate::colliders::with_mass;
use crate::cracks::CrackLog;
use crate::method::ActiveMethod;
use crate::recorder::{BodyId, BodyIds, Deferral, EventLog};
use crate::stage::Drawing;
use crate::{Breakable, Broke, Impact, Piece, ReplayError};

/// Marks a piece that stands as the object did, which a ball does not pass through: the rest of a
/// partial fracture, or a piece that is still supported.
#[derive(Component)]
pub(crate) struct Standing;

/// The bodies that have lately broken and left pieces standing, with their objects. Until the next
/// step Rapier knows only the old body, which then has to stand for those pieces.
#[derive(Resource, Default)]
pub(super) struct LeftStanding(pub Vec<(Entity, usize)>);

/// A body that is about to be replaced.
pub(super) struct Parent {
    pub entity: Entity,
    pub id: BodyId,
    kind: RigidBody,
    pub breakable: Breakable,
    pub pose: Transform,
    motion: Velocity,
}

/// Breaks a body that is struck at a point of the world: now, or when the scene's limits allow.
pub(super) fn strike(world: &mut World, body: Entity, point: Vec3, force: Force) -> Result<(), ReplayError> {
    let parent = Parent::of(world, body);
    let impact = parent.impact(point);
    if world.resource::<Playback>().scene.limits.defers_breaks() {
        queue::put_off(world, &parent, impact, force);
    } else {
        let pieces = parent.fracture(world, &impact)?;
        parent.replace(world, point, pieces, force, None);
    }
    Ok(())
}

impl Parent {
    pub(super) fn of(world: &World, entity: Entity) -> Self {
        let (breakable, &id, &kind, &pose, &motion) =
            world.entity(entity).components::<(&Breakable, &BodyId, &RigidBody, &Transform, &Velocity)>();
        Self { entity, id, kind, breakable: breakable.clone(), pose, motion }
    }

    pub(super) fn impact(&self, point: Vec3) -> Impact {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.breakable.seed().to_le_bytes());
        hasher.write(&self.id.0.to_le_bytes());
        let position = self.breakable.shape.local(&self.pose, point);
        Impact { point: position.truncate(), position, seed: hasher.finish() }
    }

    /// The active method's pieces.
    pub(super) fn fracture(&self, world: &mut World, impact: &Impact) -> Result<Vec<Piece>, ReplayError> {
        let method = world.resource::<ActiveMethod>().clone();
        method.fracture(world, &self.breakable, impact).map_err(|error| self.failure(world, error.to_string()))
    }

    pub(super) fn failure(&self, world: &World, cause: String) -> ReplayError {
        let object = world.resource::<Playback>().scene.objects[self.breakable.object].name.clone();
        ReplayError::Method { object, cause }
    }

    /// Logs the break, and swaps the body for the pieces.
    pub(super) fn replace(
        &self,
        world: &mut World,
        point: Vec3,
        pieces: Vec<Piece>,
        force: Force,
        deferral: Option<Deferral>,
    ) {
        let (frame, Breakable { object, depth, stock, .. }) = (world.resource::<Playback>().frame, &self.breakable);
        let count = pieces.iter().filter(|piece| !piece.is_rest).count();
        world.resource_mut::<EventLog>().broke(frame, *object, point, *depth, count, deferral);
        CrackLog::note(world, self.entity, point, &pieces);
        world.despawn(self.entity);

        let is_supported = stock.has_support && self.kind == RigidBody::Fixed;
        let centroid = self.breakable.shape.centroid();
        let place = |piece: &Piece| {
            // Where that part of the parent was, and moving as it did.
            let offset = self.pose.rotation * (piece.shape.centroid() - centroid).as_vec3();
            let Velocity { linear, angular } = self.motion;
            Mover {
                position: self.pose.translation + offset,
                mass_kg: stock.mass_kg(&piece.shape),
                velocity: Velocity { linear: linear + angular.cross(offset), angular },
                is_loose: !piece.is_rest && !is_supported,
            }
        };
        let mut movers: Vec<Mover> = pieces.iter().map(place).collect();
        if movers.iter().any(|mover| !mover.is_loose) {
            world.resource_mut::<LeftStanding>().0.push((self.entity, *object));
        }
        let bodies = if is_supported {
            let known = pieces.iter().map(|piece| piece.touching.clone()).collect();
            let bodies = self.spawn(world, pieces, &movers);
            support::bond(world, self, &bodies, known);
            support::damage(world, *object, point, force);
            bodies
        } else {
            force.exert(world, point, &mut movers);
            self.spawn(world, pieces, &movers)
        };
        let object = world.resource::<Playback>().scene.objects[*object].name.clone();
        world.trigger(Broke { object, body: self.entity, by: force.source(), point, pieces: bodies });
    }

    fn spawn(&self, world: &mut World, pieces: Vec<Piece>, movers: &[Mover]) -> Vec<Entity> {
        let Breakable { object, stock, depth, .. } = &self.breakable;
        let surface = crate::stage::surface_of(&stock.material);
        let age = Age::from(world.resource::<Playback>().frame);
        let mut ids = world.resource_mut::<BodyIds>();
        let bundle = |(piece, mover): (Piece, &Mover)| {
            let depth = depth + u32::from(!piece.is_rest);
            let breakable = Breakable { object: *object, stock: stock.clone(), shape: piece.shape, depth };
            let mass = ColliderMassProperties::MassProperties(with_mass(piece.unit_mass, mover.mass_kg));
            let kind = if mover.is_loose { RigidBody::Dynamic } else { self.kind };
            let pose = Transform::from_translation(mover.position).with_rotation(self.pose.rotation);
            let bundle = (
                (ids.take(), breakable, age, pose),
                piece.drawing.bundle(&stock.palette),
                (kind, mover.velocity, piece.collider, mass, surface),
            );
            (bundle, piece.drawing)
        };
        let (bundles, drawings): (Vec<_>, Vec<Drawing>) = pieces.into_iter().zip(movers).map(bundle).unzip();
        let bodies: Vec<Entity> = world.spawn_batch(bundles).collect();
        Drawing::spawn_children(world, bodies.iter().copied().zip(&drawings));
        for (&body, _) in bodies.iter().zip(movers).filter(|(_, mover)| !mover.is_loose) {
            world.entity_mut(body).insert(Standing);
        }
        bodies
    }
}
