//! Keeps Rapier's CCD from sweeping against a collider that has gone.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::Breakable;
use crate::schedule::add_among_rapier;

/// Empties Rapier's list of fixed colliders when a breakable's collider is removed.
///
/// Rapier renews that list only in a step in which something is fast. If the pieces gather speed a step later, it
/// panics on the collider that they have replaced.
#[derive(Debug, Default)]
pub struct CcdCachePlugin;

#[derive(Resource, Default)]
struct IsStale(bool);

impl Plugin for CcdCachePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<IsStale>().add_observer(note_removal);
        add_among_rapier(app, |_, schedule| {
            schedule.add_systems(reset.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation));
        });
    }
}

fn note_removal(
    removed: On<Remove, RapierColliderHandle>,
    breakables: Query<(), With<Breakable>>,
    mut stale: ResMut<IsStale>,
) {
    stale.0 |= breakables.contains(removed.entity);
}

fn reset(mut stale: ResMut<IsStale>, mut simulations: Query<&mut RapierContextSimulation>) {
    if std::mem::take(&mut stale.0) {
        simulations.iter_mut().for_each(|mut simulation| simulation.ccd_solver = default());
    }
}
