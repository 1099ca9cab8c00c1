//! Sets up the destruction crate's plugin and resources from a scene's methods and limits.

use std::sync::Arc;

use bevy::prelude::*;
use shatterbench_destruction::{BreakablePlugin, Limits, Method, OnError};

use crate::error::Fault;
use crate::{Script, Setup};

/// Adds the destruction plugin with the setup's methods, each of which is passed through `wrap` first.
pub(crate) fn add_destruction(app: &mut App, setup: &Setup, wrap: impl Fn(&Arc<dyn Method>) -> Arc<dyn Method>) {
    let mut plugin = BreakablePlugin::new(wrap(&setup.method)).with_seed(setup.seed).in_schedule(Script);
    plugin.other_methods = setup.methods().into_iter().skip(1).map(wrap).collect();
    app.insert_resource(limits_of(&setup.scene.limits))
        .insert_resource(OnError(|world, error| Fault::raise(world, error.into())))
        .add_plugins(plugin);
}

fn limits_of(keys: &shatterbench_scene::SceneLimits) -> Limits {
    let mut limits = Limits::default();
    (limits.small_size, limits.small_life_frames) = (keys.small_size, keys.small_life_frames());
    (limits.live_pieces, limits.rest_frames, limits.life_frames) =
        (keys.live_pieces, keys.rest_frames(), keys.life_frames());
    (limits.breaks_per_frame, limits.background_frames) = (keys.breaks_per_frame, keys.background_frames);
    (limits.freeze_frames, limits.simple_size) = (keys.freeze_frames(), keys.simple_size);
    limits
}
