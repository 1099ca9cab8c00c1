//! The proxy box on which a break is drawn. It encloses the pieces, and its pixels run the shader.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, NoFrustumCulling};
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use shatterbench_destruction::{Breakable, Broke, StandIn};

use super::launch::Launch;
use super::material::{FieldMaterial, outline_margin};
use super::trajectories::Trajectories;
use crate::Script;
use crate::flat::Flat;
use crate::playback::{Playback, STEP_S};
use crate::triangles::Triangles;

const CUBE_TRIANGLES: u32 = 12;

#[derive(Resource)]
struct Cube(Handle<Mesh>);

#[derive(Component)]
struct BreakFrame(u32);

pub(super) fn add_to(app: &mut App) {
    let cube = app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(1.0));
    app.insert_resource(Cube(cube))
        .add_systems(Script, update_proxies)
        .add_observer(spawn)
        .add_observer(spawn_stand_in);
}

/// Fits each box round its pieces, and sets its mesh tag to the frames since the break. The tag is the shader's only
/// clock.
fn update_proxies(
    playback: Res<Playback>,
    mut proxies: Query<(&BreakFrame, &Trajectories, &mut MeshTag, &mut Transform)>,
) {
    for (BreakFrame(start), trajectories, mut tag, mut pose) in &mut proxies {
        tag.0 = playback.frame.saturating_sub(*start);
        *pose = trajectories.enclosure(tag.0 as f32 * STEP_S);
    }
}

fn spawn(broke: On<Broke>, world: &World, mut commands: Commands) {
    let launch = world.get(broke.body).and_then(|pose| Launch::of(broke.event(), *pose));
    let Some(launch) = launch else { return };
    let trajectories = Trajectories::of(&launch, broke.breakable.is_fixed(), outline_margin(launch.whole));
    let material = FieldMaterial::of_whole(world, &broke.breakable, launch.whole).broken(world, &launch, &trajectories);
    let start = BreakFrame(world.resource::<Playback>().frame);
    commands.queue(|world: &mut World| {
        let bundle = (
            proxy_bundle(world, material),
            trajectories.enclosure(0.0),
            trajectories,
            start,
            Triangles(CUBE_TRIANGLES),
        );
        world.spawn(bundle);
    });
}

/// Spawns a box with no pieces for each kind of object, so that its pipeline is compiled before frame 0.
fn spawn_stand_in(added: On<Add, Breakable>, world: &World, mut kinds: Local<HashSet<usize>>, mut commands: Commands) {
    let Some(object) = world.get::<Breakable>(added.entity) else { return };
    let Some(whole) = object.prepared().data::<Flat>().filter(|_| kinds.insert(object.kind())) else { return };
    let material = FieldMaterial::of_whole(world, object, whole);
    commands.queue(|world: &mut World| {
        let bundle = (proxy_bundle(world, material), StandIn, NoFrustumCulling);
        world.spawn(bundle);
    });
}

fn proxy_bundle(world: &mut World, material: FieldMaterial) -> impl Bundle + use<> {
    let material = MeshMaterial3d(world.resource_mut::<Assets<FieldMaterial>>().add(material));
    let bounds = Aabb::from_min_max(Vec3::splat(-0.5), Vec3::splat(0.5));
    (Mesh3d(world.resource::<Cube>().0.clone()), material, MeshTag(0), bounds, NoAutoAabb)
}
