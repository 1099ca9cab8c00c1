use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{RigidBody, Velocity};

use crate::body::{Chores, Unprepared};
use crate::breaking::LeftStanding;
use crate::budget::background::Background;
use crate::budget::runaway::SecondaryPieces;
use crate::budget::{debris, freezing, spray};
use crate::impact::collisions::{self, Watch};
use crate::impact::pass_through::{self, HooksAreIn};
use crate::impact::{self, enlisting, requests};
use crate::method::Methods;
use crate::physics::tolerances::FitsTolerances;
use crate::preparing::{Kinds, note_fragile};
use crate::render::Pipelines;
use crate::schedule::Step;
use crate::support::Structures;
use crate::{
    BodyIds, DestructionSystems, Limits, Method, OnError, Script, Voronoi, WaitingBreaks, add_schedules,
    make_breakable, physics, render,
};

/// Breaks [`Fragile`](crate::Fragile) entities with a method; by default, with [`Voronoi`].
///
/// It works in the [`Script`] schedule, and needs Rapier to step once a frame after that: in
/// [`Physics`](crate::Physics), or in Rapier's default `PostUpdate`. It gives each Rapier context its own contact
/// search, in place of any query dispatcher of the game's.
#[derive(Clone)]
#[non_exhaustive]
pub struct BreakablePlugin {
    /// How things break.
    pub method: Arc<dyn Method>,
    /// The seed of every pattern; 1 by default.
    pub seed: u64,
    /// Those that a `Fragile` can name instead.
    pub other_methods: Vec<Arc<dyn Method>>,
    /// Whether it [fits Rapier's tolerances](crate::fit_tolerances) to what breaks, as it does by default.
    pub fits_tolerances: bool,
    /// Whether the game has physics hooks of its own that call [`PassThrough`](crate::PassThrough).
    pub has_own_hooks: bool,
}

impl BreakablePlugin {
    /// Breaks with a built-in method, or with one of your own.
    pub fn new(method: Arc<dyn Method>) -> Self {
        Self { method, seed: 1, other_methods: Vec::new(), fits_tolerances: true, has_own_hooks: false }
    }
}

impl Default for BreakablePlugin {
    fn default() -> Self {
        Self::new(Arc::new(Voronoi))
    }
}

impl Plugin for BreakablePlugin {
    fn build(&self, app: &mut App) {
        add_schedules(app);
        // The energy of a collision comes from these. It fails only if bodies exist already.
        let _ = app.try_register_required_components::<RigidBody, Velocity>();
        let methods: Vec<_> = [&self.method].into_iter().chain(&self.other_methods).cloned().collect();
        app.insert_resource(Methods(methods.clone()))
            .insert_resource(Kinds::new(self.seed))
            .init_resource::<BodyIds>()
            .init_resource::<Chores>()
            .init_resource::<LeftStanding>()
            .init_resource::<Limits>()
            .init_resource::<OnError>()
            .init_resource::<Unprepared>()
            .init_resource::<Pipelines>()
            .init_resource::<SecondaryPieces>()
            .init_resource::<Step>()
            .init_resource::<Structures>()
            .init_resource::<WaitingBreaks>()
            .add_observer(note_fragile)
            .add_observer(enlisting::note_recruit)
            .add_observer(spray::note_groups)
            .add_observer(pass_through::hook_dislodged)
            .add_systems(PreStartup, join_rapier);
        if self.fits_tolerances {
            app.insert_resource(FitsTolerances);
        }
        if self.has_own_hooks {
            app.insert_resource(HooksAreIn);
        }
        add_script_systems(app);
        requests::add_to(app);
        render::add_to(app);
        physics::colliders::add_to(app);
        #[cfg(feature = "gltf")]
        app.add_systems(PreStartup, register_scene_types.run_if(resource_exists::<WorldInstanceSpawner>));
        methods.iter().for_each(|method| method.set_up(app));
    }
}

fn add_script_systems(app: &mut App) {
    use DestructionSystems::*;
    let begin = |world: &mut World| {
        Step::advance(world);
        make_breakable(world);
    };
    app.configure_sets(Script, (Prepare, Collisions, Projectiles, Requests, Debris).chain()).add_systems(
        Script,
        (
            begin.in_set(Prepare),
            collisions::break_on_collision.in_set(Collisions),
            impact::fly_projectiles.in_set(Projectiles),
            requests::carry_out_requests.in_set(Requests),
            tidy_up.in_set(Debris),
        ),
    );
}

/// These fail only without the plugin's own resources.
fn tidy_up(world: &mut World) {
    if world.resource::<Chores>().has_spray {
        let _ = world.run_system_cached(spray::end_spraying);
    }
    if world.resource::<Limits>().ages_debris() {
        let _ = world.run_system_cached(debris::remove_debris);
        let _ = world.run_system_cached(freezing::freeze);
    }
    if world.contains_resource::<Watch>() {
        let _ = world.run_system_cached(collisions::note_velocities);
    }
}

/// A scene spawns by reflection. Bevy registers the types itself only with a feature that this crate's Bevy lacks.
#[cfg(feature = "gltf")]
fn register_scene_types(registry: Res<AppTypeRegistry>) {
    registry.write().register_derived_types();
}

/// By start-up Rapier's plugin is there, whichever was added first.
fn join_rapier(world: &mut World) {
    let Some(label) = physics::rapiers_schedule(world) else {
        return error!("nothing will break without `RapierPhysicsPlugin`; add it");
    };
    world.schedule_scope(label, |world, schedule| {
        pass_through::install(world, schedule);
        physics::add_to(schedule);
    });
    if world.resource::<Limits>().background_frames.is_some() {
        world.init_resource::<Background>();
    }
}
