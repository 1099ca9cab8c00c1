//! Keeps Rapier's CCD from sweeping against a collider that has gone.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::Breakable;
use crate::schedule::add_among_rapier;

/// Empties Rapier's list of fixed colliders when a breakable is despawned.
///
/// Rapier renews that list only in a step in which something is fast. If the pieces gather speed a step later, it
/// panics on the collider that they have replaced.
#[derive(Debug, Default)]
pub struct CcdCachePlugin;

impl Plugin for CcdCachePlugin {
    fn build(&self, app: &mut App) {
        add_among_rapier(app, |_, schedule| {
            schedule.add_systems(reset.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation));
        });
    }
}

fn reset(mut removed: RemovedComponents<Breakable>, mut simulations: Query<&mut RapierContextSimulation>) {
    if !removed.is_empty() {
        removed.clear();
        simulations.iter_mut().for_each(|mut simulation| simulation.ccd_solver = default());
    }
}
