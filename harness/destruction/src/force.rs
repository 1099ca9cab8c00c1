//! How the pieces of a break are set moving, and how a ball gets through them.

use std::f32::consts::PI;

use bevy::math::FloatPow;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use serde::{Deserialize, Serialize};

use crate::Breakable;
use crate::motion::motion_of;
use crate::pose::centroid_pose;

/// A piece right at the hit leaves with this share of the ball's speed.
const PIECE_SPEED_SHARE: f32 = 0.4;
/// The most of its momentum that a ball gives up in one break.
const MAX_MOMENTUM_SHARE: f32 = 0.3;
/// The push has fallen to a quarter this many ball radii from the hit.
const PUSH_RADII: f32 = 2.0;
/// A ball that only grazes an object would otherwise pass through its pieces for ever.
pub(crate) const MAX_PASSING_S: f32 = 5.0;

/// The share of a blast's energy at a body that becomes motion.
const THROWN_SHARE: f32 = 0.1;
/// In m/s. Air would soon slow a faster splinter, and nothing here does.
const MAX_THROWN_SPEED: f32 = 30.0;

/// How a break sets its pieces moving.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub(crate) enum Force {
    Ball(Blow),
    /// The pieces leave the hit at this speed.
    Burst {
        speed: f32,
    },
    /// A collision adds nothing, since the physics has already dealt with it.
    Crash,
    /// The two sides of the plane with this unit normal part at this speed.
    Cut {
        normal: Vec3,
        speed: f32,
    },
    /// A blast of `energy_j` throws the pieces with a share of the energy that has arrived at the body.
    Blast {
        position: Vec3,
        radius: f32,
        energy_j: f32,
        arrived_j: f32,
    },
}

/// A ball as it meets a body.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub(crate) struct Blow {
    pub radius: f32,
    mass_kg: f32,
    /// The ball's velocity, relative to the body.
    pub approach: Vec3,
    /// From the hit to where the ball leaves the body.
    pub way_through: Vec3,
    /// Whether the body is so thin that the ball is only ever near the hit.
    is_thin: bool,
}

/// A piece that a force acts on.
pub(crate) struct Mover {
    pub position: Vec3,
    pub mass_kg: f32,
    pub velocity: Velocity,
    pub is_loose: bool,
}

impl Mover {
    /// A breakable body, as it is now.
    pub(crate) fn of(world: &World, body: Entity) -> Self {
        let mass_kg = world.get::<Breakable>(body).map_or(0.0, |piece| piece.mass_kg(piece.shape.volume()));
        let position = centroid_pose(world, body).translation;
        Self { position, mass_kg, velocity: motion_of(world, body), is_loose: true }
    }
}

impl Force {
    /// Returns it in another frame, given how that turns a direction and places a point.
    pub(crate) fn mapped(mut self, turn: Quat, place: impl Fn(Vec3) -> Vec3) -> Self {
        match &mut self {
            Self::Ball(blow) => (blow.approach, blow.way_through) = (turn * blow.approach, turn * blow.way_through),
            Self::Cut { normal, .. } => *normal = turn * *normal,
            Self::Blast { position, .. } => *position = place(*position),
            Self::Burst { .. } | Self::Crash => {}
        }
        self
    }

    /// Whether it would give pieces finite velocities. One that was sent over a network may not.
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

    /// Pushes the loose movers.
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

/// Shares the energy out by how large each looks from the centre.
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
    /// Returns the blow on a body that is turned by `rotation`, and the time for which the ball has to pass through its
    /// loose pieces to get clear of those that it pushes along.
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

    /// Returns the share of its momentum that the ball gives to this depth of a body. It is worked out as if the body
    /// broke into dust, so that it is the same whatever pieces a method makes.
    pub(crate) fn momentum_share(&self, body: &Breakable, depth_m: f32) -> f32 {
        let in_reach = f64::from(depth_m * PI * (PUSH_RADII * self.radius).squared()).min(body.shape.volume());
        (PIECE_SPEED_SHARE * body.mass_kg(in_reach) / self.mass_kg).min(MAX_MOMENTUM_SHARE)
    }

    /// Pushes the pieces in the ball's way along with it.
    ///
    /// A piece that it goes through whole comes with the share of the ball's momentum that its matter takes, and gets at
    /// least that.
    pub(crate) fn push(&self, hit: Vec3, mut movers: Vec<(&mut Mover, f32)>) {
        let reach_squared = (PUSH_RADII * self.radius).squared();
        // In a vase the ball goes on to the far wall, so what counts is the distance from its line.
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
