//! The plugin in an app of a game's, through the public items alone.

mod hits;
mod props;
mod rapier;
mod worlds;

/// The built-in methods compile as an outsider's code.
#[path = "../../src/methods/mod.rs"]
pub mod methods;

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::*;

const PANE: Vec3 = Vec3::new(2.0, 1.0, 0.02);

#[derive(Resource, Default)]
struct Heard(Vec<Broke>);

#[derive(Resource, Default)]
struct Errors(Vec<String>);

fn all_methods() -> [Arc<dyn Method>; 3] {
    [Arc::new(methods::Prefab), Arc::new(methods::Voronoi), Arc::new(methods::Slice)]
}

fn game() -> App {
    game_with(BreakablePlugin::default(), RapierPhysicsPlugin::<NoUserData>::default())
}

fn game_with(plugin: BreakablePlugin, rapier: impl Plugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Mesh>()
        .init_asset::<StandardMaterial>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .insert_resource(OnError(|world, error| world.resource_mut::<Errors>().0.push(error.to_string())))
        .add_plugins((plugin, rapier))
        .init_resource::<Heard>()
        .init_resource::<Errors>()
        .add_observer(|broke: On<Broke>, mut heard: ResMut<Heard>| heard.0.push(broke.clone()));
    app
}

/// Every break so far.
fn play(app: &mut App, frames: usize) -> Vec<Broke> {
    (0..frames).for_each(|_| app.update());
    app.world().resource::<Heard>().0.clone()
}

/// Its top is at a height of 0.
fn spawn_floor(app: &mut App) -> Entity {
    app.world_mut().spawn((Collider::cuboid(50.0, 0.5, 50.0), Transform::from_xyz(0.0, -0.5, 0.0))).id()
}

fn volume_of(app: &App, pieces: &[Entity]) -> f64 {
    pieces.iter().map(|piece| app.world().get::<Breakable>(*piece).unwrap().shape().volume()).sum()
}

fn position_of(app: &App, body: Entity) -> Vec3 {
    app.world().get::<Transform>(body).unwrap().translation
}

fn with(mut fragile: Fragile, change: impl FnOnce(&mut Fragile)) -> Fragile {
    change(&mut fragile);
    fragile
}
