//! The point at which two colliders have pushed each other.

use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierContext;
use bevy_rapier3d::rapier::geometry::ContactPair;

pub(crate) struct Touch {
    pub colliders: [Entity; 2],
    pub point: Vec3,
    /// The contact normal, which points from the first collider to the second.
    pub normal: Vec3,
}

/// Returns the deepest contact of a pair, if the pair has exchanged an impulse in the last substep.
pub(crate) fn touch_of(rapier: &RapierContext, pair: &ContactPair) -> Option<Touch> {
    let (manifold, contact) = (pair.total_impulse_magnitude() > 0.0).then(|| pair.find_deepest_contact())??;
    // On a compound, the point is in its part's frame.
    let on_collider = manifold.subshape_pos1().map_or(contact.local_p1, |part| *part * contact.local_p1);
    let point = *rapier.colliders.colliders.get(pair.collider1)?.position() * on_collider;
    let colliders =
        [rapier.colliders.collider_entity(pair.collider1)?, rapier.colliders.collider_entity(pair.collider2)?];
    Some(Touch { colliders, point, normal: manifold.data.normal })
}
