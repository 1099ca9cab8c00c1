//! The bodies' counts, and the hash of their state.

use std::hash::Hasher;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BodyId, Cleared, Triangles};

use crate::ReplayError;

#[derive(Default)]
pub(super) struct Counts {
    pub bodies: u32,
    pub awake_bodies: u32,
    pub triangles: u32,
}

pub(super) struct Census {
    meshes: QueryState<&'static Triangles>,
    rapier: QueryState<&'static RapierRigidBodySet>,
}

impl Census {
    pub(super) fn new(world: &mut World) -> Self {
        Self { meshes: world.query(), rapier: world.query() }
    }

    pub(super) fn take(&mut self, world: &World) -> Counts {
        let mut counts = Counts { triangles: self.meshes.iter(world).map(|triangles| triangles.0).sum(), ..default() };
        for (_, body) in self.rapier.iter(world).flat_map(|set| set.bodies.iter()).filter(|(_, body)| body.is_dynamic())
        {
            counts.bodies += 1;
            counts.awake_bodies += u32::from(!body.is_sleeping());
        }
        counts
    }
}

/// The hash of the bodies that were removed as debris or only drawn, as each was then. Without it, scenes that
/// clear all their pieces would all end alike.
#[derive(Resource, Default)]
pub(super) struct Departed(fnv::FnvHasher);

impl Departed {
    pub(super) fn note(cleared: On<Cleared>, mut departed: ResMut<Self>) {
        hash_body(&mut departed.0, cleared.id, &cleared.pose, &cleared.velocity);
    }
}

/// Returns whether the state is finite.
fn hash_body(hasher: &mut fnv::FnvHasher, id: BodyId, pose: &Transform, velocity: &Velocity) -> bool {
    hasher.write(&id.get().to_le_bytes());
    let vectors = [pose.translation, velocity.linear, velocity.angular].into_iter().flat_map(<[f32; 3]>::from);
    vectors.chain(pose.rotation.to_array()).inspect(|value| hasher.write(&value.to_le_bytes())).all(f32::is_finite)
}

/// FNV-1a over the bits of every body's pose and velocity.
pub(crate) fn state_hash(world: &mut World) -> Result<String, ReplayError> {
    let mut hasher = fnv::FnvHasher::with_key(world.resource::<Departed>().0.finish());
    for (&id, pose, velocity) in world.query::<(&BodyId, &Transform, &Velocity)>().iter(world).sort::<&BodyId>() {
        if !hash_body(&mut hasher, id, pose, velocity) {
            return Err(ReplayError::NotFinite);
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}
