//! Pieces belong to their prop's level.

use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_state::app::{AppExtStates, StatesPlugin};
use bevy_state::prelude::{DespawnOnExit, NextState};
use bevy_state::state::{FreelyMutableState, States};
use shatterbench_destruction::prelude::*;
use shatterbench_destruction::{Frozen, PreparedProp};

use crate::{BreakLog, PANE, all_methods, count, game, game_with, model, play, position_of, smash, spawn_floor};

/// Spawns a textured crate and a pane and breaks each twice, and spawns a dynamic crate that stays whole.
fn fill_level(app: &mut App, belonging: impl Bundle + Clone) {
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(Image::default());
    let model = model(app, Cuboid::from_length(1.0));
    app.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&model.1).unwrap().base_color_texture =
        Some(image);
    let world = app.world_mut();
    let props = [
        world.spawn((Fragile::from_meshes(), model.clone(), belonging.clone())).id(),
        world.spawn((Fragile::pane(PANE).with_radius(0.5), model.1.clone(), belonging.clone())).id(),
    ];
    world.spawn((Fragile::from_meshes(), model, RigidBody::Dynamic, Transform::from_xyz(9.0, 0.0, 0.0), belonging));
    for prop in props {
        let piece = smash(app, prop, Vec3::ZERO)[0];
        app.world_mut().trigger(Strike::new(piece, Vec3::ZERO, 0.0));
    }
    play(app, 2);
}

/// Counts what a level could leave behind, once dropped handles have been dealt with.
fn resource_counts(app: &mut App) -> [usize; 6] {
    // A logged event keeps its prop's asset alive.
    app.world_mut().resource_mut::<BreakLog>().0.clear();
    play(app, 5);
    let entities = count::<Or<(With<Transform>, With<Name>)>>(app);
    let world = app.world_mut();
    [
        entities,
        world.query::<&RapierContextColliders>().single(world).unwrap().colliders.len(),
        world.resource::<Assets<Mesh>>().len(),
        world.resource::<Assets<StandardMaterial>>().len(),
        world.resource::<Assets<Image>>().len(),
        world.resource::<Assets<PreparedProp>>().len(),
    ]
}

#[test]
fn a_despawned_level_leaves_nothing_behind() {
    for method in all_methods() {
        let mut app = game_with(BreakablePlugin::new(method), RapierPhysicsPlugin::<NoUserData>::default());
        app.init_asset::<Image>();
        let empty = resource_counts(&mut app);
        for (turn, keeps_root) in [(0.0, false), (1.0, false), (1.0, true)] {
            let level = app.world_mut().spawn(Transform::from_rotation(Quat::from_rotation_y(turn))).id();
            fill_level(&mut app, ChildOf(level));
            assert!(resource_counts(&mut app).into_iter().zip(empty).all(|(full, empty)| full > empty));
            if keeps_root {
                app.world_mut().entity_mut(level).despawn_children();
                assert_eq!(count::<With<Breakable>>(&mut app), 0);
            }
            app.world_mut().despawn(level);
            assert_eq!(resource_counts(&mut app), empty);
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
struct Level(u32);

impl States for Level {}
impl FreelyMutableState for Level {}

#[test]
fn pieces_leave_with_their_props_state() {
    let mut app = game();
    app.init_asset::<Image>().add_plugins(StatesPlugin).init_state::<Level>();
    let empty = resource_counts(&mut app);
    fill_level(&mut app, DespawnOnExit(Level(0)));
    assert!(count::<With<Debris>>(&mut app) > 30);
    app.world_mut().resource_mut::<NextState<Level>>().set(Level(1));
    assert_eq!(resource_counts(&mut app), empty);
}

#[test]
fn a_windows_pieces_outlast_the_wall_that_held_it() {
    let mut app = game();
    let wall = app.world_mut().spawn(Fragile::pane(PANE)).id();
    let window = app.world_mut().spawn((Fragile::pane(PANE), ChildOf(wall), Transform::from_xyz(0.0, 2.0, 0.0))).id();
    smash(&mut app, window, Vec3::Y * 2.0);
    smash(&mut app, wall, Vec3::ZERO);
    assert_eq!(count::<With<Debris>>(&mut app), 30);
}

#[test]
fn pieces_are_hidden_with_their_level_and_shown_again() {
    let mut app = game();
    let level = app.world_mut().spawn((Transform::IDENTITY, Visibility::Inherited)).id();
    let pane = app.world_mut().spawn((Fragile::pane(PANE), ChildOf(level))).id();
    let pieces = smash(&mut app, pane, Vec3::ZERO);
    app.world_mut().entity_mut(pieces[0]).insert(Visibility::Hidden);
    for (visibility, expected) in [(Visibility::Inherited, 14), (Visibility::Hidden, 0), (Visibility::Inherited, 14)] {
        app.world_mut().entity_mut(level).insert(visibility);
        play(&mut app, 1);
        let skin = app.world_mut().query::<&SkinnedMesh>().single(app.world()).unwrap();
        assert_eq!(skin.joints.iter().filter(|joint| pieces.contains(joint)).count(), expected);
    }
}

#[test]
fn pieces_of_a_prop_on_a_moving_parent_move_with_it() {
    const SPEED: f32 = 6.0;
    for body in [None, Some(RigidBody::KinematicPositionBased)] {
        let mut app = game();
        let train = app.world_mut().spawn(Transform::IDENTITY).id();
        body.into_iter().for_each(|body| _ = app.world_mut().entity_mut(train).insert(body));
        app.add_systems(Update, move |mut poses: Query<&mut Transform>, time: Res<Time>| {
            poses.get_mut(train).unwrap().translation.z += SPEED * time.delta_secs();
        });
        let chipped = app.world_mut().spawn((Fragile::pane(PANE).with_radius(0.2), ChildOf(train))).id();
        let whole =
            app.world_mut().spawn((Fragile::pane(PANE), ChildOf(train), Transform::from_xyz(9.0, 0.0, 0.0))).id();
        play(&mut app, 10);
        let centre = position_of(&app, train);
        for piece in smash(&mut app, whole, centre + Vec3::X * 9.0) {
            let speed = app.world().get::<Velocity>(piece).unwrap().linear.z;
            assert!((speed - SPEED).abs() < 0.1, "{body:?}: {speed}");
        }
        let rest = smash(&mut app, chipped, centre).pop().unwrap();
        play(&mut app, 30);
        let rest = app.world().get::<GlobalTransform>(rest).unwrap().translation();
        assert!(rest.distance(position_of(&app, train)) < 0.05, "{body:?}: {rest}");
    }
}

#[test]
fn a_supported_wall_in_a_level_stands_and_its_loose_pieces_fall() {
    let mut app = game();
    let support = Support::new([spawn_floor(&mut app)]);
    let level =
        app.world_mut().spawn(Transform::from_xyz(0.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0))).id();
    let wall = Fragile::pane(Vec3::new(2.0, 2.0, 0.1)).with_pieces(40).with_max_depth(0);
    let wall = app.world_mut().spawn((wall, support, ChildOf(level))).id();
    app.world_mut().trigger(Strike::new(wall, Vec3::new(0.1, 1.5, 0.1), 4.0));
    let pieces = play(&mut app, 120).remove(0).pieces;
    let (loose, standing): (Vec<Entity>, Vec<Entity>) =
        pieces.iter().partition(|piece| app.world().get(**piece) == Some(&RigidBody::Dynamic));
    let height = |piece: &Entity| app.world().get::<GlobalTransform>(*piece).unwrap().translation().y;
    assert!(standing.iter().any(|piece| height(piece) > 1.5) && loose.iter().any(|piece| height(piece) < 0.2));
    assert!(loose.iter().all(|piece| height(piece) > 0.0));
}

#[test]
fn frozen_pieces_fall_when_their_fixed_footing_moves() {
    let (mut app, mut limits) = (game(), Limits::default());
    limits.freeze_frames = Some(5);
    app.insert_resource(limits);
    let floor = spawn_floor(&mut app);
    let lying = Transform::from_xyz(0.0, 0.05, 0.0).with_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    let pane = app.world_mut().spawn((Fragile::pane(PANE).with_max_depth(0), lying)).id();
    let pieces = smash(&mut app, pane, Vec3::ZERO);
    play(&mut app, 90);
    assert_eq!(count::<With<Frozen>>(&mut app), pieces.len());
    app.world_mut().get_mut::<Transform>(floor).unwrap().translation.y -= 1.0;
    play(&mut app, 60);
    assert!(pieces.iter().all(|piece| position_of(&app, *piece).y < -0.9));
}
