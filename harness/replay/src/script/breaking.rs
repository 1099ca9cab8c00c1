//! Replaces a body with its pieces. Every method goes through here.

use std::hash::Hasher;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::debris::Age;
use super::push::{Force, Mover};
use super::{DrawnPieces, Playback, queue, support};
use crate::colliders::with_mass;
use crate::cracks::CrackLog;
use crate::method::ActiveMethod;
use crate::piece::Drawn;
use crate::recorder::{BodyId, BodyIds, Deferral, EventLog, Triangles};
use crate::stage::batch::Batch;
use crate::stage::{Drawing, Palette};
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
    pub motion: Velocity,
}

/// Breaks a body that is struck at a point of the world: now, or when the scene's limits allow.
pub(super) fn strike(world: &mut World, body: Entity, point: Vec3, force: Force) -> Result<(), ReplayError> {
    let parent = Parent::of(world, body);
    let impact = parent.impact(point);
    if world.contains_resource::<queue::Queue>() {
        queue::put_off(world, &parent, impact, force);
    } else {
        let pieces = parent.fracture(world, &impact)?;
        parent.replace(world, point, pieces, force, None);
    }
    Ok(())
}

/// A game has no scene, and nothing in it counts frames.
fn current_frame(world: &World) -> u32 {
    world.get_resource::<Playback>().map_or(0, |playback| playback.frame)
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
        method.fracture(world, &self.breakable, impact).map_err(|error| self.failure(error.to_string()))
    }

    pub(super) fn failure(&self, cause: String) -> ReplayError {
        ReplayError::Method { object: self.breakable.name.to_string(), cause }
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
        let (frame, Breakable { object, name, depth, stock, .. }) = (current_frame(world), &self.breakable);
        let drawn = world.remove_resource::<DrawnPieces>();
        let cells = drawn.as_ref().map_or(&[][..], |drawn| &drawn.cells);
        let count = pieces.iter().filter(|piece| !piece.is_rest).count() + cells.len();
        if let Some(mut log) = world.get_resource_mut::<EventLog>() {
            log.broke(frame, *object, point, *depth, count, deferral);
        }
        CrackLog::note(world, self.entity, point, &pieces, cells);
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
        } else if let Some(drawn) = drawn {
            drawn.launch(world, self, point, force);
            Vec::new()
        } else {
            force.exert(world, point, &mut movers);
            self.spawn(world, pieces, &movers)
        };
        let (object, by) = (name.to_string(), force.source());
        world.trigger(Broke { object, body: self.entity, depth: *depth, by, point, pieces: bodies });
    }

    fn spawn(&self, world: &mut World, pieces: Vec<Piece>, movers: &[Mover]) -> Vec<Entity> {
        let Breakable { object, name, stock, depth, .. } = &self.breakable;
        let surface = crate::stage::surface_of(&stock.material);
        let age = Age::from(current_frame(world));
        let mut ids = world.resource_mut::<BodyIds>();
        let bundle = |(piece, mover): (Piece, &Mover)| {
            let depth = depth + u32::from(!piece.is_rest);
            let breakable =
                Breakable { object: *object, name: name.clone(), stock: stock.clone(), shape: piece.shape, depth };
            let mass = ColliderMassProperties::MassProperties(with_mass(piece.unit_mass, mover.mass_kg));
            let kind = if mover.is_loose { RigidBody::Dynamic } else { self.kind };
            let pose = Transform::from_translation(mover.position).with_rotation(self.pose.rotation);
            let bundle = (
                (ids.take(), breakable, age, pose),
                Triangles(piece.triangles),
                (kind, mover.velocity, piece.collider, mass, surface),
            );
            (bundle, piece.drawn)
        };
        let (bundles, drawings): (Vec<_>, Vec<Drawn>) = pieces.into_iter().zip(movers).map(bundle).unzip();
        let bodies: Vec<Entity> = world.spawn_batch(bundles).collect();
        draw(world, &stock.palette, &bodies, &drawings);
        for (&body, _) in bodies.iter().zip(movers).filter(|(_, mover)| !mover.is_loose) {
            world.entity_mut(body).insert(Standing);
        }
        bodies
    }
}

fn draw(world: &mut World, palette: &Palette, bodies: &[Entity], drawn: &[Drawn]) {
    let (mut alone, mut batched) = (Vec::new(), Vec::with_capacity(bodies.len()));
    for (&body, drawn) in bodies.iter().zip(drawn) {
        match drawn {
            Drawn::Alone(drawing) => alone.push((body, &**drawing)),
            Drawn::InBatch(batch, joint) => batched.push((body, batch, *joint)),
        }
    }
    if !alone.is_empty() {
        world.insert_batch(alone.iter().map(|(body, drawing)| (*body, drawing.bundle(palette))));
        Drawing::spawn_children(world, alone.into_iter());
    }
    Batch::spawn(world, palette, batched.into_iter());
}
