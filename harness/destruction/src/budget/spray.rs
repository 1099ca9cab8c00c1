//! Lets a spray of small, fast pieces pass through each other until they slow down.
//!
//! A spray is dozens of pieces that each move more than their own length in a step. Rapier sweeps such a piece only
//! against fixed colliders, so it finds their contacts with each other only by chance. But in a cloud of hundreds, each
//! is within the broad phase's margin of dozens, and those pairs cost ten times the rest of the step.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::components::body::Spraying;
use crate::{Debris, Limits};

/// A resource that exists if some collider of the level filters out the limits' `simple_group`.
#[derive(Resource)]
pub(crate) struct GroupIsFiltered;

pub(super) fn end_spraying(
    mut commands: Commands,
    grains: Query<(Entity, &Spraying, &Velocity, Option<&CollisionGroups>)>,
) {
    for (grain, spraying, velocity, groups) in &grains {
        if groups != Some(&spraying.groups) {
            // The game has given the piece groups of its own.
            commands.entity(grain).try_remove::<Spraying>();
        } else if velocity.linear.length() < spraying.least_speed {
            commands.entity(grain).try_insert(CollisionGroups::default()).try_remove::<Spraying>();
        }
    }
}

/// Turns spraying off when a collider of the level filters out the spray's group, since the pieces would fall through
/// it.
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
