//! What strikes a body, in the world.

use bevy::prelude::*;

use crate::force::Force;

#[derive(Clone, Copy)]
pub(crate) struct Cause {
    pub point: Vec3,
    pub force: Force,
    /// The entity that the events name as having struck. For a ball's force it is the ball.
    pub by: Option<Entity>,
}

impl Cause {
    pub(crate) fn new(point: Vec3, force: Force, by: Option<Entity>) -> Self {
        Self { point, force, by }
    }
}
