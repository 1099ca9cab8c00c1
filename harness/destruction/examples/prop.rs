//! Loads a glTF prop, and throws a ball at it.

use bevy::prelude::*;
use shatterbench_destruction::bevy_rapier3d::prelude::*;
use shatterbench_destruction::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RapierPhysicsPlugin::<NoUserData>::default(), BreakablePlugin::default()))
        .add_systems(Startup, build_level)
        .add_systems(Update, throw_at_new_props)
        .add_observer(|broke: On<Broke>| info!("{} broke into {} pieces", broke.object, broke.piece_count))
        .run()
}

fn build_level(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(4.0, 3.0, 6.0).looking_at(Vec3::Y, Vec3::Y)));
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(Vec3::NEG_ONE, Vec3::Y)));
    commands.spawn((Collider::cuboid(50.0, 0.5, 50.0), Transform::from_xyz(0.0, -0.5, 0.0)));

    let fragile = Fragile::from_meshes().with_pieces(20).with_max_depth(0).with_density_kg_m3(550.0);
    // The file is assets/prop.glb.
    commands.spawn((Name::new("prop"), WorldAssetRoot(assets.load("prop.glb#Scene0")), fragile));
}

/// Throws a ball once the prop has loaded and been prepared, which is when it gets its `Breakable`.
fn throw_at_new_props(mut commands: Commands, loaded: Query<(), (With<Fragile>, Added<Breakable>)>) {
    for () in &loaded {
        commands.spawn((
            (RigidBody::Dynamic, Collider::ball(0.2), ColliderMassProperties::Mass(200.0), Ccd::enabled()),
            (Transform::from_xyz(0.0, 0.8, 5.0), Velocity::linear(Vec3::NEG_Z * 25.0)),
        ));
    }
}
