//! A small game with a character, a hitscan gun, a hinged door, slow motion and two levels:
//! `cargo run --release --example playground`

use std::f32::consts::FRAC_PI_2;

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use shatterbench_destruction::bevy_rapier3d::prelude::*;
use shatterbench_destruction::fracture::Pattern;
use shatterbench_destruction::prelude::*;

const HELP: &str = "WASD: walk   Arrows or right drag: look   Space or click: shoot   G: grenade   \
                    T: slow motion   N: next level";
const STEP_S: f32 = 1.0 / 60.0;
const SLOW_MOTION: f32 = 0.15;
const WALKING_SPEED: f32 = 3.0;
/// The turning rates: radians a second by the keys, and radians a pixel by the mouse.
const TURNING: (f32, f32) = (1.0, 0.003);
const START: Transform = Transform::from_xyz(0.0, 0.92, 5.0);

/// The root of the current level, with its number. The pieces of its props are despawned with it.
#[derive(Component)]
struct Level(u32);

#[derive(Component)]
struct Player;

#[derive(Resource, Default)]
struct Score(u32);

#[derive(Component)]
struct Points(u32);

fn main() -> AppExit {
    let mut limits = Limits::default();
    limits.live_pieces = Some(600);
    App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(Time::<Fixed>::from_seconds(STEP_S.into()))
        .insert_resource(TimestepMode::Fixed { dt: STEP_S, substeps: 1 })
        .add_plugins((RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule(), BreakablePlugin::default()))
        // Without this, Rapier sees a character that has children move only in the first step of each frame.
        .insert_resource(StaticTransformOptimizations::Disabled)
        .insert_resource(limits)
        .init_resource::<Score>()
        .add_systems(Startup, (spawn_player, next_level).chain())
        .add_systems(
            Update,
            (look, shoot, toggle_slow_motion, next_level.run_if(was_pressed(KeyCode::KeyN)), show_score),
        )
        .add_systems(FixedUpdate, walk.before(PhysicsSet::SyncBackend))
        .run()
}

fn was_pressed(key: KeyCode) -> impl Fn(Res<ButtonInput<KeyCode>>) -> bool {
    move |keys| keys.just_pressed(key)
}

fn spawn_player(mut commands: Commands) {
    let controller = KinematicCharacterController { custom_mass: Some(80.0), ..default() };
    let body = (RigidBody::KinematicPositionBased, Collider::capsule_y(0.6, 0.3), controller);
    let eye = (Camera3d::default(), Transform::from_xyz(0.0, 0.6, 0.0));
    commands.spawn((Player, body, START, Visibility::Inherited, children![eye]));
    commands
        .spawn((DirectionalLight::default(), Transform::default().looking_to(Vec3::new(-1.0, -2.0, -1.5), Vec3::Y)));
    commands.spawn((Text::default(), TextFont::from_font_size(14.0)));
    let centred = Node { margin: UiRect::all(Val::Auto), width: px(4), height: px(4), ..default() };
    commands.spawn((centred, BackgroundColor(Color::WHITE)));
}

fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

fn look(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (mouse, time): (Res<AccumulatedMouseMotion>, Res<Time<bevy::time::Real>>),
    mut eye: Single<&mut Transform, With<Camera>>,
) {
    let by_keys =
        vec2(axis(&keys, KeyCode::ArrowRight, KeyCode::ArrowLeft), axis(&keys, KeyCode::ArrowDown, KeyCode::ArrowUp));
    let by_mouse = if buttons.pressed(MouseButton::Right) { -mouse.delta } else { Vec2::ZERO };
    let turn = by_keys * TURNING.0 * time.delta_secs() + by_mouse * TURNING.1;
    let (yaw, pitch, _) = eye.rotation.to_euler(EulerRot::YXZ);
    eye.rotation = Quat::from_euler(EulerRot::YXZ, yaw + turn.x, (pitch + turn.y).clamp(-1.5, 1.5), 0.0);
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    eye: Single<&Transform, With<Camera>>,
    mut controller: Single<&mut KinematicCharacterController>,
) {
    let wish = eye.right() * axis(&keys, KeyCode::KeyA, KeyCode::KeyD)
        + eye.forward() * axis(&keys, KeyCode::KeyS, KeyCode::KeyW);
    let velocity = wish.with_y(0.0).normalize_or_zero() * WALKING_SPEED - Vec3::Y;
    controller.translation = Some(velocity * STEP_S);
}

fn shoot(
    mut commands: Commands,
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    eye: Single<&GlobalTransform, With<Camera>>,
    player: Single<Entity, With<Player>>,
    rapier: ReadRapierContext,
) -> Result {
    let (from, way, filter) = (eye.translation(), *eye.forward(), QueryFilter::new().exclude_collider(*player));
    let Some((collider, distance)) = rapier.single()?.cast_ray(from, way, 100.0, true, filter) else { return Ok(()) };
    if keys.just_pressed(KeyCode::Space) || buttons.just_pressed(MouseButton::Left) {
        // Pieces fly away from the point, so one just short of the surface sends them on with the shot.
        commands.trigger(Strike::new(collider, from + way * (distance - 0.1), 3.0).by(*player));
    }
    if keys.just_pressed(KeyCode::KeyG) {
        commands.trigger(Blast::new(from + way * (distance - 0.2), 3.0, 20_000.0).by(*player));
    }
    Ok(())
}

fn toggle_slow_motion(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>) {
    if keys.just_pressed(KeyCode::KeyT) {
        let speed = if time.relative_speed() < 1.0 { 1.0 } else { SLOW_MOTION };
        time.set_relative_speed(speed);
    }
}

fn show_score(
    (score, time): (Res<Score>, Res<Time<Virtual>>),
    level: Single<&Level>,
    pieces: Query<(), With<Debris>>,
    mut text: Single<&mut Text>,
) {
    let (pieces, speed) = (pieces.iter().len(), time.relative_speed());
    text.0 = format!("{HELP}\nLevel {}   Score {}   Pieces {pieces}   Speed {speed}", level.0, score.0);
}

/// Adds a broken prop's points to the score. The prop still exists while its `Broke` is observed.
fn count_points(broke: On<Broke>, props: Query<&Points>, mut score: ResMut<Score>) {
    score.0 += props.get(broke.body).map_or(0, |points| points.0);
}

fn next_level(
    mut commands: Commands,
    assets: Res<AssetServer>,
    old: Option<Single<(Entity, &Level)>>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let number = old.map_or(1, |old| {
        commands.entity(old.0).despawn();
        old.1.0 % 2 + 1
    });
    **player = START;
    commands.spawn((Level(number), Transform::IDENTITY, Visibility::Inherited)).with_children(|level| {
        level.spawn(block(&assets, vec3(40.0, 1.0, 40.0), vec3(0.0, -0.5, 0.0)));
        if number == 1 { build_shop(level, &assets) } else { build_yard(level, &assets) }
    });
}

fn paint(assets: &AssetServer, colour: Color) -> MeshMaterial3d<StandardMaterial> {
    MeshMaterial3d(assets.add(colour.into()))
}

fn block(assets: &AssetServer, size: Vec3, centre: Vec3) -> impl Bundle + use<> {
    let model = (Mesh3d(assets.add(Cuboid::from_size(size).into())), paint(assets, Color::srgb(0.35, 0.37, 0.4)));
    (model, Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0), Transform::from_translation(centre))
}

fn build_shop(level: &mut ChildSpawnerCommands, assets: &AssetServer) {
    let post = level.spawn((block(assets, vec3(0.2, 2.2, 0.2), vec3(-0.7, 1.1, 0.0)), RigidBody::Fixed)).id();
    let hinge = RevoluteJointBuilder::new(Vec3::Y).local_anchor1(Vec3::X * 0.15).local_anchor2(Vec3::X * -0.55);
    let wood = Fragile::pane(vec3(1.0, 2.0, 0.05)).with_density_kg_m3(550.0).with_break_energy_j(400.0);
    level.spawn((
        wood.with_radius(0.25).with_pieces(8).with_pattern(Pattern::Splinters(None)).with_max_depth(0),
        (RigidBody::Dynamic, ImpulseJoint::new(post, hinge), Damping { angular_damping: 1.0, ..default() }),
        (paint(assets, Color::srgb(0.55, 0.33, 0.15)), Transform::from_xyz(0.0, 1.1, 0.0)),
    ));

    let glass = paint(assets, Color::srgba(0.25, 0.7, 0.85, 0.55));
    for x in [-2.0, 1.8] {
        let pane = (Fragile::pane(vec3(1.8, 2.0, 0.02)).with_pieces(30).with_breaks_on_collision(false), Points(10));
        level.spawn((pane, glass.clone(), Transform::from_xyz(x, 1.0, 0.0))).observe(count_points);
    }
    let model = (Mesh3d(assets.add(Cuboid::from_length(0.7).into())), paint(assets, Color::srgb(0.8, 0.6, 0.3)));
    for (x, y) in [(0.0, 0.35), (-2.5, 0.35), (-2.4, 1.05)] {
        let prop = Fragile::from_meshes().with_density_kg_m3(60.0).with_break_energy_j(300.0).with_max_depth(0);
        let body = (RigidBody::Dynamic, Transform::from_xyz(x, y, -3.0));
        level.spawn((prop, model.clone(), body, Points(5))).observe(count_points);
    }
}

fn build_yard(level: &mut ChildSpawnerCommands, assets: &AssetServer) {
    let footing = level.spawn(block(assets, vec3(3.0, 0.2, 0.4), vec3(0.0, 0.1, 0.0))).id();
    let wall = Fragile::pane(vec3(3.0, 2.4, 0.15)).with_pieces(80).with_break_energy_j(200.0).with_max_depth(0);
    let look = (paint(assets, Color::srgb(0.7, 0.3, 0.25)), Transform::from_xyz(0.0, 1.4, 0.0));
    level.spawn((wall, Support::new([footing]), look, Points(20))).observe(count_points);

    let ring = (Mesh3d(assets.add(Torus::new(0.25, 0.55).into())), paint(assets, Color::srgb(0.9, 0.85, 0.7)));
    for x in [-2.6, 2.6] {
        level.spawn(block(assets, vec3(0.5, 1.0, 0.5), vec3(x, 0.5, 0.0)));
        let upright = Transform::from_xyz(x, 1.55, 0.0).with_rotation(Quat::from_rotation_x(FRAC_PI_2));
        level
            .spawn((Fragile::from_meshes().with_max_depth(0), ring.clone(), upright, Points(15)))
            .observe(count_points);
    }
}
