//! What the plugin tells a game. Each is an entity event: observe it on one entity, or on the app for all.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;

use crate::{BreakRecord, Breakable, Impact, Shape};

/// Says what broke, what hit it and which pieces came of it.
///
/// The pieces are spawned by now, so an observer can add components to them before their first step. The body is still
/// there with all its components and children, and is despawned once the observers' commands have run.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Broke {
    /// The body that broke: a prop, or a piece of one.
    #[event_target]
    pub body: Entity,
    /// The `Name` of the object that it was, or was a piece of.
    pub object: String,
    /// 0 for a whole object, 1 for a piece of one, and so on.
    pub depth: u32,
    /// The projectile or the body that hit it, or the `by` of the event that asked for the break.
    pub by: Option<Entity>,
    /// Where it was struck, in the world.
    pub point: Vec3,
    /// The bodies that have taken its place, with any that still stand.
    pub pieces: Vec<Entity>,
    /// The pieces that get no body, for an observer to draw.
    #[reflect(ignore)]
    pub particles: Vec<Particle>,
    /// The pieces that the break made, particles too, without the rest of a partial fracture.
    pub piece_count: u32,
    /// What the body was.
    pub breakable: Breakable,
    /// What its method was told.
    pub impact: Impact,
    /// The break, in a form that can be saved or sent.
    pub record: BreakRecord,
    /// The frames since the hit, if the [`Limits`](crate::Limits) can put breaks off.
    pub delay_frames: Option<u32>,
}

/// How a piece that [gets no body](crate::Piece::particle) starts out, in the world.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Particle {
    /// The shape that its method gave it.
    pub shape: Shape,
    /// Where its centroid is.
    pub position: Vec3,
    /// What it has of the broken body's motion.
    pub carried: Velocity,
    /// That motion, and what the blow has added.
    pub velocity: Velocity,
}

/// A projectile or a hitscan round is about to reach an object, whole or in pieces, for the first time.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Hit {
    /// What is hit. It is still there.
    #[event_target]
    pub body: Entity,
    /// What hits: the projectile, or the `by` of a [`Hitscan`](crate::Hitscan), or else `Entity::PLACEHOLDER`.
    pub projectile: Entity,
    /// Where, in the world.
    pub point: Vec3,
    /// Whether the body will break.
    pub breaks: bool,
}

/// A body has taken a blow, and is as it was but for its motion: at a [`Hit`] that does no harm, in reach of a
/// [`Blast`](crate::Blast), or in a collision that could have broken a whole object.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Withstood {
    /// What took the blow. A blast also reaches bodies that are not breakable.
    #[event_target]
    pub body: Entity,
    /// What dealt it, as in [`Broke`].
    pub by: Option<Entity>,
    /// Where it was struck, in the world.
    pub point: Vec3,
    /// The energy that counts against its `break_energy_j`.
    pub energy_j: f32,
}

/// An object with [`Support`](crate::Support), or pieces of it, have begun to fall. For the pieces that a break knocks
/// out it comes before [`Broke`], and for those that then have nothing to hold them it comes after.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Loosened {
    /// The entity that the object was while it was whole.
    #[event_target]
    pub object: Entity,
    /// What loosened them, as in [`Broke`].
    pub by: Option<Entity>,
    /// The bodies that fall, of which there is at least one. They may be children of a [`Cluster`](crate::Cluster).
    pub pieces: Vec<Entity>,
}

/// Another thread is to make a body's pieces for a hit that has yet to come. If they are used, [`Broke`] has the same
/// `impact`.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct GuessMade {
    /// What is expected to break.
    #[event_target]
    pub body: Entity,
    /// What its method is told.
    pub impact: Impact,
}

/// The pieces of a [`GuessMade`] are thrown away, since that hit is no longer expected.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct GuessWasted {
    /// What was expected to break. It may be gone.
    #[event_target]
    pub body: Entity,
    /// As the guess had it.
    pub impact: Impact,
}

/// The [`Limits`](crate::Limits) are about to remove a piece of debris.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Cleared {
    /// The debris, which is still there.
    #[event_target]
    pub body: Entity,
}
