//! What the plugin tells a game. All are triggered in the script phase, for observers.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use shatterbench_fracture::Pane;

use crate::{BodyId, Breakable, Impact};

/// Says what broke, what hit it and which pieces came of it. It is triggered once the pieces are spawned, so an
/// observer can add components to them before their first step.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct Broke {
    /// The `Name` of the object that it was, or was a piece of.
    pub object: String,
    /// The body that broke, which is despawned by now.
    pub body: Entity,
    /// 0 for a whole object, 1 for a piece of one, and so on.
    pub depth: u32,
    /// The projectile or the body that hit it, or the `by` of the event that asked for the break.
    pub by: Option<Entity>,
    /// Where it was struck, in the world.
    pub point: Vec3,
    /// The bodies that have taken its place, with any that still stand.
    pub pieces: Vec<Entity>,
    /// What the body was.
    pub breakable: Breakable,
    /// What its method was told.
    pub impact: Impact,
    /// The pieces that the break made, drawn ones too, without the rest of a partial fracture.
    pub piece_count: u32,
    /// The cells of a method that makes [`DrawnPieces`](crate::DrawnPieces).
    pub drawn_cells: Vec<Pane>,
    /// The frames since the hit, if the [`Limits`](crate::Limits) can put breaks off.
    pub delay_frames: Option<u32>,
}

/// A [`Projectile`](crate::Projectile) is about to reach an object, whole or in pieces, for the first time.
#[derive(Event, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Hit {
    /// What hits.
    pub projectile: Entity,
    /// What is hit. It is still there.
    pub body: Entity,
    /// Where, in the world.
    pub point: Vec3,
    /// Whether the body will break.
    pub breaks: bool,
}

/// A body has taken a blow, and is as it was but for its motion: at a [`Hit`] that does no harm, in reach of a
/// [`Blast`](crate::Blast), or in a collision that could have broken a whole object.
#[derive(Event, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Withstood {
    /// What took the blow. A blast also reaches bodies that are not breakable.
    pub body: Entity,
    /// As in [`Broke`].
    pub by: Option<Entity>,
    /// What counts against its `break_energy_j`.
    pub energy_j: f32,
}

/// Pieces of an object with [`Support`](crate::Support) have begun to fall. After a break it comes before [`Broke`].
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct Loosened {
    /// The entity that the object was while it was whole.
    pub object: Entity,
    /// As in [`Broke`].
    pub by: Option<Entity>,
    /// At least one.
    pub pieces: Vec<Entity>,
}

/// A body is leaving the simulation: it is debris that the limits remove, or a piece that is only drawn.
#[derive(Event, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Cleared {
    /// The debris, which is still there. A drawn piece has none.
    pub body: Option<Entity>,
    /// Its number, or that of the body which a drawn piece came of.
    pub id: BodyId,
    /// Its last pose.
    pub pose: Transform,
    /// Its last velocity.
    pub velocity: Velocity,
}

/// The frame is about to take a break's pieces from the background thread, and will wait if they are not ready.
#[derive(Event, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Collecting {
    /// What the method was told.
    pub impact: Impact,
}
