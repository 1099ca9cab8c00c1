//! A Bevy plugin that breaks objects in a Rapier simulation, into pieces that are either pre-fractured or computed at
//! the moment of the hit. It is the code that the `shatterbench` benchmark times, so what is measured there is what a
//! game gets.
//!
//! # Break a prop
//!
//! Add [`BreakablePlugin`] beside Rapier, and give an entity the [`Fragile`] component. This example loads a glTF prop,
//! and throws a ball at it:
//!
//! ```no_run
#![doc = include_str!("../examples/prop.rs")]
//! ```
//!
//! The prop's meshes may have holes, several parts and several materials, and the prop may be scaled or have a parent.
//! It is prepared in the background, and gets its collider and its [`Breakable`] component a few frames later.
//!
//! Your game needs its own dependency on Bevy 0.19, where it chooses a window and its other features. This crate
//! re-exports `bevy_rapier3d`. The `playground` example is a complete small game.
//!
//! # What breaks a prop
//!
//! | Cause | How the prop breaks |
//! |---|---|
//! | A collision | In the step after the contact, if the energy reaches [`Fragile::break_energy_j`] |
//! | [`Projectile`] | At the same energy, but before Rapier can stop the projectile, which flies on until its energy is spent. A ball with `Ccd` becomes a projectile automatically |
//! | [`Hitscan`] | As by a projectile, but with no time of flight |
//! | [`Strike`], [`Shatter`] | At a given point, whatever the energy |
//! | [`Cut`] | Along a plane |
//! | [`Blast`] | If enough of the explosion's energy gets past the obstacles in between. The blast also throws the pieces |
//!
//! The last four rows are events: send them with `commands.trigger`. A hit on a collider among the prop's descendants
//! counts as a hit on the prop. With [`Fragile::min_damage_j`], weak blows add up. Remove `Fragile` to make a prop
//! unbreakable. If a break fails, the object stays whole and the error goes to [`OnError`].
//!
//! # React to a break
//!
//! Observe [`Broke`] on the app to get every break, or on one prop to get only that prop's. The prop still exists while
//! your observer runs, and is despawned with its children afterwards.
//!
//! ```
//! use bevy::prelude::*;
//! use shatterbench_destruction::prelude::*;
//!
//! #[derive(Component)]
//! struct Coins(u32);
//!
//! fn spawn_chest(mut commands: Commands) {
//!     let fragile = Fragile::pane(Vec3::splat(0.5)).with_pieces(8).with_break_energy_j(60.0);
//!     commands.spawn((fragile, Coins(7))).observe(|broke: On<Broke>, chests: Query<&Coins>| -> Result {
//!         info!("{} coins spill at {}", chests.get(broke.body)?.0, broke.point);
//!         Ok(())
//!     });
//! }
//! ```
//!
//! [`Withstood`] reports a blow that was too weak, and [`Loosened`] reports pieces that have lost their support.
//!
//! # The pieces
//!
//! | Inherited from the prop | Details |
//! |---|---|
//! | Level | Pieces are hidden and despawned with the prop's parent, and follow the prop's `DespawnOnExit`. If you clear a level by a marker of your own, add that marker to [`Broke::pieces`] |
//! | Appearance | Materials, `RenderLayers`, `Visibility`, `NotShadowCaster` and `NotShadowReceiver`. Insert any of the last four on a piece to change it |
//! | Motion | The prop's velocity, including that of a moving parent. A piece that stays in place goes on following that parent, as a child with no `RigidBody` |
//! | Physics | `Friction`, `Restitution`, `CollisionGroups`, `SolverGroups`, `GravityScale`, `TransformInterpolation` and the Rapier context. The remainder that a partial fracture leaves also keeps `Damping`, `LockedAxes`, `Dominance`, `Ccd` and `ActiveEvents` |
//! | Physics joints | Each joint passes to the piece that is nearest to its anchor point |
//!
//! Pieces with `StandardMaterial`s are drawn in batches, so they have no `Mesh3d` of their own. Pieces with a custom
//! material get a mesh each, which costs more, and which has only Bevy's standard vertex attributes. To remove a piece,
//! despawn it.
//!
//! Rapier misplaces a body whose parent is rotated or stretched. The plugin therefore detaches a dynamic prop from such
//! a parent, though the prop still belongs to its level. A fixed prop under any parent loses its `RigidBody` and
//! follows the parent, unless it has a physics joint.
//!
//! # Buildings
//!
//! Give each part of a building the [`Support`] component. A part bonds to what it touches, and stays fixed, whole or
//! in pieces, for as long as its bonds can bear their load.
//!
//! ```
//! use bevy::prelude::*;
//! use shatterbench_destruction::prelude::*;
//!
//! fn spawn_gate(mut commands: Commands) {
//!     let concrete = Strength { compression: 30e6, tension: 3e6, shear: 4e6 };
//!     let block = |size| Fragile::pane(size).with_strength(concrete).with_break_energy_j(200.0);
//!     for x in [-1.5, 1.5] {
//!         commands.spawn((block(vec3(0.4, 3.0, 0.4)), Support::default(), Transform::from_xyz(x, 1.5, 0.0)));
//!     }
//!     commands.spawn((block(vec3(3.4, 0.4, 0.4)), Support::default(), Transform::from_xyz(0.0, 3.2, 0.0)));
//! }
//! ```
//!
//! - A level stands as it was modelled until a part of it breaks, or you despawn one. Bonds are found when an object is
//!   spawned, and do not follow a part that you move afterwards.
//! - Parts that come loose together fall as one [`Cluster`], which breaks up where it lands. It crushes the props
//!   there, whatever their `breaks_on_collision`. While they fall the parts are the cluster's children, so read their
//!   positions from `GlobalTransform`. They lose their physics joints.
//! - [`unheld`] lists the parts of a level that nothing holds up.
//!
//! # Save or send a break
//!
//! [`Broke::record`] is a small value that serde can serialise. Given a record and the same prop in any pose,
//! [`Rebreak`] makes the same pieces, bit for bit, in any app with this version of the crate. The pieces also start
//! with the same motion, but where they land is up to Rapier.
//!
//! ```
//! # use bevy::prelude::*;
//! # use shatterbench_destruction::prelude::*;
//! fn restore(mut commands: Commands, prop: Entity, saved: Vec<BreakRecord>) {
//!     for record in saved {
//!         commands.trigger(Rebreak::new(prop, record));
//!     }
//! }
//! ```
//!
//! Group the records by [`Breakable::object`], and keep each prop's records in order. On a client, give props a
//! `break_energy_j` of infinity, so that only the server's records break them. Each app decides for itself which parts
//! of a structure fall, and that has no record.
//!
//! # Keep it cheap
//!
//! ```
//! use shatterbench_destruction::Limits;
//! # let mut app = shatterbench_destruction::bevy::app::App::new();
//!
//! let mut limits = Limits::default();
//! limits.live_pieces = Some(500); // The oldest pieces are removed first.
//! limits.breaks_per_frame = Some(4); // Further breaks wait for a later frame.
//! limits.freeze_frames = Some(10); // Pieces at rest for 10/60 of a simulated second become static debris.
//! app.insert_resource(limits);
//! ```
//!
//! - [`Fragile::collider_fit`] trades the fit of the pieces' colliders for their cost.
//! - [`Support`] keeps a wall's pieces fixed until they are knocked out, and makes one body of those that fall
//!   together.
//! - Behind a loading screen, call [`make_breakable`] to prepare every prop at once. Then call [`spawn_stand_ins`] to
//!   compile the pieces' shaders and reserve buffer space for their meshes.
//! - The benchmark runs Rapier with its `parallel` feature. Turn that on in your own manifest to match the benchmark.
//!
//! # Methods
//!
//! A method is the algorithm that makes the pieces.
//!
//! | Method | How it makes the pieces | Pieces break again |
//! |---|---|---|
//! | [`Voronoi`], the default | Cuts Voronoi cells at the moment of the hit, crowded round the point that was hit | Yes |
//! | [`Predictive`] | As `Voronoi`, but on another thread, before a [`Projectile`] or an [`Announce`]d blow lands | Yes |
//! | [`Slice`] | Cuts with random planes at the moment of the hit | Yes |
//! | [`Prefab`] | Pre-fractures the prop at load, which is the cheapest at the hit | Only with [`Fragile::prefab_depth`] |
//!
//! Set [`Fragile::method`] to mix methods in one game. Implement the [`Method`] trait to add your own.
//!
//! # Rapier
//!
//! The plugin runs just before Rapier, in Rapier's own schedule: `PostUpdate`, `FixedUpdate`, [`Physics`] or any other.
//! It supports every timestep mode, with substeps, slow motion and pauses. A game is deterministic if it has a fixed
//! timestep, calls [`make_breakable`], and gives each body a [`BodyId`].
//!
//! Until something breaks, your other bodies move as they do without the plugin. [`BreakablePlugin`] is a plugin group.
//! These members of it change how Rapier works, and you can disable each one:
//!
//! | Plugin | What it does | Without it |
//! |---|---|---|
//! | [`PassThroughPlugin`] | Steps Rapier with the hooks of [`PassThrough`], unless you have your own | Pieces stop the ball that broke them |
//! | [`TolerancesPlugin`] | [Lowers `length_unit`](fit_tolerances) to suit what has broken, for every body | Thin shards have 5 mm of slop |
//! | [`ShardContactsPlugin`] | Installs a faster contact search in each new context, and gives pieces cached hulls | Piles of shards cost more, and new pieces can push each other apart |
//! | [`HandOverPlugin`] | Gives Rapier new bodies in the order of their ids | Runs differ, and Rapier leaks broad-phase pairs |
//! | [`CcdCachePlugin`] | Resets the CCD solver when a breakable is despawned | Rapier can panic after a break |
//! | [`BulletsPlugin`] | Stops a very fast [`Projectile`] at what it cannot break | The projectile tunnels through thin walls |
//! | [`ThinFloorsPlugin`] | Lifts back a piece that has crossed a floor that is a mesh or a thin box | Some shards fall out of the level |
//! | [`SleepPlugin`] | Lets pieces that only jitter go to sleep | Heaps stay awake |
//! | [`CharacterImpulsesPlugin`] | Applies a character controller's impulses in Rapier's place, near a breakable of several hulls | Rapier can panic when a character walks into such a body |
//! | [`PushablePiecesPlugin`] | Keeps a character's push on a piece | Pieces hardly give way to a character |
//!
//! ```
//! use bevy::prelude::*;
//! use shatterbench_destruction::{BreakablePlugin, TolerancesPlugin};
//!
//! let plugins = BreakablePlugin::default().build().disable::<TolerancesPlugin>();
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod abilities;
mod ahead;
mod assets;
mod blast;
mod breaking;
mod budget;
mod cause;
mod colliders;
mod components;
mod contexts;
mod dislodging;
mod error;
mod events;
mod force;
mod impact;
mod job;
mod level;
mod limits;
mod material;
mod method;
mod methods;
mod motion;
mod palette;
mod plugin;
mod pose;
pub mod prelude;
mod prop;
mod rapier;
mod record;
mod render;
mod requests;
mod schedule;
mod shape;
mod step;
mod structure;
mod touching;

pub use abilities::Abilities;
pub use ahead::announcements::Announce;
pub use assets::{PreparedProp, make_breakable, spawn_stand_ins};
pub use bevy;
pub use bevy_rapier3d;
pub use blast::Blast;
pub use budget::waiting::WaitingBreaks;
pub use components::body::{BodyId, BodyIds, Cluster, Debris, Frozen, Simplified};
pub use components::breakable::{Breakable, Impact};
pub use components::fragile::{Cutting, Fragile, PreFractured};
pub use components::projectile::Projectile;
pub use components::support::Support;
pub use error::{DestructionError, OnError};
pub use events::{Broke, Cleared, GuessMade, GuessWasted, Hit, Loosened, Particle, Withstood};
pub use limits::Limits;
pub use material::AnyMaterial;
pub use method::{Method, Methods, Piece, Prepared};
pub use methods::{Predictive, Prefab, Slice, Voronoi};
pub use palette::{Palette, SurfaceMaterial};
pub use plugin::{BreakablePlugin, DestructionPlugin};
pub use prop::Prop;
pub use rapier::bullets::BulletsPlugin;
pub use rapier::ccd_cache::CcdCachePlugin;
pub use rapier::character_impulses::CharacterImpulsesPlugin;
pub use rapier::hand_over::HandOverPlugin;
pub use rapier::pass_through::{PassThrough, PassThroughPlugin};
pub use rapier::pushing::PushablePiecesPlugin;
pub use rapier::shard_contacts::ShardContactsPlugin;
pub use rapier::sleep::SleepPlugin;
pub use rapier::thin_floors::ThinFloorsPlugin;
pub use rapier::tolerances::{TolerancesPlugin, fit_tolerances, thickness_of};
pub use record::BreakRecord;
pub use render::StandIn;
pub use requests::{Cut, Hitscan, Rebreak, Shatter, Strike};
pub use schedule::{DestructionSystems, Physics, rapier_schedule};
pub use shape::Shape;
pub use shatterbench_fracture as fracture;
pub use shatterbench_fracture::structure::Strength;
pub use structure::{Part, unheld};
