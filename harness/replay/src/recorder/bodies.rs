//! Counts the bodies and triangles, and hashes the bodies' state.

use std::hash::Hasher;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BodyId, Breakable, Broke, Cleared};

use crate::ReplayError;
use crate::triangles::Triangles;

#[derive(Default)]
pub(super) struct BodyCounts {
    pub bodies: u32,
    pub awake_bodies: u32,
    pub triangles: u32,
}

pub(super) struct BodyCounter {
    meshes: QueryState<&'static Triangles>,
    breakables: QueryState<&'static Breakable>,
    rapier: QueryState<&'static RapierRigidBodySet>,
}

impl BodyCounter {
    pub(super) fn new(world: &mut World) -> Self {
        Self { meshes: world.query(), breakables: world.query(), rapier: world.query() }
    }

    pub(super) fn take(&mut self, world: &World) -> BodyCounts {
        let mut counts =
            BodyCounts { triangles: self.meshes.iter(world).map(|triangles| triangles.0).sum(), ..default() };
        counts.triangles += self.breakables.iter(world).map(Breakable::triangle_count).sum::<u32>();
        for (_, body) in self.rapier.iter(world).flat_map(|set| set.bodies.iter()).filter(|(_, body)| body.is_dynamic())
        {
            counts.bodies += 1;
            counts.awake_bodies += u32::from(!body.is_sleeping());
        }
        counts
    }
}

/// A running hash of the last state of each body that was removed as debris, and of each piece that never had a body.
/// Without it, all runs that clear their pieces would end with the same state hash.
#[derive(Resource, Default)]
pub(super) struct RemovedBodiesHash(fnv::FnvHasher);

impl RemovedBodiesHash {
    pub(super) fn note_debris(
        cleared: On<Cleared>,
        bodies: Query<(&BodyId, &Transform, &Velocity)>,
        mut departed: ResMut<Self>,
    ) {
        if let Ok((&id, pose, velocity)) = bodies.get(cleared.body) {
            hash_body(&mut departed.0, id, pose, velocity);
        }
    }

    pub(super) fn note_particles(broke: On<Broke>, ids: Query<&BodyId>, mut departed: ResMut<Self>) {
        for (particle, &id) in broke.particles.iter().zip(ids.get(broke.body).into_iter().cycle()) {
            hash_body(&mut departed.0, id, &Transform::from_translation(particle.position), &particle.velocity);
        }
    }
}

/// Adds a body's state to a hash, and returns whether that state is finite.
fn hash_body(hasher: &mut fnv::FnvHasher, id: BodyId, pose: &Transform, velocity: &Velocity) -> bool {
    hasher.write(&id.get().to_le_bytes());
    let vectors = [pose.translation, velocity.linear, velocity.angular].into_iter().flat_map(<[f32; 3]>::from);
    vectors.chain(pose.rotation.to_array()).inspect(|value| hasher.write(&value.to_le_bytes())).all(f32::is_finite)
}

/// Returns the FNV-1a hash of the bits of every body's pose and velocity, or an error if any is not finite.
pub(crate) fn state_hash(world: &mut World) -> Result<String, ReplayError> {
    let mut hasher = fnv::FnvHasher::with_key(world.resource::<RemovedBodiesHash>().0.finish());
    for (&id, pose, velocity) in world.query::<(&BodyId, &Transform, &Velocity)>().iter(world).sort::<&BodyId>() {
        if !hash_body(&mut hasher, id, pose, velocity) {
            return Err(ReplayError::NotFinite);
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}
