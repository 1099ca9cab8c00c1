//! How the pieces of a break are set moving, and how a ball gets through them.

use std::f32::consts::PI;

use bevy::math::FloatPow;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use serde::{Deserialize, Serialize};

use crate::Breakable;
use crate::motion::motion_of;
use crate::pose::centroid_pose;

/// The share of the ball's speed that a piece right at the hit leaves with.
const PIECE_SPEED_SHARE: f32 = 0.4;
/// The largest share of its momentum that a ball gives up in one break.
const MAX_MOMENTUM_SHARE: f32 = 0.3;
/// The distance from the hit, in ball radii, at which the push on a piece has fallen to a quarter.
const PUSH_RADII: f32 = 2.0;
/// The longest time for which a ball passes through an object's pieces. A grazing ball would otherwise do so for ever.
pub(crate) const MAX_PASSING_S: f32 = 5.0;

/// The share of the blast energy reaching a body that becomes kinetic energy.
const THROWN_SHARE: f32 = 0.1;
/// The most speed that a blast adds to a piece, in m/s. Air would soon slow a faster splinter, but no drag is
/// simulated.
const MAX_THROWN_SPEED: f32 = 30.0;

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub(crate) enum Force {
    Ball(Blow),
    /// The pieces move away from the hit at this speed, in m/s.
    Burst {
        speed: f32,
    },
    /// The pieces get no push, since Rapier has already resolved the collision.
    Crash,
    /// The two sides of the plane with this unit normal separate at this speed, in m/s.
    Cut {
        normal: Vec3,
        speed: f32,
    },
    /// A blast of `energy_j` throws the pieces with a share of `arrived_j`, the energy that has reached the body.
    Blast {
        position: Vec3,
        radius: f32,
        energy_j: f32,
        arrived_j: f32,
    },
}

/// The state of a ball at the moment that it hits a body.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub(crate) struct Blow {
    pub radius: f32,
    mass_kg: f32,
    /// The ball's velocity, relative to the body.
    pub approach: Vec3,
    /// The vector from the hit to the point where the ball leaves the body.
    pub way_through: Vec3,
    /// Whether the body is a flat pane, which the ball touches only near the hit.
    is_thin: bool,
}

/// A piece that a [`Force`] can push.
pub(crate) struct Mover {
    pub position: Vec3,
    pub mass_kg: f32,
    pub velocity: Velocity,
    pub is_loose: bool,
}

impl Mover {
    pub(crate) fn of(world: &World, body: Entity) -> Self {
        let mass_kg = world.get::<Breakable>(body).map_or(0.0, |piece| piece.mass_kg(piece.shape.volume()));
        let position = centroid_pose(world, body).translation;
        Self { position, mass_kg, velocity: motion_of(world, body), is_loose: true }
    }
}

impl Force {
    /// Returns the force in another coordinate frame. `turn` rotates directions into that frame, and `place` maps
    /// points.
    pub(crate) fn mapped(mut self, turn: Quat, place: impl Fn(Vec3) -> Vec3) -> Self {
        match &mut self {
            Self::Ball(blow) => (blow.approach, blow.way_through) = (turn * blow.approach, turn * blow.way_through),
            Self::Cut { normal, .. } => *normal = turn * *normal,
            Self::Blast { position, .. } => *position = place(*position),
            Self::Burst { .. } | Self::Crash => {}
        }
        self
    }

    /// Returns whether the force would give pieces finite velocities. A force that was sent over a network may not.
    pub(crate) fn is_usable(self) -> bool {
        let is_positive = |size: f32| size.is_finite() && size > 0.0;
        match self {
            Self::Ball(Blow { radius, mass_kg, approach, way_through, .. }) => {
                is_positive(radius) && is_positive(mass_kg) && approach.is_finite() && way_through.is_finite()
            }
            Self::Burst { speed } => speed.is_finite(),
            Self::Crash => true,
            Self::Cut { normal, speed } => normal.is_finite() && speed.is_finite(),
            Self::Blast { position, radius, energy_j, arrived_j } => {
                position.is_finite() && [radius, energy_j, arrived_j].into_iter().all(is_positive)
            }
        }
    }

    pub(crate) fn exert(self, point: Vec3, movers: &mut [Mover]) {
        let loose = movers.iter_mut().filter(|mover| mover.is_loose);
        match self {
            Self::Ball(blow) => blow.push(point, loose.map(|mover| (mover, 0.0)).collect()),
            Self::Crash => {}
            Self::Blast { position, arrived_j, .. } => throw(position, THROWN_SHARE * arrived_j, loose.collect()),
            Self::Burst { speed } => {
                loose.for_each(|mover| mover.velocity.linear += (mover.position - point).normalize_or_zero() * speed)
            }
            Self::Cut { normal, speed } => loose.for_each(|mover| {
                mover.velocity.linear += normal * (speed / 2.0).copysign(normal.dot(mover.position - point))
            }),
        }
    }
}

/// Throws the movers away from the centre, sharing the energy in proportion to the solid angle of each.
fn throw(centre: Vec3, energy_j: f32, movers: Vec<&mut Mover>) {
    let weight =
        |mover: &Mover| libm::powf(mover.mass_kg, 2.0 / 3.0) / mover.position.distance_squared(centre).max(1e-4);
    let per_weight = energy_j / movers.iter().map(|mover| weight(mover)).sum::<f32>();
    for mover in movers {
        let speed = (2.0 * per_weight * weight(mover) / mover.mass_kg).sqrt().min(MAX_THROWN_SPEED);
        mover.velocity.linear += (mover.position - centre).normalize_or(Vec3::Y) * speed;
    }
}

impl Blow {
    /// Returns a ball's blow on a body with this rotation. Also returns the time in seconds for which the ball must
    /// pass through the body's loose pieces, to get clear of those that it pushes along.
    pub(crate) fn on(body: &Breakable, rotation: Quat, radius: f32, mass_kg: f32, approach: Vec3) -> (Self, f32) {
        let way = approach.normalize_or_zero();
        let (depth_m, speed) = match body.flat_pane() {
            Some(pane) => (pane.thickness() as f32, approach.dot(rotation * Vec3::Z).abs()),
            None => (body.shape.size().as_vec3().dot((rotation.inverse() * way).abs()), approach.length()),
        };
        let gain_on_pieces = speed * (1.0 - MAX_MOMENTUM_SHARE - PIECE_SPEED_SHARE);
        let passing_s = ((2.0 * radius + depth_m) / gain_on_pieces).min(MAX_PASSING_S);
        (Self { radius, mass_kg, approach, way_through: way * depth_m, is_thin: body.flat_pane().is_some() }, passing_s)
    }

    /// Returns the share of its momentum that the ball loses in passing through this depth of a body. The body is
    /// treated as dust, so that the result is the same whatever pieces a method makes.
    pub(crate) fn momentum_share(&self, body: &Breakable, depth_m: f32) -> f32 {
        let in_reach = f64::from(depth_m * PI * (PUSH_RADII * self.radius).squared()).min(body.shape.volume());
        (PIECE_SPEED_SHARE * body.mass_kg(in_reach) / self.mass_kg).min(MAX_MOMENTUM_SHARE)
    }

    /// Pushes the pieces near the ball's path in the ball's direction.
    ///
    /// Each mover is paired with the least share of the ball's momentum that it is to get. That share is above zero
    /// only for a piece that the ball passes through without breaking it.
    pub(crate) fn push(&self, hit: Vec3, mut movers: Vec<(&mut Mover, f32)>) {
        let reach_squared = (PUSH_RADII * self.radius).squared();
        // In a thick or hollow body the ball travels on past the hit, so distances are measured from its line of
        // flight.
        let line = if self.is_thin { Vec3::ZERO } else { self.approach.normalize_or_zero() };
        let arm_of = |mover: &Mover| {
            let arm = hit - mover.position;
            arm - line * arm.dot(line)
        };
        for (mover, share) in &mut movers {
            let by_distance = PIECE_SPEED_SHARE / (1.0 + arm_of(mover).length_squared() / reach_squared).squared();
            *share = by_distance.max((*share * self.mass_kg / mover.mass_kg).min(PIECE_SPEED_SHARE));
        }
        let moved_kg: f32 = movers.iter().map(|(mover, speed_share)| mover.mass_kg * speed_share).sum();
        let scale = (MAX_MOMENTUM_SHARE * self.mass_kg / moved_kg).min(1.0);
        for (mover, speed_share) in movers {
            let (kick, arm) = (self.approach * (scale * speed_share), arm_of(mover));
            // The side nearer to the hit leads, so the piece tumbles.
            mover.velocity.angular += arm.cross(kick) / (arm.length_squared() + reach_squared);
            mover.velocity.linear += kick;
        }
    }
}
