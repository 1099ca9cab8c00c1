//! The one place where a body becomes its pieces. Every method goes through here.

use std::hash::Hasher;

use bevy::ecs::entity::EntityHashMap;
use bevy::log::tracing::span::EnteredSpan;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use smallvec::smallvec;

use super::blowout::blow_out;
use super::{joints, spawning};
use crate::budget::waiting::FractureJob;
use crate::cause::Cause;
use crate::dislodging::dislodge;
use crate::force::{Force, Mover};
use crate::job::{Job, in_frame};
use crate::material::MaterialSwaps;
use crate::motion::motion_of;
use crate::pose::centroid_pose;
use crate::record::Cracks;
use crate::shape::offset_from;
use crate::{
    Blast, BodyId, BreakRecord, Breakable, Broke, DestructionError, Frozen, Methods, Particle, Piece, method, structure,
};

/// A piece of a partial fracture is a chip if it is within this distance of the hit, in multiples of `radius`. A piece
/// whose centroid is farther away has only been cut off.
const CHIP_RADII: f64 = 1.5;

/// The bodies that have broken in this step and left pieces standing, with those pieces.
#[derive(Resource, Default)]
pub(super) struct LeftStanding(pub EntityHashMap<Vec<Entity>>);

/// The fractures that have been run in parallel in this step, by the body that each is to replace.
#[derive(Resource, Default)]
pub(super) struct ParallelFractures(pub EntityHashMap<(BreakRecord, FractureJob)>);

/// A snapshot of a body that is about to be replaced by its pieces.
#[derive(Clone)]
pub(crate) struct Parent {
    pub entity: Entity,
    id: BodyId,
    /// The body's type. It is `None` if the entity has no `RigidBody`, and follows its parent entity.
    body_type: Option<RigidBody>,
    pub breakable: Breakable,
    /// The pose of the body's centroid.
    pub pose: Transform,
    motion: Velocity,
}

impl Parent {
    /// Takes a snapshot of an entity. Returns `None` if it is not breakable, or is gone.
    pub(crate) fn of(world: &World, entity: Entity) -> Option<Self> {
        let body = world.get_entity(entity).ok()?;
        Some(Self {
            entity,
            id: *body.get()?,
            body_type: if body.contains::<Frozen>() { Some(RigidBody::Dynamic) } else { body.get().copied() },
            breakable: body.get::<Breakable>()?.clone(),
            pose: centroid_pose(world, entity),
            motion: motion_of(world, entity),
        })
    }

    pub(crate) fn body(&self) -> (Entity, &Breakable) {
        (self.entity, &self.breakable)
    }

    /// Returns the record of this body's break by a cause. The seed is a hash of the plugin's seed and the body's id.
    pub(super) fn record_of(&self, cause: Cause, cracks: Cracks) -> BreakRecord {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.breakable.seed().to_le_bytes());
        hasher.write(&self.id.get().to_le_bytes());
        let local = |point| offset_from(&self.pose, point);
        let force = cause.force.mapped(self.pose.rotation.inverse(), local);
        BreakRecord { body: self.breakable.lineage, offset: local(cause.point), seed: hasher.finish(), cracks, force }
    }

    /// Returns the record of a break at a world-space point whose force is not yet known. The force does not affect the
    /// pieces' shapes.
    pub(crate) fn record_at(&self, point: Vec3, cracks: Cracks) -> BreakRecord {
        self.record_of(Cause::new(point, Force::Crash, None), cracks)
    }

    /// Opens the tracing span that covers this body's whole break, so that a trace shows what each object costs.
    pub(super) fn enter_span(&self) -> EnteredSpan {
        info_span!("break", object = self.breakable.name()).entered()
    }

    /// Returns a closure that makes the body's pieces, on any thread.
    pub(crate) fn fracture(
        &self,
        world: &World,
        record: &BreakRecord,
    ) -> impl FnOnce() -> Result<Option<Vec<Piece>>, String> + Send + use<> {
        let method = world.resource::<Methods>().of(&self.breakable).clone();
        let (breakable, record) = (self.breakable.clone(), record.clone());
        move || method::fracture(&*method, &breakable, &record)
    }

    /// Swaps the body for its pieces. They come from `job` or from a parallel fracture if there is one, and are made
    /// here otherwise.
    pub(super) fn break_now(
        self,
        world: &mut World,
        (record, job): (BreakRecord, Option<FractureJob>),
        cause: Cause,
        delay_frames: Option<u32>,
    ) -> Result<(), DestructionError> {
        let in_parallel = world.resource_mut::<ParallelFractures>().0.remove(&self.entity);
        let in_parallel = in_parallel.filter(|(expected, _)| expected.has_pieces_of(&record)).map(|(_, job)| job);
        let pieces = job.or(in_parallel).map(Job::finish).map(Result::flatten);
        let pieces = pieces.unwrap_or_else(|| in_frame(self.fracture(world, &record)));
        if let Some(pieces) = pieces.map_err(|cause| self.failure(cause))? {
            self.replace(world, pieces, record, cause, delay_frames);
        }
        Ok(())
    }

    fn failure(&self, cause: String) -> DestructionError {
        DestructionError::Method { object: self.breakable.name().into(), cause }
    }

    /// Returns a piece's mass, and the position and velocity that its part of the body has.
    fn mover_of(&self, piece: &Piece, is_bonded: bool) -> Mover {
        let ((centroid, volume), Velocity { linear, angular }) = (piece.centroid_and_volume(), self.motion);
        let offset = self.pose.rotation * (centroid - self.breakable.shape.centroid()).as_vec3();
        Mover {
            position: self.pose.translation + offset,
            mass_kg: self.breakable.mass_kg(volume),
            velocity: Velocity { linear: linear + angular.cross(offset), angular },
            is_loose: piece.is_particle() || !(piece.is_remainder() || is_bonded),
        }
    }

    /// Returns whether a piece of a partial fracture comes from the crater.
    fn is_chip(&self, piece: &Piece, hit: DVec3) -> bool {
        let settings = self.breakable.settings();
        let offset = DVec3::select(settings.axes.to_array().into(), piece.shape().centroid() - hit, DVec3::ZERO);
        !piece.is_remainder() && settings.radius.is_some_and(|radius| offset.length() <= CHIP_RADII * radius)
    }

    /// Spawns the pieces, triggers [`Broke`], and despawns the body.
    fn replace(
        mut self,
        world: &mut World,
        mut pieces: Vec<Piece>,
        record: BreakRecord,
        cause: Cause,
        delay_frames: Option<u32>,
    ) {
        let _span = info_span!("spawning").entered();
        if self.breakable.generation == 0 {
            self.breakable.material_swaps = MaterialSwaps::find(world, &self.breakable.whole.meshes);
        }
        let piece_count = pieces.iter().filter(|piece| !piece.is_remainder()).count() as u32;
        let (is_supported, impact) = (structure::is_member(world, self.entity), record.impact_on(&self.breakable));
        let has_rest = piece_count as usize != pieces.len();

        let loose_particles: Vec<Piece> = pieces.extract_if(.., |piece| piece.is_particle()).collect();
        let is_chip = |piece: &Piece| has_rest && self.is_chip(piece, impact.position);
        let chips: Vec<usize> = (0..pieces.len()).filter(|index| is_chip(&pieces[*index])).collect();
        let mover = |piece| self.mover_of(piece, is_supported && !is_chip(piece));
        let mut movers: Vec<Mover> = pieces.iter().chain(&loose_particles).map(mover).collect();
        let carried: Vec<Velocity> = movers[pieces.len()..].iter().map(|mover| mover.velocity).collect();
        cause.force.exert(cause.point, &mut movers);
        let thrown = loose_particles.iter().zip(movers.drain(pieces.len()..)).zip(carried);
        let particle = |((piece, mover), carried): ((&Piece, Mover), _)| Particle {
            shape: piece.shape().clone(),
            position: mover.position,
            carried,
            velocity: mover.velocity,
        };
        let particles = thrown.map(particle).collect();

        let known =
            (is_supported && !has_rest).then(|| pieces.iter().map(|piece| piece.touching.clone()).collect()).flatten();
        let origin = spawning::BrokenBody {
            entity: self.entity,
            breakable: &self.breakable,
            body_type: self.body_type,
            rotation: self.pose.rotation,
            velocity: self.motion.linear,
            seed: record.seed,
        };
        let bodies = spawning::spawn(world, &origin, pieces, &movers);
        let object = self.breakable.object();
        chips.into_iter().for_each(|it| dislodge(world, bodies[it], smallvec![object], self.motion.linear, cause));
        let standing: Vec<Entity> = bodies.iter().zip(&movers).filter(|it| !it.1.is_loose).map(|it| *it.0).collect();
        if is_supported {
            structure::replace(world, self.entity, &standing, known);
            if let Force::Blast { position, radius, energy_j, .. } = cause.force {
                blow_out(world, object, &standing, Blast { position, radius, energy_j, by: cause.by }, cause.point);
            } else {
                structure::damage(world, object, cause);
            }
        }
        if !standing.is_empty() {
            world.resource_mut::<LeftStanding>().0.insert(self.entity, standing);
        }
        joints::pass_on(world, self.entity, &bodies);

        world.trigger(Broke {
            body: self.entity,
            object: self.breakable.name().into(),
            depth: self.breakable.depth,
            by: cause.by,
            point: cause.point,
            pieces: bodies,
            particles,
            piece_count,
            impact,
            record,
            delay_frames,
            breakable: self.breakable,
        });
        world.flush();
        // An observer may have despawned the body.
        let _ = world.try_despawn(self.entity);
    }
}
