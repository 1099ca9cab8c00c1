//! Faster shapes and contacts for pieces.

use bevy::prelude::*;
use bevy_rapier3d::plugin::RapierBevyComponentApply;
use bevy_rapier3d::prelude::*;

use crate::colliders::{CachedShape, narrow_phase_for_pieces};
use crate::schedule::add_among_rapier;

/// Gives Rapier hulls that cache their mass and bounds, and a faster contact search for the pieces of flat panes.
///
/// The search replaces any query dispatcher in a new context. A context that already has contacts, as a restored one
/// does, is left as it is. The game still sees an ordinary `ConvexPolyhedron` in a piece's `Collider`.
#[derive(Debug, Default)]
pub struct ShardContactsPlugin;

impl Plugin for ShardContactsPlugin {
    fn build(&self, app: &mut App) {
        app.add_observer(install_contact_search);
        add_among_rapier(app, |_, schedule| {
            schedule.add_systems(swap_in.after(RapierBevyComponentApply).in_set(PhysicsSet::SyncBackend));
        });
    }
}

fn install_contact_search(added: On<Add, RapierContextSimulation>, mut all: Query<&mut RapierContextSimulation>) {
    let Ok(mut simulation) = all.get_mut(added.entity) else { return };
    let known = &simulation.narrow_phase;
    if known.contact_graph().raw_graph().raw_nodes().is_empty()
        && known.intersection_graph().raw_graph().raw_nodes().is_empty()
    {
        simulation.narrow_phase = narrow_phase_for_pieces();
    }
}

/// The colliders whose shape Rapier's plugin has just copied out of the component, and which therefore need their
/// cached shape.
type Copied = Or<(Changed<Collider>, Added<RapierColliderHandle>)>;

fn swap_in(
    pieces: Query<(&CachedShape, &Collider, &RapierColliderHandle, &RapierContextEntityLink), Copied>,
    mut contexts: Query<&mut RapierContextColliders>,
) {
    for (cached, collider, handle, link) in &pieces {
        if let Some(shape) = cached.standing_for(collider)
            && let Ok(mut context) = contexts.get_mut(link.0)
            && let Some(collider) = context.colliders.get_mut(handle.0)
        {
            collider.set_shape(shape);
        }
    }
}
