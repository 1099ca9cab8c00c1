use bevy::prelude::*;

use crate::Breakable;
use crate::step::{Clocks, Moment};

/// The largest radius of a bullet.
const BULLET_RADIUS_M: f32 = 0.025;

/// A ball that is swept one step ahead, breaks what it has the energy for before Rapier can stop it, and goes on
/// through until that energy is spent. Its entity has a dynamic `RigidBody`. Rapier caps every body's speed at 400 m/s,
/// unless you raise its `normalized_max_linear_velocity`.
///
/// A body with `Ccd::enabled()` and one ball for a collider becomes one by itself, after its first step.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component, Debug, Clone)]
#[require(Transform)]
pub struct Projectile {
    pub(crate) radius: f32,
    pub(crate) mass_kg: f32,
    /// Whether the plugin has given it to a ball of the game's, which then moves as before until it breaks something.
    pub(crate) is_inferred: bool,
    /// The objects that it has reached, whole or in pieces. Each gives one `Hit`.
    #[reflect(ignore)]
    pub(crate) reached: Vec<Entity>,
    /// What it has gone into, and the moment by which it will be through. It breaks each only once, or it would go on
    /// to shatter the pieces that it has just made.
    #[reflect(ignore)]
    pub(crate) broken: Vec<(Matter, Moment)>,
}

/// All of an object, whole or in pieces, or only its loose pieces, which may fly in front of what still stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Matter {
    pub object: Entity,
    pub is_loose: bool,
}

impl Matter {
    pub(crate) fn of(body: &Breakable, is_standing: bool) -> Self {
        Self { object: body.object(), is_loose: body.generation > 0 && !is_standing }
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.object == other.object && (other.is_loose || !self.is_loose)
    }
}

impl Projectile {
    /// A projectile whose collider has this radius and mass.
    pub fn new(radius: f32, mass_kg: f32) -> Self {
        Self { radius, mass_kg, is_inferred: false, reached: Vec::new(), broken: Vec::new() }
    }

    /// Whether its radius is at most 0.025 m. It then pushes little, and goes through what it leaves standing.
    pub fn is_bullet(&self) -> bool {
        self.radius <= BULLET_RADIUS_M
    }

    pub(crate) fn has_broken(&self, matter: Matter) -> bool {
        self.broken.iter().any(|(broken, _)| broken.includes(matter))
    }

    /// Whether it is still on its way through this body.
    pub(crate) fn passes(&self, body: &Breakable, is_standing: bool, clocks: &Clocks) -> bool {
        let matter = Matter::of(body, is_standing);
        (self.is_bullet() || !is_standing)
            && self.broken.iter().any(|&(broken, until)| broken.includes(matter) && clocks.since_s(until) < 0.0)
    }

    /// Returns the energy with which it meets a body, from the velocities of both.
    pub(crate) fn energy_j(&self, own: Vec3, other: Vec3) -> f32 {
        self.mass_kg * own.distance_squared(other) / 2.0
    }
}
