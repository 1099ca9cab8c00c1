use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;

/// A ball that is swept one step ahead, breaks what it has the energy for before Rapier can stop it, and goes on
/// through. Its entity has a dynamic `RigidBody` and no parent.
///
/// A body with `Ccd::enabled()` and one ball for a collider becomes one by itself, after its first step.
#[derive(Component, Debug, Clone)]
#[require(Transform, Velocity)]
pub struct Projectile {
    pub(crate) radius: f32,
    pub(crate) mass_kg: f32,
    /// The objects that it has reached, whole or in pieces. Each gives one `Hit`.
    pub(crate) reached: Vec<Entity>,
    /// The objects that it has broken, or broken a piece of, and the frame by which it will be through.
    /// It breaks each only once; otherwise it would go on to shatter the pieces that it has just made.
    pub(crate) broken: Vec<(Entity, u32)>,
}

impl Projectile {
    /// These should be the radius and the mass of its collider.
    pub fn new(radius: f32, mass_kg: f32) -> Self {
        Self { radius, mass_kg, reached: Vec::new(), broken: Vec::new() }
    }

    /// Whether Rapier's contacts would let it sink in by more than its radius.
    pub(crate) fn is_bullet(&self, velocity: &Velocity, step_s: f32) -> bool {
        /// Twice the share of a step's travel that the softest contact lets through.
        const LEAK_SHARE: f32 = 0.03;
        velocity.linear.length() * step_s * LEAK_SHARE >= self.radius
    }

    /// Whether it is still on its way through this object.
    pub(crate) fn passes(&self, object: Entity, frame: u32) -> bool {
        self.broken.iter().any(|&(broken, until)| broken == object && frame <= until)
    }
}
