use bevy::prelude::*;

use crate::Breakable;
use crate::step::{Clocks, Moment};

const BULLET_RADIUS_M: f32 = 0.025;

/// A ball that breaks objects and flies on through them. Its entity needs a dynamic `RigidBody`.
///
/// The ball is swept one step ahead, so that it breaks what it has the energy for before Rapier can stop it. It goes on
/// until that energy is spent. Rapier caps every body's speed at 400 m/s, unless you raise its
/// `normalized_max_linear_velocity`.
///
/// A body with `Ccd::enabled()` and one ball for a collider gets this component automatically, after its first step.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component, Debug, Clone)]
#[require(Transform)]
pub struct Projectile {
    pub(crate) radius: f32,
    pub(crate) mass_kg: f32,
    /// Whether the plugin added this component to one of the game's balls. Such a ball moves as it would without the
    /// plugin until it breaks something.
    pub(crate) is_inferred: bool,
    /// The objects that the projectile has reached, whole or in pieces. Each gives one `Hit`.
    #[reflect(ignore)]
    pub(crate) reached: Vec<Entity>,
    /// What the projectile has entered, each with the moment by which it will be through. It breaks each only once, or
    /// it would go on to shatter the pieces that it has just made.
    #[reflect(ignore)]
    pub(crate) broken: Vec<(Portion, Moment)>,
}

/// The portion of an object that a projectile enters: either all of it, whole or in pieces, or only its loose pieces.
/// The two differ because loose pieces may fly in front of what still stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Portion {
    pub object: Entity,
    pub is_loose: bool,
}

impl Portion {
    pub(crate) fn of(body: &Breakable, is_standing: bool) -> Self {
        Self { object: body.object(), is_loose: body.generation > 0 && !is_standing }
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.object == other.object && (other.is_loose || !self.is_loose)
    }
}

impl Projectile {
    /// Creates a projectile whose collider has this radius in metres and this mass.
    pub fn new(radius: f32, mass_kg: f32) -> Self {
        Self { radius, mass_kg, is_inferred: false, reached: Vec::new(), broken: Vec::new() }
    }

    /// Returns whether the radius is at most 0.025 m. Such a projectile pushes little, and also passes through the
    /// pieces that it leaves standing.
    pub fn is_bullet(&self) -> bool {
        self.radius <= BULLET_RADIUS_M
    }

    pub(crate) fn has_broken(&self, portion: Portion) -> bool {
        self.broken.iter().any(|(broken, _)| broken.includes(portion))
    }

    /// Returns whether the projectile is still passing through this body, and so must not collide with it.
    pub(crate) fn passes(&self, body: &Breakable, is_standing: bool, clocks: &Clocks) -> bool {
        let portion = Portion::of(body, is_standing);
        (self.is_bullet() || !is_standing)
            && self.broken.iter().any(|&(broken, until)| broken.includes(portion) && clocks.since_s(until) < 0.0)
    }

    /// Returns the projectile's kinetic energy relative to a body, from the velocities of both.
    pub(crate) fn energy_j(&self, own: Vec3, other: Vec3) -> f32 {
        self.mass_kg * own.distance_squared(other) / 2.0
    }
}
