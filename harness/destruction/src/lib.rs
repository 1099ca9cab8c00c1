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
//! The prop may be open, made of several parts and materials, scaled, and under a parent. It is prepared in the
//! background, and gets its collider and its [`Breakable`] a few frames later. Your game depends on Bevy 0.19 itself,
//! and chooses its window and other features. Rapier is exported here. The example `playground` is a whole small game.
//!
//! # What breaks it
//!
//! | A | Breaks it |
//! |---|---|
//! | Collision | With [`Fragile::break_energy_j`], in the step after the contact |
//! | [`Projectile`] | Likewise, but before Rapier can stop it, so that it goes on through until its energy is spent. A ball with `Ccd` is one |
//! | [`Hitscan`] | As a projectile would, at once |
//! | [`Strike`], [`Shatter`] | At a point, whatever the energy |
//! | [`Cut`] | Along a plane |
//! | [`Blast`] | By the share of its energy that gets past what stands, and throws the pieces |
//!
//! Trigger the events with `commands.trigger`. A hit on a collider among the prop's descendants counts as the prop's.
//! With [`Fragile::min_damage_j`], weak blows add up. Remove `Fragile` to make a prop unbreakable. An error leaves its object whole, and goes to [`OnError`].
//!
//! # Hear of it
//!
//! Observe [`Broke`] on the app for every break, or on one prop for its own. The prop is still there, and is despawned
//! with its children afterwards.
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
//! [`Withstood`] tells of a blow that was too weak, and [`Loosened`] of pieces that have lost their support.
//!
//! # The pieces
//!
//! | They take the prop's | |
//! |---|---|
//! | Level | They are hidden and despawned with its parent, and leave with its `DespawnOnExit`. If you clear a level by a marker of your own, add that to [`Broke::pieces`] |
//! | Looks | Materials, `RenderLayers`, `Visibility`, `NotShadowCaster` and `NotShadowReceiver`. Insert any of the last four on a piece to change it |
//! | Motion | Also that of a moving parent. What stays in place goes on following the parent, as a child with no `RigidBody` |
//! | Physics | `Friction`, `Restitution`, `CollisionGroups`, `SolverGroups`, `GravityScale`, `TransformInterpolation` and Rapier context. The rest of a partial fracture also keeps `Damping`, `LockedAxes`, `Dominance`, `Ccd` and `ActiveEvents` |
//! | Joints | Each passes to the piece that is nearest to its anchor |
//!
//! Pieces with `StandardMaterial`s are drawn together, so they have no `Mesh3d`. Those with a material of your own get a
//! mesh each, which costs more, and they have only Bevy's standard vertex attributes. To remove a piece, despawn it.
//!
//! Rapier misplaces a body under a parent that is turned or stretched. A dynamic prop therefore leaves such a parent,
//! though it still belongs to its level. A fixed prop under any parent loses its `RigidBody` and follows the parent,
//! unless it has a joint.
//!
//! # Buildings
//!
//! Give each part of a building [`Support`]. It bonds to what it touches, and stays fixed, whole or in pieces, for as long
//! as its bonds can bear their load.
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
//! - A level stands as it was modelled until something is taken away: by a break, or by your despawning it. Bonds are
//!   found when an object appears, and do not follow a part that you move afterwards.
//! - What comes loose together falls as one [`Cluster`], and breaks up where it lands. It crushes the props there,
//!   whatever their `breaks_on_collision`. Until then its parts are the cluster's children, so read their
//!   `GlobalTransform`. They lose their joints.
//! - [`unheld`] tells which parts of a level nothing holds.
//!
//! # Save or send a break
//!
//! [`Broke::record`] is a small value for serde. [`Rebreak`] makes the same pieces of it, bit for bit, from the same prop
//! in any pose, in any app with this version of the crate. It sets them moving alike too, but where they land is up to Rapier.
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
//! Keep each prop's records in order, by [`Breakable::object`]. On a client, give props a `break_energy_j` of infinity,
//! so that only the server's records break them. A structure decides its own falls in each app, and those have no record.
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
//! limits.freeze_frames = Some(10); // Pieces at rest for 10/60 of a simulated second become static debris.
//! app.insert_resource(limits);
//! ```
//!
//! - [`Fragile::collider_fit`] trades the fit of the pieces' colliders for their cost.
//! - [`Support`] keeps a wall's pieces fixed until they are knocked out, and makes one body of those that fall together.
//! - Behind a loading screen, [`make_breakable`] prepares every prop at once, and [`spawn_stand_ins`] compiles the
//!   pieces' shaders and makes room for their meshes.
//! - The benchmark runs Rapier with its feature `parallel`. Turn that on in your own manifest to match it.
//!
//! # Methods
//!
//! | Method | Its pieces |
//! |---|---|
//! | [`Voronoi`], the default | Are cut at the hit, gather round it, and break again |
//! | [`Predictive`] | Are `Voronoi`'s, made on another thread before a [`Projectile`] or an [`Announce`]d blow lands |
//! | [`Slice`] | Are cut at the hit by random planes, and break again |
//! | [`Prefab`] | Are pre-fractured at load, which is the cheapest at the hit |
//!
//! [`Fragile::method`] mixes them in one game, and the [`Method`] trait adds yours.
//!
//! # Rapier
//!
//! The plugin works just before Rapier, in Rapier's own schedule: `PostUpdate`, `FixedUpdate`, [`Physics`] or any other.
//! Any timestep mode will do, with substeps, slow motion and pauses. With a fixed timestep, [`make_breakable`], and a
//! [`BodyId`] on each body, a game is deterministic.
//!
//! Until something breaks, your other bodies move as they do without the plugin. [`BreakablePlugin`] is a group, and
//! these members of it touch Rapier:
//!
//! | Plugin | What it does | Without it |
//! |---|---|---|
//! | [`PassThroughPlugin`] | Steps Rapier with the hooks of [`PassThrough`], unless you have your own | Pieces stop the ball that broke them |
//! | [`TolerancesPlugin`] | [Lowers `length_unit`](fit_tolerances) to suit what has broken, for every body | Thin shards have 5 mm of slop |
//! | [`ShardContactsPlugin`] | Gives a new context its query dispatcher, and pieces cached hulls | Piles of shards cost more |
//! | [`HandOverPlugin`] | Gives Rapier new bodies in the order of their ids | Runs differ, and Rapier leaks pairs |
//! | [`CcdCachePlugin`] | Resets the CCD solver when a breakable goes | Rapier can panic after a break |
//! | [`BulletsPlugin`] | Stops a very fast [`Projectile`] at what it cannot break | It leaks through thin walls |
//! | [`ThinFloorsPlugin`] | Lifts back a piece that has crossed a mesh or a thin box | Some shards fall out of the level |
//! | [`SleepPlugin`] | Lets pieces that only jitter go to sleep | Heaps stay awake |
//! | [`CharacterImpulsesPlugin`] | Applies a character's impulses itself, near a breakable of several hulls | Rapier can panic when a character walks into them |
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
pub use schedule::{DestructionSystems, Physics, rapiers_schedule};
pub use shape::Shape;
pub use shatterbench_fracture as fracture;
pub use shatterbench_fracture::structure::Strength;
pub use structure::{Part, unheld};
