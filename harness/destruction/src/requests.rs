//! The events that ask for a break. They are carried out before Rapier's next step, in the order in which they were
//! triggered.

use bevy::prelude::*;

use crate::BreakRecord;

/// Breaks a fragile entity or one of its pieces, whatever its `break_energy_j`. Triggering this event does nothing to
/// an entity that cannot break, or cannot break again.
#[derive(Event, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Strike {
    /// The body to break, or a collider among its descendants, such as a ray cast returns.
    pub body: Entity,
    /// The point that is struck, in world space.
    pub point: Vec3,
    /// The speed at which the pieces leave that point, in m/s.
    pub speed: f32,
    /// The entity that strikes. The events that report the strike's effects name this entity.
    pub by: Option<Entity>,
}

impl Strike {
    /// Creates a strike at a point in world space, which the pieces leave at `speed`.
    pub fn new(body: Entity, point: Vec3, speed: f32) -> Self {
        Self { body, point, speed, by: None }
    }

    /// Sets the entity that strikes, such as a player.
    pub fn by(self, entity: Entity) -> Self {
        Self { by: Some(entity), ..self }
    }
}

/// Fires a round that arrives at once. The round breaks what a [`Projectile`](crate::Projectile) of its mass and speed
/// would on that line, until its energy is spent, and pushes the dynamic body that stops it.
#[derive(Event, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Hitscan {
    /// The position of the muzzle, in world space.
    pub from: Vec3,
    /// The round's velocity, in m/s.
    pub velocity: Vec3,
    /// The round's mass, in kilograms.
    pub mass_kg: f32,
    /// The round's radius in metres, which widens the hole that it makes; 3 mm by default.
    pub radius: f32,
    /// The distance that the round travels, in metres; 1,000 by default.
    pub range: f32,
    /// The shooter. The round is fired in this entity's Rapier context and does not hit its body. The events that
    /// report the round's effects name this entity.
    pub by: Option<Entity>,
}

impl Hitscan {
    /// Creates a round of this mass and velocity. A rifle round has 0.004 kg and 900 m/s.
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

    /// Sets the shooter, such as a player.
    pub fn by(self, entity: Entity) -> Self {
        Self { by: Some(entity), ..self }
    }

    pub(crate) fn is_usable(&self) -> bool {
        let sizes = [self.velocity.length(), self.mass_kg, self.radius, self.range];
        self.from.is_finite() && sizes.into_iter().all(|size| size.is_finite() && size > 0.0)
    }
}

/// A [`Strike`] whose Voronoi sites are given. The [`Limits`](crate::Limits) never defer it.
#[derive(Event, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Shatter {
    /// The body to break, and the motion to give its pieces.
    pub strike: Strike,
    /// The Voronoi sites, in world space. Each site's piece is the part of the body that is nearest to it.
    pub sites: Vec<Vec3>,
}

impl Shatter {
    /// Creates a break into the Voronoi cells of these sites, which are in world space.
    pub fn new(strike: Strike, sites: Vec<Vec3>) -> Self {
        Self { strike, sites }
    }
}

/// Cuts an object, whole or in pieces, with a plane. This event ignores `max_depth` and `min_size`, and the
/// [`Limits`](crate::Limits) never defer it.
#[derive(Event, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Cut {
    /// The entity that was made [`Fragile`](crate::Fragile), even if it has broken since.
    pub object: Entity,
    /// A point of the plane, in world space. With `None`, only the largest piece is cut, through its centroid.
    pub point: Option<Vec3>,
    /// The plane's normal, of any length but zero.
    pub normal: Vec3,
    /// The speed at which the two sides separate, in m/s.
    pub speed: f32,
    /// The entity that cuts. The events that report the cut's effects name this entity.
    pub by: Option<Entity>,
}

impl Cut {
    /// Creates a cut whose two sides separate at `speed`.
    pub fn new(object: Entity, point: Option<Vec3>, normal: Vec3, speed: f32) -> Self {
        Self { object, point, normal, speed, by: None }
    }

    /// Sets the entity that cuts, such as a blade.
    pub fn by(self, entity: Entity) -> Self {
        Self { by: Some(entity), ..self }
    }
}

/// Repeats a recorded break, with the same pieces, whatever the object's `break_energy_j`. The
/// [`Limits`](crate::Limits) never defer this event. An object's records have to come in the order of its breaks.
#[derive(Event, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Rebreak {
    /// This app's entity that was made [`Fragile`](crate::Fragile), even if it has broken since.
    pub object: Entity,
    /// The record of a break of that object, or of one of its pieces.
    pub record: BreakRecord,
}

impl Rebreak {
    /// Creates the event. `object` must have the same meshes, scale, settings and plugin seed as the object that was
    /// recorded.
    pub fn new(object: Entity, record: BreakRecord) -> Self {
        Self { object, record }
    }
}
