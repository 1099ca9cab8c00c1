//! A small Bevy game that throws a ball at each of three panes, and records its own frames:
//! `cargo run --release --example game -- reports/game`, then `shatterbench report reports/game`

use shatterbench::bevy::diagnostic::FrameCount;
use shatterbench::bevy::ecs as bevy_ecs;
use shatterbench::bevy::prelude::*;
use shatterbench::bevy::window::PresentMode;
use shatterbench::bevy_rapier3d::prelude::*;
use shatterbench::{BreakablePlugin, Broke, Fragile, RecorderPlugin, built_in_methods};

const PANES_X: [f32; 3] = [-1.5, 0.0, 1.5];
const TURN_FRAMES: u32 = 50;

/// The game's own component, which it adds to each piece.
#[derive(Component)]
struct Shard;

fn main() -> AppExit {
    let folder = std::env::args_os().nth(1).unwrap_or("reports/game".into());
    let voronoi = built_in_methods().into_iter().find(|method| method.name() == "voronoi").expect("it is built in");
    let window = Window { resolution: (640, 360).into(), present_mode: PresentMode::AutoNoVsync, ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .insert_resource(TimestepMode::Fixed { dt: 1.0 / 60.0, substeps: 1 })
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::default())
        .add_plugins((BreakablePlugin::new(voronoi), RecorderPlugin::new(folder)))
        .add_systems(Startup, build_level)
        .add_systems(Update, take_turns)
        .add_observer(mark_shards)
        .run()
}

fn build_level(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(1.5, 1.8, 4.0).looking_at(Vec3::Y * 0.6, Vec3::Y)));
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(Vec3::NEG_ONE, Vec3::Y)));
    let floor =
        (Mesh3d(meshes.add(Cuboid::new(40.0, 1.0, 40.0))), MeshMaterial3d(materials.add(Color::srgb(0.4, 0.4, 0.4))));
    commands.spawn((floor, Collider::cuboid(20.0, 0.5, 20.0), Transform::from_xyz(0.0, -0.5, 0.0)));

    let glass = MeshMaterial3d(materials.add(Color::srgba(0.25, 0.7, 0.85, 0.55)));
    for x in PANES_X {
        let pane = Fragile::pane(Vec3::new(1.2, 1.5, 0.02));
        commands.spawn((Name::new("pane"), pane, glass.clone(), Transform::from_xyz(x, 0.75, 0.0)));
    }
}

fn take_turns(mut commands: Commands, frame: Res<FrameCount>, assets: Res<AssetServer>, shards: Query<&Shard>) {
    if frame.0 == 0 || !frame.0.is_multiple_of(TURN_FRAMES) {
        return;
    }
    let Some(&x) = PANES_X.get((frame.0 / TURN_FRAMES - 1) as usize) else {
        println!("{} shards", shards.iter().len());
        commands.write_message(AppExit::Success);
        return;
    };
    commands.spawn((
        (
            Mesh3d(assets.add(Sphere::new(0.1).into())),
            MeshMaterial3d::<StandardMaterial>(assets.add(Color::WHITE.into())),
        ),
        (RigidBody::Dynamic, Collider::ball(0.1), ColliderMassProperties::Mass(3.0), Ccd::enabled()),
        (Transform::from_xyz(x, 1.1, 2.5), Velocity::linear(Vec3::NEG_Z * 15.0)),
    ));
}

fn mark_shards(broke: On<Broke>, mut commands: Commands) {
    for &piece in &broke.pieces {
        commands.entity(piece).insert(Shard);
    }
}
