//! How the pieces of a break are set moving, and how a ball gets through them.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::physics::pose::centroid_pose;
use crate::schedule::Step;
use crate::{Blast, Breakable, Cut, Projectile, Strike};

/// A piece right at the hit leaves with this share of the ball's speed.
const PIECE_SPEED_SHARE: f32 = 0.4;
/// The most of its momentum that a ball gives up in one break.
const MAX_MOMENTUM_SHARE: f32 = 0.3;
/// The push has fallen to a quarter this many ball radii from the hit.
const PUSH_RADII: f32 = 2.0;
/// A ball that only grazes an object would otherwise pass through its pieces for ever.
const MAX_PASSING_S: f32 = 5.0;

/// The share of a blast's energy at a body that becomes motion.
const THROWN_SHARE: f32 = 0.1;
/// In m/s. Air would soon slow a faster splinter, and nothing here does.
const MAX_THROWN_SPEED: f32 = 30.0;

/// What has broken a body.
#[derive(Clone, Copy)]
pub(crate) enum Force {
    Ball(Blow),
    /// Away from the point, at the strike's speed.
    Burst(Strike),
    /// A collision with this body, which the physics has already dealt with.
    Crash(Entity),
    /// Away from the plane, whose normal has been given a length of 1.
    Cut(Cut),
    /// With the energy that has arrived at the body.
    Blast(Blast, f32),
}

/// A ball as it meets a body.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    ball: Entity,
    pub radius: f32,
    mass_kg: f32,
    /// The ball's velocity, relative to the body.
    approach: Vec3,
    /// From the hit to where the ball leaves the body.
    pub way_through: Vec3,
    /// Whether the body is so thin that the ball is only ever near the hit.
    is_thin: bool,
    /// Whether the break comes in a later frame, when the ball may have slowed or stopped.
    pub is_late: bool,
}

/// A piece that a force acts on.
pub(crate) struct Mover {
    pub position: Vec3,
    pub mass_kg: f32,
    pub velocity: Velocity,
    pub is_loose: bool,
}

impl Force {
    pub(crate) fn source(self) -> Option<Entity> {
        match self {
            Self::Ball(blow) => Some(blow.ball),
            Self::Crash(other) => Some(other),
            Self::Burst(Strike { by, .. }) | Self::Cut(Cut { by, .. }) | Self::Blast(Blast { by, .. }, _) => by,
        }
    }

    pub(crate) fn exert(self, world: &mut World, point: Vec3, movers: &mut [Mover]) {
        let loose = movers.iter_mut().filter(|mover| mover.is_loose);
        match self {
            Self::Ball(blow) => blow.push(world, point, loose.collect()),
            Self::Crash(_) => {}
            Self::Blast(blast, energy_j) => throw(blast.position, THROWN_SHARE * energy_j, loose.collect()),
            Self::Burst(Strike { speed, .. }) => {
                loose.for_each(|mover| mover.velocity.linear += (mover.position - point).normalize_or_zero() * speed)
            }
            Self::Cut(Cut { normal, speed, .. }) => loose.for_each(|mover| {
                mover.velocity.linear += normal * (speed / 2.0).copysign(normal.dot(mover.position - point))
            }),
        }
    }
}

/// Shares the energy out by how large each looks from the centre.
fn throw(centre: Vec3, energy_j: f32, movers: Vec<&mut Mover>) {
    let weight = |mover: &Mover| mover.mass_kg.powf(2.0 / 3.0) / mover.position.distance_squared(centre).max(1e-4);
    let per_weight = energy_j / movers.iter().map(|mover| weight(mover)).sum::<f32>();
    for mover in movers {
        let speed = (2.0 * per_weight * weight(mover) / mover.mass_kg).sqrt().min(MAX_THROWN_SPEED);
        mover.velocity.linear += (mover.position - centre).normalize_or(Vec3::Y) * speed;
    }
}

impl Blow {
    /// Also lets the ball through the object's loose pieces, for long enough to get clear of those that it pushes along.
    pub(crate) fn begin(world: &mut World, ball: Entity, body: Entity) -> Option<Self> {
        let (step, pose) = (*world.resource::<Step>(), centroid_pose(world, body));
        let (body, motion) = (world.get::<Breakable>(body)?, world.get::<Velocity>(body).copied().unwrap_or_default());
        let approach = world.get::<Velocity>(ball)?.linear - motion.linear;
        let way = approach.normalize_or_zero();
        let (depth_m, speed) = match body.flat_pane() {
            Some(pane) => (pane.thickness() as f32, approach.dot(pose.rotation * Vec3::Z).abs()),
            None => (body.shape.size().as_vec3().dot((pose.rotation.inverse() * way).abs()), approach.length()),
        };
        let (object, is_thin) = (body.object(), body.flat_pane().is_some());

        let mut own = world.get_mut::<Projectile>(ball)?;
        let gain_on_pieces = speed * (1.0 - MAX_MOMENTUM_SHARE - PIECE_SPEED_SHARE);
        let passing_s = ((2.0 * own.radius + depth_m) / gain_on_pieces).min(MAX_PASSING_S);
        // Two more, for the step up to the hit.
        own.broken.push((object, step.frame_after(passing_s).saturating_add(2)));
        Some(Self {
            ball,
            radius: own.radius,
            mass_kg: own.mass_kg,
            approach,
            way_through: way * depth_m,
            is_thin,
            is_late: false,
        })
    }

    /// Pushes the pieces in the ball's way along with it, and takes their momentum from the ball.
    fn push(&self, world: &mut World, hit: Vec3, movers: Vec<&mut Mover>) {
        let reach_squared = (PUSH_RADII * self.radius).powi(2);
        // In a vase the ball goes on to the far wall, so what counts is the distance from its line.
        let line = if self.is_thin { Vec3::ZERO } else { self.approach.normalize_or_zero() };
        let arm_of = |mover: &Mover| {
            let arm = hit - mover.position;
            arm - line * arm.dot(line)
        };
        let share_of =
            |mover: &Mover| PIECE_SPEED_SHARE / (1.0 + arm_of(mover).length_squared() / reach_squared).powi(2);
        let moved_kg: f32 = movers.iter().map(|mover| mover.mass_kg * share_of(mover)).sum();
        let scale = (MAX_MOMENTUM_SHARE * self.mass_kg / moved_kg).min(1.0);
        for mover in movers {
            let (kick, arm) = (self.approach * (scale * share_of(mover)), arm_of(mover));
            // The side nearer to the hit leads, so the piece tumbles.
            mover.velocity.angular += arm.cross(kick) / (arm.length_squared() + reach_squared);
            mover.velocity.linear += kick;
        }
        if let Some(mut velocity) = world.get_mut::<Velocity>(self.ball) {
            let speed_left = (velocity.linear.dot(self.approach) / self.approach.length_squared()).clamp(0.0, 1.0);
            velocity.linear -=
                self.approach * (scale * moved_kg) / self.mass_kg * if self.is_late { speed_left } else { 1.0 };
        }
    }
}
