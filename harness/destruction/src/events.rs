//! The events that the plugin triggers. Each is an entity event: observe it on one entity, or on the app for all.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;

use crate::{BreakRecord, Breakable, Impact, Shape};

/// Reports that a body has broken, what hit it and which pieces replace it.
///
/// The pieces are already spawned, so an observer can add components to them before their first step. The body is still
/// there with all its components and children, and is despawned once the observers' commands have run.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Broke {
    /// The body that broke: a prop, or a piece of one.
    #[event_target]
    pub body: Entity,
    /// The `Name` of the whole object that the body was, or was a piece of.
    pub object: String,
    /// The body's depth: 0 for a whole object, 1 for a piece of one, and so on.
    pub depth: u32,
    /// The projectile or body that hit it, or the `by` of the event that asked for the break.
    pub by: Option<Entity>,
    /// The point at which the body was struck, in world space.
    pub point: Vec3,
    /// The bodies that replace the broken one, including any that stay in place.
    pub pieces: Vec<Entity>,
    /// The pieces that get no body, for an observer to draw.
    #[reflect(ignore)]
    pub particles: Vec<Particle>,
    /// The number of pieces made. It includes particles, but not the remainder that a partial fracture leaves.
    pub piece_count: u32,
    /// The broken body's [`Breakable`] component.
    pub breakable: Breakable,
    /// The impact that was passed to the body's method.
    pub impact: Impact,
    /// The break, in a form that can be saved or sent.
    pub record: BreakRecord,
    /// The frames between the hit and the break. It is `None` unless the [`Limits`](crate::Limits) can defer breaks.
    pub delay_frames: Option<u32>,
}

/// The initial state of a piece that [gets no body](crate::Piece::particle), in world space.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Particle {
    /// The shape that the method gave the piece.
    pub shape: Shape,
    /// The position of the piece's centroid.
    pub position: Vec3,
    /// The velocity that the piece inherits from the broken body.
    pub carried: Velocity,
    /// The piece's whole velocity: `carried`, plus what the blow has added.
    pub velocity: Velocity,
}

/// Reports that a projectile or a hitscan round is about to reach an object, whole or in pieces, for the first time.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Hit {
    /// The body that is hit. It has not yet broken.
    #[event_target]
    pub body: Entity,
    /// The projectile, or the `by` of a [`Hitscan`](crate::Hitscan). It is `Entity::PLACEHOLDER` for a hitscan with no
    /// `by`.
    pub projectile: Entity,
    /// The point of the hit, in world space.
    pub point: Vec3,
    /// Whether the body will break.
    pub breaks: bool,
}

/// Reports that a body has taken a blow without breaking. The blow is a [`Hit`] that does no harm, a
/// [`Blast`](crate::Blast) in reach, or a collision that was too weak to break a whole object.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Withstood {
    /// The body that took the blow. A blast also reaches bodies that are not breakable.
    #[event_target]
    pub body: Entity,
    /// The entity that dealt the blow, as in [`Broke::by`].
    pub by: Option<Entity>,
    /// The point at which the body was struck, in world space.
    pub point: Vec3,
    /// The blow's energy in joules, as it was compared with the body's `break_energy_j`.
    pub energy_j: f32,
}

/// Reports that an object with [`Support`](crate::Support), or some of its pieces, have begun to fall.
///
/// For pieces that a break knocks out, this event comes before [`Broke`]. For pieces that are then left unsupported, it
/// comes after.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct Loosened {
    /// The entity that the object was while it was whole.
    #[event_target]
    pub object: Entity,
    /// The entity that loosened the pieces, as in [`Broke::by`].
    pub by: Option<Entity>,
    /// The bodies that fall, of which there is at least one. They may be children of a [`Cluster`](crate::Cluster).
    pub pieces: Vec<Entity>,
}

/// Reports that another thread will make a body's pieces for a forecast hit. If those pieces are used, [`Broke`] has
/// the same `impact`.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct GuessMade {
    /// The body that is expected to break.
    #[event_target]
    pub body: Entity,
    /// The forecast impact, which is passed to the body's method.
    pub impact: Impact,
}

/// Reports that the pieces of a [`GuessMade`] are discarded, since that hit is no longer expected.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct GuessWasted {
    /// The body that was expected to break. It may have been despawned.
    #[event_target]
    pub body: Entity,
    /// The `impact` of the [`GuessMade`].
    pub impact: Impact,
}

/// Reports that the [`Limits`](crate::Limits) are about to remove a piece of debris.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Cleared {
    /// The debris, which has not yet been despawned.
    #[event_target]
    pub body: Entity,
}
