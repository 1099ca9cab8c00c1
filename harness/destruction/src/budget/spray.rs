//! Grains that leave a break by the dozen, faster than their own length a step, pass through each other until they slow.
//!
//! Rapier sweeps such a grain only against what is fixed, so it would find their contacts by chance. But hundreds of
//! them fly as one cloud, each in the broad phase's margin of dozens, and that took ten times the rest of the step.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::components::body::Spraying;
use crate::{Debris, Limits};

/// It is there if something in the level does not collide with the limits' `simple_group`.
#[derive(Resource)]
pub(crate) struct GroupIsFiltered;

pub(super) fn end_spraying(
    mut commands: Commands,
    grains: Query<(Entity, &Spraying, &Velocity, Option<&CollisionGroups>)>,
) {
    for (grain, spraying, velocity, groups) in &grains {
        if groups != Some(&spraying.groups) {
            // The game has given it groups of its own.
            commands.entity(grain).try_remove::<Spraying>();
        } else if velocity.linear.length() < spraying.least_speed {
            commands.entity(grain).try_insert(CollisionGroups::default()).try_remove::<Spraying>();
        }
    }
}

/// A level that filters out the grains' group would let them fall through.
pub(super) fn note_groups(
    inserted: On<Insert, CollisionGroups>,
    level: Query<&CollisionGroups, Without<Debris>>,
    limits: Res<Limits>,
    mut commands: Commands,
) {
    if level.get(inserted.entity).is_ok_and(|groups| !groups.filters.contains(limits.simple_group)) {
        commands.insert_resource(GroupIsFiltered);
    }
}
