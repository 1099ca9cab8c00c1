//! The cause of a break: where a body is struck, with what force and by whom, in world space.

use bevy::prelude::*;

use crate::force::Force;

#[derive(Clone, Copy)]
pub(crate) struct Cause {
    pub point: Vec3,
    pub force: Force,
    /// The entity that events name as the striker. For [`Force::Ball`] it is the projectile, or the shooter of a
    /// hitscan round.
    pub by: Option<Entity>,
}

impl Cause {
    pub(crate) fn new(point: Vec3, force: Force, by: Option<Entity>) -> Self {
        Self { point, force, by }
    }
}
