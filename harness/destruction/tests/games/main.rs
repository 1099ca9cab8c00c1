//! Tests the plugin in a game's app, through its public items alone.

mod ahead;
mod drawing;
mod events;
mod hits;
mod joints;
mod levels;
mod limits;
mod meshlets;
mod other_bodies;
mod parallel;
mod preparing;
mod props;
mod rapier;
mod records;
mod structures;
mod timesteps;
mod weapons;
mod workarounds;

/// The built-in methods, compiled outside the crate to show that they need only its public items.
#[path = "../../src/methods/mod.rs"]
pub mod methods;

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::query::QueryFilter;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::*;

const PANE: Vec3 = Vec3::new(2.0, 1.0, 0.02);

#[derive(Resource, Default)]
struct BreakLog(Vec<Broke>);

#[derive(Resource, Default)]
struct Errors(Vec<String>);

fn all_methods() -> [Arc<dyn Method>; 4] {
    [Arc::new(methods::Prefab), Arc::new(methods::Voronoi), Arc::new(methods::Slice), Arc::new(methods::Predictive)]
}

fn game() -> App {
    game_with(BreakablePlugin::default(), RapierPhysicsPlugin::<NoUserData>::default())
}

fn game_with(plugin: impl PluginGroup, rapier: impl Plugin) -> App {
    let mut app = game_without_plugin(rapier);
    app.add_plugins(plugin);
    app
}

fn game_without_plugin(rapier: impl Plugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), rapier))
        .init_asset::<Mesh>()
        .init_asset::<SkinnedMeshInverseBindposes>()
        .init_asset::<StandardMaterial>()
        .insert_resource(OnError(|world, error| world.resource_mut::<Errors>().0.push(error.to_string())))
        .init_resource::<BreakLog>()
        .init_resource::<Errors>()
        .add_observer(|broke: On<Broke>, mut events: ResMut<BreakLog>| events.0.push(broke.clone()));
    set_fps(&mut app, 60.0);
    app
}

fn set_fps(app: &mut App, fps: f64) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / fps)));
}

fn model(app: &mut App, shape: impl Into<Mesh>) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    let material = app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(StandardMaterial::default());
    (Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(shape)), MeshMaterial3d(material))
}

/// Strikes a body, plays one frame, and returns the pieces.
fn smash(app: &mut App, body: Entity, point: Vec3) -> Vec<Entity> {
    app.world_mut().trigger(Strike::new(body, point, 0.0));
    play(app, 1).into_iter().rfind(|broke| broke.body == body).expect("it did not break").pieces
}

fn count<Filter: QueryFilter>(app: &mut App) -> usize {
    app.world_mut().query_filtered::<(), Filter>().iter(app.world()).count()
}

/// Runs this many frames, and returns every break since the app began.
fn play(app: &mut App, frames: usize) -> Vec<Broke> {
    (0..frames).for_each(|_| app.update());
    app.world().resource::<BreakLog>().0.clone()
}

/// Spawns a floor whose top is at a height of 0.
fn spawn_floor(app: &mut App) -> Entity {
    app.world_mut().spawn((Collider::cuboid(50.0, 0.5, 50.0), Transform::from_xyz(0.0, -0.5, 0.0))).id()
}

/// Returns each piece's volume and centroid in its object, which tell one pattern from another.
fn pattern_of(app: &App, broke: &Broke) -> Vec<(f64, bevy::math::DVec3)> {
    let shapes = broke.pieces.iter().map(|piece| app.world().get::<Breakable>(*piece).unwrap().shape());
    shapes.map(|shape| (shape.volume(), shape.centroid())).collect()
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
