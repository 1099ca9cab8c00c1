//! The one place where a body becomes its pieces. Every method goes through here.

mod launching;
mod spawning;

use std::hash::Hasher;

use bevy::log::tracing::span::EnteredSpan;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::method::Methods;
use crate::physics::pose::centroid_pose;
use crate::push::{Force, Mover};
use crate::{BodyId, Breakable, Broke, DestructionError, DrawnPieces, Frozen, Impact, Piece, support};
use spawning::Inheritance;

/// The bodies that have lately broken and left pieces standing, with their objects. Until the next
/// step Rapier knows only the old body, which then has to stand for those pieces.
#[derive(Resource, Default)]
pub(crate) struct LeftStanding(pub Vec<(Entity, Entity)>);

/// A body that is about to be replaced.
pub(crate) struct Parent {
    pub entity: Entity,
    id: BodyId,
    body_type: RigidBody,
    pub breakable: Breakable,
    /// That of its centroid.
    pub pose: Transform,
    motion: Velocity,
}

/// What breaks a body.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    /// In the world.
    pub point: Vec3,
    pub impact: Impact,
    pub force: Force,
    pub delay_frames: Option<u32>,
}

impl Parent {
    /// `None` if it is not breakable, or is gone.
    pub(crate) fn of(world: &World, entity: Entity) -> Option<Self> {
        let body = world.get_entity(entity).ok()?;
        Some(Self {
            entity,
            id: *body.get()?,
            body_type: if body.contains::<Frozen>() {
                RigidBody::Dynamic
            } else {
                body.get().copied().unwrap_or(RigidBody::Fixed)
            },
            breakable: body.get::<Breakable>()?.clone(),
            pose: centroid_pose(world, entity),
            motion: body.get().copied().unwrap_or_default(),
        })
    }

    pub(crate) fn struck_at(&self, point: Vec3, force: Force) -> Cause {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.breakable.seed().to_le_bytes());
        hasher.write(&self.id.get().to_le_bytes());
        let impact = Impact::new(self.breakable.shape.local(&self.pose, point), hasher.finish());
        Cause { point, impact, force, delay_frames: None }
    }

    /// Opens the span that holds this body's whole break, by which a trace finds what each object costs.
    pub(crate) fn enter_span(&self) -> EnteredSpan {
        info_span!("break", object = self.breakable.name()).entered()
    }

    /// Its method's pieces.
    pub(crate) fn fracture(&self, world: &mut World, impact: &Impact) -> Result<Vec<Piece>, DestructionError> {
        let method = Methods::of(world, &self.breakable);
        method.fracture(world, &self.breakable, impact).map_err(|error| self.failure(error))
    }

    pub(crate) fn failure(&self, cause: impl ToString) -> DestructionError {
        DestructionError::Method { object: self.breakable.name().into(), cause: cause.to_string() }
    }

    /// A piece at this offset from the centroid, where that part of the parent was and moving as it did.
    fn mover_at(&self, offset: Vec3, mass_kg: f32, is_loose: bool) -> Mover {
        let Velocity { linear, angular } = self.motion;
        let velocity = Velocity { linear: linear + angular.cross(offset), angular };
        Mover { position: self.pose.translation + offset, mass_kg, velocity, is_loose }
    }

    /// Swaps the body for the pieces, and says so.
    pub(crate) fn replace(self, world: &mut World, pieces: Vec<Piece>, cause: Cause) {
        let (Cause { point, impact, force, delay_frames }, breakable) = (cause, &self.breakable);
        let _span = info_span!("spawning").entered();
        let drawn = world.remove_resource::<DrawnPieces>();
        let piece_count = pieces.iter().filter(|piece| !piece.is_rest).count();
        let inheritance = Inheritance::from(world, self.entity);
        world.despawn(self.entity);

        let is_supported = breakable.has_support() && self.body_type == RigidBody::Fixed;
        let centroid = breakable.shape.centroid();
        let place = |piece: &Piece| {
            let offset = self.pose.rotation * (piece.shape().centroid() - centroid).as_vec3();
            self.mover_at(offset, breakable.mass_kg(piece.shape()), !piece.is_rest && !is_supported)
        };
        let mut movers: Vec<Mover> = pieces.iter().map(place).collect();
        if movers.iter().any(|mover| !mover.is_loose) {
            world.resource_mut::<LeftStanding>().0.push((self.entity, breakable.object()));
        }
        let bodies = if let Some(drawn) = &drawn {
            launching::launch(world, &self, drawn, cause);
            Vec::new()
        } else if is_supported {
            let known = pieces.iter().map(|piece| piece.touching.clone()).collect();
            let bodies = spawning::spawn(world, &self, &inheritance, pieces, &movers);
            support::bond(world, breakable, self.id, &bodies, known);
            support::damage(world, breakable.object(), point, force);
            bodies
        } else {
            force.exert(world, point, &mut movers);
            spawning::spawn(world, &self, &inheritance, pieces, &movers)
        };
        let drawn_cells = drawn.map(|drawn| drawn.cells).unwrap_or_default();
        world.trigger(Broke {
            object: breakable.name().into(),
            body: self.entity,
            depth: breakable.depth,
            by: force.source(),
            point,
            pieces: bodies,
            impact,
            piece_count: (piece_count + drawn_cells.len()) as u32,
            drawn_cells,
            delay_frames,
            breakable: self.breakable,
        });
    }
}
