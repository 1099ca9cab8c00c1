//! The plugin group, and its core plugin.

use std::sync::Arc;

use bevy::app::PluginGroupBuilder;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::motion::track_carried;
use crate::schedule::{Unscheduled, add_before_rapier, schedule_systems};
use crate::step::{Clocks, advance_clocks};
use crate::{
    BodyId, BodyIds, BreakRecord, Breakable, BulletsPlugin, CcdCachePlugin, CharacterImpulsesPlugin, Cluster, Debris,
    DestructionSystems, Fragile, Frozen, HandOverPlugin, Limits, Method, Methods, OnError, PassThroughPlugin, Physics,
    Projectile, PushablePiecesPlugin, ShardContactsPlugin, Simplified, SleepPlugin, StandIn, Support, ThinFloorsPlugin,
    TolerancesPlugin, Voronoi, ahead, assets, breaking, budget, impact, level, render, structure,
};

/// Breaks [`Fragile`] entities with a [`Method`], which is [`Voronoi`] by default. Add it after Bevy's own plugins.
///
/// This is a plugin group. It holds [`DestructionPlugin`], and one plugin for each change that it makes to Rapier.
#[derive(Clone)]
#[non_exhaustive]
pub struct BreakablePlugin {
    /// The default method, which breaks every `Fragile` that names no other.
    pub method: Arc<dyn Method>,
    /// The seed of every pattern; 1 by default.
    pub seed: u64,
    /// The methods that a `Fragile` can name instead.
    pub other_methods: Vec<Arc<dyn Method>>,
    /// Whether the game has physics hooks of its own that call [`PassThrough`](crate::PassThrough).
    pub has_own_hooks: bool,
    schedule: Option<InternedScheduleLabel>,
}

impl BreakablePlugin {
    /// Creates the plugin group with this default method, which may be built in or your own.
    pub fn new(method: Arc<dyn Method>) -> Self {
        Self { method, seed: 1, other_methods: Vec::new(), has_own_hooks: false, schedule: None }
    }

    /// Sets [`seed`](Self::seed).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds one of the [`other_methods`](Self::other_methods).
    pub fn with_other_method(mut self, method: Arc<dyn Method>) -> Self {
        self.other_methods.push(method);
        self
    }

    /// Sets [`has_own_hooks`](Self::has_own_hooks).
    pub fn with_own_hooks(self) -> Self {
        Self { has_own_hooks: true, ..self }
    }

    /// Runs the [`DestructionSystems`] in this schedule, which must run once before each run of Rapier's. By default
    /// they run in Rapier's own schedule, whichever that is.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: Some(schedule.intern()), ..self }
    }
}

impl Default for BreakablePlugin {
    fn default() -> Self {
        Self::new(Arc::new(Voronoi))
    }
}

impl PluginGroup for BreakablePlugin {
    fn build(self) -> PluginGroupBuilder {
        let has_own_hooks = self.has_own_hooks;
        PluginGroupBuilder::start::<Self>()
            .add(DestructionPlugin(self))
            .add(PassThroughPlugin { has_own_hooks })
            .add(BulletsPlugin)
            .add(CcdCachePlugin)
            .add(CharacterImpulsesPlugin)
            .add(HandOverPlugin)
            .add(PushablePiecesPlugin)
            .add(ShardContactsPlugin)
            .add(SleepPlugin)
            .add(ThinFloorsPlugin)
            .add(TolerancesPlugin)
    }
}

/// The core of [`BreakablePlugin`]. It gives props their bodies, finds hits, spawns pieces and draws them, and changes
/// nothing of how Rapier works.
pub struct DestructionPlugin(BreakablePlugin);

impl Plugin for DestructionPlugin {
    fn build(&self, app: &mut App) {
        let BreakablePlugin { method, seed, other_methods, schedule, .. } = &self.0;
        let methods: Vec<_> = [method].into_iter().chain(other_methods).cloned().collect();
        Physics::add_to(app);
        app.world_mut().get_resource_or_init::<Unscheduled>().own_schedule = *schedule;
        app.insert_resource(Methods(methods.clone()))
            .init_resource::<BodyIds>()
            .init_resource::<Clocks>()
            .init_resource::<OnError>()
            .add_systems(PreStartup, schedule_systems)
            .add_systems(PostUpdate, track_carried.after(TransformSystems::Propagate));
        add_before_rapier(app, |_, schedule| {
            _ = schedule.add_systems(advance_clocks.in_set(DestructionSystems::Prepare))
        });
        register_types(app);
        assets::add_to(app, *seed);
        impact::add_to(app);
        breaking::add_to(app);
        budget::add_to(app);
        if methods.iter().any(|method| method.abilities().fractures_ahead) {
            ahead::add_to(app);
        }
        level::add_to(app);
        structure::add_to(app);
        render::add_to(app);
        methods.iter().for_each(|method| method.set_up(app));
    }
}

fn register_types(app: &mut App) {
    app.register_type::<(Fragile, Breakable, Support, Projectile, BodyId, Limits)>().register_type::<(
        Cluster,
        Debris,
        Frozen,
        Simplified,
        StandIn,
        BreakRecord,
    )>();
}
