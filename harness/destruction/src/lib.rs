//! A Bevy plugin that breaks things in Rapier: into pre-fractured pieces, or at the moment of the hit. It is the code
//! that the `shatterbench` benchmark times, so what is measured there is what a game gets.
//!
//! # Break a prop
//!
//! Add [`BreakablePlugin`] beside Rapier, and give an entity [`Fragile`]. This loads a glTF prop, and throws a ball at it:
//!
//! ```no_run
#![doc = include_str!("../examples/prop.rs")]
//! ```
//!
//! The prop may be open, made of several parts and materials, scaled, and under a parent. Its pieces keep its
//! materials. Your game depends on Bevy 0.19 itself, and chooses its window and other features. Rapier is exported here.
//!
//! # What breaks it
//!
//! | A | Breaks it |
//! |---|---|
//! | Collision | With [`Fragile::break_energy_j`], in the frame after the contact |
//! | [`Projectile`] | Likewise, but before Rapier can stop it, so that it goes on through. A ball with `Ccd` is one |
//! | [`Strike`], [`Shatter`] | At a point, whatever the energy: a hitscan weapon, say |
//! | [`Cut`] | Along a plane |
//! | [`Blast`] | By the share of its energy that arrives, and throws the pieces |
//!
//! Trigger the events with `commands.trigger`. Observe [`Broke`] to play a sound, or to add components to the pieces.
//! [`Withstood`] tells of a blow that was too weak, and [`Loosened`] of pieces that have lost their support.
//! The body that broke is despawned with its children. Its pieces inherit its `Friction`, `Restitution`,
//! `CollisionGroups` and Rapier context. They are drawn together, so they have no `Mesh3d`; to remove one, despawn it.
//! An error leaves its object whole, and goes to [`OnError`].
//!
//! # Keep it cheap
//!
//! ```
//! use shatterbench_destruction::Limits;
//! # let mut app = shatterbench_destruction::bevy::app::App::new();
//!
//! let mut limits = Limits::default();
//! limits.live_pieces = Some(500); // The oldest go first.
//! limits.breaks_per_frame = Some(4); // The rest wait their turn.
//! limits.freeze_frames = Some(10); // Pieces at rest become static debris.
//! app.insert_resource(limits);
//! ```
//!
//! - [`Fragile::collider_fit`] trades the fit of the pieces' colliders for their cost.
//! - [`Support`] keeps a wall's pieces fixed until they are knocked out.
//! - Behind a loading screen, [`make_breakable`] pays for mending and pre-fracture, and [`spawn_stand_ins`] compiles the
//!   pieces' shaders.
//!
//! # Methods
//!
//! | Method | Its pieces |
//! |---|---|
//! | [`Voronoi`], the default | Are cut at the hit, gather round it, and break again |
//! | [`Slice`] | Are cut at the hit by random planes, and break again |
//! | [`Prefab`] | Are pre-fractured at load, which is the cheapest at the hit |
//!
//! [`Fragile::method`] mixes them in one game, and the [`Method`] trait adds yours.
//!
//! # Rapier
//!
//! It has to step once a frame, in [`Physics`] or in its default `PostUpdate`. With a fixed timestep, and a [`BodyId`]
//! on each body, a game is deterministic. The plugin [fits Rapier's tolerances](fit_tolerances) to what breaks, and
//! needs its [physics hooks](PassThrough).

mod abilities;
mod blast;
mod body;
mod breakable;
mod breaking;
mod budget;
mod drawn;
mod error;
mod events;
mod fragile;
mod impact;
mod limits;
mod method;
mod methods;
mod physics;
mod piece;
mod plugin;
mod preparing;
mod projectile;
mod prop;
mod push;
mod render;
mod requests;
mod schedule;
mod shape;
mod support;

pub use abilities::Abilities;
pub use bevy;
pub use bevy_rapier3d;
pub use blast::Blast;
pub use body::{BodyId, BodyIds, Debris, Frozen, Simplified, Triangles};
pub use breakable::{Breakable, Impact};
pub use budget::queue::WaitingBreaks;
pub use drawn::{DrawnPieces, Launch};
pub use error::{DestructionError, OnError};
pub use events::{Broke, Cleared, Collecting, Hit, Loosened, Withstood};
pub use fragile::{Cutting, Fragile, PreFractured, Support};
pub use impact::pass_through::PassThrough;
pub use limits::Limits;
pub use method::Method;
pub use methods::{Prefab, Slice, Voronoi};
pub use physics::tolerances::{fit_tolerances, thickness_of};
pub use piece::Piece;
pub use plugin::BreakablePlugin;
pub use preparing::make_breakable;
pub use projectile::Projectile;
pub use prop::Prop;
pub use render::{Palette, StandIn, SurfaceMaterial, spawn_stand_ins};
pub use requests::{Cut, Shatter, Strike};
pub use schedule::{DestructionSystems, Physics, Script, add_schedules};
pub use shape::Shape;
pub use shatterbench_fracture as fracture;
