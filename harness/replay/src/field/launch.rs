//! The cells of one break, and their initial velocities.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use shatterbench_destruction::{Broke, Particle, Shape};
use shatterbench_fracture::Pane;

use crate::flat::Flat;

/// The initial state of a break's pieces. `hit` and the velocities are in the coordinates of the flat pane that broke.
pub(super) struct Launch<'a> {
    pub whole: &'a Flat,
    pub cells: Vec<&'a Pane>,
    pub seed: u64,
    /// The pane's pose in the world.
    pub pose: Transform,
    pub hit: Vec3,
    /// The velocity that each cell inherits from the whole object.
    pub carried: Vec<Velocity>,
    /// The velocity that the hit adds to each cell.
    pub kicks: Vec<Velocity>,
}

impl<'a> Launch<'a> {
    /// Reads the initial state from a break, or returns `None` if another method made it. `body_pose` is the pose of
    /// the broken body's centroid.
    pub(super) fn of(broke: &'a Broke, body_pose: Transform) -> Option<Self> {
        let whole: &Flat = broke.breakable.prepared().data()?;
        let pose =
            body_pose * Transform::from_translation(-broke.breakable.shape().centroid().as_vec3()) * whole.placement;
        let undo = pose.rotation.inverse();
        let local = |linear: Vec3, angular: Vec3| Velocity { linear: undo * linear, angular: undo * angular };
        let kick =
            |it: &Particle| local(it.velocity.linear - it.carried.linear, it.velocity.angular - it.carried.angular);
        let cell = |it: &'a Particle| if let Shape::Pane(cell) = &it.shape { Some(&**cell) } else { None };
        Some(Self {
            whole,
            cells: broke.particles.iter().map(cell).collect::<Option<_>>()?,
            seed: broke.impact.seed,
            pose,
            hit: undo * (broke.point - pose.translation),
            carried: broke.particles.iter().map(|it| local(it.carried.linear, it.carried.angular)).collect(),
            kicks: broke.particles.iter().map(kick).collect(),
        })
    }
}
