//! Breakables made from a game's existing meshes and scenes.

use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{Breakable, Fragile, Strike};

use crate::{Errors, game, model, play, position_of, spawn_floor, volume_of, with};

fn cube(app: &mut App) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    model(app, Cuboid::from_length(1.0))
}

fn centre_of(app: &App, pieces: &[Entity]) -> Vec3 {
    let moments = pieces.iter().map(|&piece| position_of(app, piece) * volume_of(app, &[piece]) as f32);
    moments.sum::<Vec3>() / volume_of(app, pieces) as f32
}

#[test]
fn pieces_fill_a_scaled_or_mirrored_prop_under_a_parent_and_keep_its_materials() {
    let scales = [Vec3::ONE, Vec3::new(2.0, 1.0, 0.5), Vec3::new(1.0, 1.0, -3.0)];
    for (scale, body) in scales.into_iter().flat_map(|scale| [(scale, RigidBody::Fixed), (scale, RigidBody::Dynamic)]) {
        let mut app = game();
        let [lower, upper] = [cube(&mut app), cube(&mut app)];
        let materials = BTreeSet::from([lower.1.id(), upper.1.id()]);
        let room = Transform::from_xyz(10.0, 5.0, 0.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2));
        let room = room.with_scale(Vec3::splat(0.5));
        let own = Transform::from_xyz(2.0, 0.0, 0.0).with_scale(scale);
        let hidden = (lower.clone(), Visibility::Hidden, Transform::from_xyz(9.0, 0.0, 0.0));
        let parts =
            children![(lower, Transform::from_xyz(0.0, 0.0, 1.0)), (upper, Transform::from_xyz(0.0, 1.0, 1.0)), hidden];
        let parent = app.world_mut().spawn(room).id();
        let prop = (Fragile::from_meshes(), body, GravityScale(0.0), own, ChildOf(parent), parts);
        let prop = app.world_mut().spawn(prop).id();
        play(&mut app, 5);

        let centre = room.transform_point(own.transform_point(Vec3::new(0.0, 0.5, 1.0)));
        let ray = |In(from): In<Vec3>, context: ReadRapierContext| {
            context.single().unwrap().cast_ray(from, Vec3::NEG_Y, 9.0, true, QueryFilter::new())
        };
        let hit = app.world_mut().run_system_cached_with(ray, centre + Vec3::Y);
        let (struck, distance) = hit.unwrap().unwrap();
        assert!(struck == prop && (distance - 0.5).abs() < 1e-3, "{scale}, {body:?}: {distance}");

        app.world_mut().trigger(Strike::new(prop, centre, 0.0));
        let pieces = play(&mut app, 1)[0].pieces.clone();
        assert!((volume_of(&app, &pieces) - 2.0 * f64::from((scale * 0.5).element_product().abs())).abs() < 1e-5);
        assert!(centre_of(&app, &pieces).distance(centre) < 0.01, "{scale}, {body:?}");
        let world = app.world_mut();
        let mut drawn = world.query::<(&Mesh3d, &MeshMaterial3d<StandardMaterial>)>();
        assert_eq!(drawn.iter(world).map(|(_, material)| material.id()).collect::<BTreeSet<_>>(), materials);
    }
}

#[test]
fn a_mesh_on_the_entity_itself_falls_and_breaks_and_instances_share_a_kind() {
    let mut app = game();
    spawn_floor(&mut app);
    let cube = cube(&mut app);
    let props = [0.3, 2.0].map(|turn| {
        let pose = Transform::from_xyz(turn * 3.0, 0.5, 0.0).with_rotation(Quat::from_rotation_y(turn));
        let fragile = with(Fragile::from_meshes(), |fragile| fragile.max_depth = 0);
        app.world_mut().spawn((fragile, cube.clone(), RigidBody::Dynamic, pose.with_scale(Vec3::splat(0.2)))).id()
    });
    play(&mut app, 1);
    assert_eq!(props.map(|prop| app.world().get::<Breakable>(prop).unwrap().kind()), [0, 0]);
    let events = play(&mut app, 30);
    assert!(events.len() == 2 && events.iter().all(|broke| (volume_of(&app, &broke.pieces) - 0.008).abs() < 1e-6));
}

#[test]
fn a_strike_waits_for_a_mesh_that_is_loading() {
    let mut app = game();
    let mesh = app.world().resource::<Assets<Mesh>>().reserve_handle();
    let prop = app.world_mut().spawn((Fragile::from_meshes(), Mesh3d(mesh.clone()))).id();
    app.world_mut().trigger(Strike::new(prop, Vec3::ZERO, 0.0));
    assert!(play(&mut app, 3).is_empty());
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&mesh, Cuboid::from_length(1.0).into()).unwrap();
    assert_eq!((play(&mut app, 1).len(), app.world().resource::<Errors>().0.len()), (1, 0));
}

#[cfg(feature = "gltf")]
#[test]
fn a_scene_breaks_once_it_has_spawned() {
    let mut app = game();
    app.add_plugins(bevy::world_serialization::WorldSerializationPlugin)
        .register_type::<MeshMaterial3d<StandardMaterial>>();
    let mut scene = World::new();
    scene.spawn((cube(&mut app), Transform::from_xyz(0.0, 3.0, 0.0)));
    let scene = app.world().resource::<AssetServer>().add(WorldAsset::new(scene));
    let prop =
        app.world_mut().spawn((Fragile::from_meshes(), WorldAssetRoot(scene), Transform::from_scale(Vec3::splat(2.0))));
    let prop = prop.id();
    app.world_mut().trigger(Strike::new(prop, Vec3::ZERO, 0.0));
    let pieces = play(&mut app, 4)[0].pieces.clone();
    assert!((volume_of(&app, &pieces) - 8.0).abs() < 1e-5 && centre_of(&app, &pieces).distance(Vec3::Y * 6.0) < 0.05);
}
