//! What strikes a body, in the world.

use bevy::prelude::*;

use crate::Projectile;
use crate::force::{Force, Mover};
use crate::motion::{motion_of, set_motion};

#[derive(Clone, Copy)]
pub(crate) struct Cause {
    pub point: Vec3,
    pub force: Force,
    /// The entity that the events name as having struck. For a ball's force it is the ball.
    pub by: Option<Entity>,
    /// Whether the force acts some steps after the hit, when a ball may have slowed or stopped.
    pub is_late: bool,
}

impl Cause {
    pub(crate) fn new(point: Vec3, force: Force, by: Option<Entity>) -> Self {
        Self { point, force, by, is_late: false }
    }

    /// Pushes the loose movers, and takes their momentum from the ball if there is one.
    pub(crate) fn exert(self, world: &mut World, movers: &mut [Mover]) {
        let lost = self.force.exert(self.point, movers);
        let ball = self.by.filter(|ball| world.get::<Projectile>(*ball).is_some());
        if let (Force::Ball(blow), Some(ball)) = (self.force, ball) {
            let mut motion = motion_of(world, ball);
            let speed_left = (motion.linear.dot(blow.approach) / blow.approach.length_squared()).clamp(0.0, 1.0);
            motion.linear -= lost * if self.is_late { speed_left } else { 1.0 };
            set_motion(world, ball, motion);
        }
    }
}
