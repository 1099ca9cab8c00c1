//! The events that ask for a break. Each is carried out before Rapier's next step, in the order of their triggering.

use bevy::prelude::*;

use crate::BreakRecord;

/// Trigger it to break a fragile entity or one of its pieces, whatever its `break_energy_j`.
/// It does nothing to an entity that cannot break, or cannot break again.
#[derive(Event, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Strike {
    /// What to break, or a collider among its descendants, as a ray cast finds it.
    pub body: Entity,
    /// Where, in the world.
    pub point: Vec3,
    /// How fast the pieces leave that point.
    pub speed: f32,
    /// Who asks for it. The events that tell of its effects pass this on.
    pub by: Option<Entity>,
}

impl Strike {
    /// A strike at a point of the world, which the pieces leave at `speed`.
    pub fn new(body: Entity, point: Vec3, speed: f32) -> Self {
        Self { body, point, speed, by: None }
    }

    /// The same, in the name of an entity: a player, say.
    pub fn by(self, entity: Entity) -> Self {
        Self { by: Some(entity), ..self }
    }
}

/// Trigger it to fire a round that arrives at once. It breaks what a [`Projectile`](crate::Projectile) of its mass and
/// speed would on that line, until its energy is spent, and pushes the dynamic body that stops it.
#[derive(Event, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Hitscan {
    /// The muzzle, in the world.
    pub from: Vec3,
    /// The round's direction and speed.
    pub velocity: Vec3,
    /// The round's mass.
    pub mass_kg: f32,
    /// The round's radius, which widens the hole that it makes; 3 mm by default.
    pub radius: f32,
    /// How far it carries; 1,000 m by default.
    pub range: f32,
    /// Who fires it. It is fired in that entity's Rapier context and does not hit its body, and the events that tell of
    /// its effects pass the entity on.
    pub by: Option<Entity>,
}

impl Hitscan {
    /// A round with the energy of this mass at this velocity. A rifle's has 0.004 kg and 900 m/s.
    pub fn new(from: Vec3, velocity: Vec3, mass_kg: f32) -> Self {
        Self { from, velocity, mass_kg, radius: 0.003, range: 1000.0, by: None }
    }

    /// Sets [`radius`](Self::radius).
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`range`](Self::range).
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// The same, in the name of an entity: a player, say.
    pub fn by(self, entity: Entity) -> Self {
        Self { by: Some(entity), ..self }
    }

    pub(crate) fn is_usable(&self) -> bool {
        let sizes = [self.velocity.length(), self.mass_kg, self.radius, self.range];
        self.from.is_finite() && sizes.into_iter().all(|size| size.is_finite() && size > 0.0)
    }
}

/// A [`Strike`] whose pattern is given. The limits never put it off.
#[derive(Event, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Shatter {
    /// What breaks, and how its pieces move.
    pub strike: Strike,
    /// Points of the world, each of which gets the piece that is nearest to it.
    pub sites: Vec<Vec3>,
}

impl Shatter {
    /// Into the Voronoi cells of these points of the world.
    pub fn new(strike: Strike, sites: Vec<Vec3>) -> Self {
        Self { strike, sites }
    }
}

/// Trigger it to cut an object, whole or in pieces, with a plane. It ignores `max_depth` and `min_size`, and the
/// limits never put it off.
#[derive(Event, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Cut {
    /// The entity that was made [`Fragile`](crate::Fragile), even if it has broken since.
    pub object: Entity,
    /// A point of the plane, in the world. With none, it cuts only the largest piece, through its centroid.
    pub point: Option<Vec3>,
    /// The plane's, of any length.
    pub normal: Vec3,
    /// How fast the two sides part.
    pub speed: f32,
    /// Who asks for it. The events that tell of its effects pass this on.
    pub by: Option<Entity>,
}

impl Cut {
    /// A cut whose two sides part at `speed`.
    pub fn new(object: Entity, point: Option<Vec3>, normal: Vec3, speed: f32) -> Self {
        Self { object, point, normal, speed, by: None }
    }

    /// The same, in the name of an entity: a blade, say.
    pub fn by(self, entity: Entity) -> Self {
        Self { by: Some(entity), ..self }
    }
}

/// Trigger it to make a recorded break again, with the same pieces, whatever the object's `break_energy_j`.
/// The limits never put it off. An object's records have to come in the order of its breaks.
#[derive(Event, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Rebreak {
    /// This app's entity that was made [`Fragile`](crate::Fragile), even if it has broken since.
    pub object: Entity,
    /// The break of that object, or of one of its pieces.
    pub record: BreakRecord,
}

impl Rebreak {
    /// The recorded break, of an object with the same meshes, scale, settings and plugin seed as the first.
    pub fn new(object: Entity, record: BreakRecord) -> Self {
        Self { object, record }
    }
}
