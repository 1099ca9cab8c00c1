//! Gives Rapier a hull that keeps its answers, while the game sees an ordinary `ConvexPolyhedron` in the `Collider`.

use bevy::prelude::*;
use bevy_rapier3d::plugin::RapierBevyComponentApply;
use bevy_rapier3d::prelude::*;

use super::colliders::CachedShape;

pub(super) fn add_to(schedule: &mut Schedule) {
    schedule.add_systems(swap_in.after(RapierBevyComponentApply).in_set(PhysicsSet::SyncBackend));
}

/// Rapier's plugin copies the shape out of the component in just these cases.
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
