//! A break's record makes the same pieces in another app.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::prelude::*;
use shatterbench_destruction::{Shape, make_breakable};

use crate::{Errors, PANE, all_methods, game, game_with, model, play, position_of, smash};

/// Returns the corners of every piece of an object, sorted so that the order of spawning does not matter.
fn corners_of(app: &mut App, object: Entity) -> Vec<Vec<DVec3>> {
    let mut bodies = app.world_mut().query::<&Breakable>();
    let corners = |body: &Breakable| match body.shape() {
        Shape::Pane(pane) => pane.solid().triangles().flatten().collect::<Vec<_>>(),
        Shape::Solid(solid) => solid.triangles().flatten().collect(),
    };
    let mut all: Vec<_> = bodies.iter(app.world()).filter(|body| body.object() == object).map(corners).collect();
    all.sort_by_key(|corners| corners.iter().map(|corner| corner.to_array().map(f64::to_bits)).collect::<Vec<_>>());
    all
}

fn spawn_prop(app: &mut App, is_pane: bool, pose: Transform) -> Entity {
    let model = model(app, Torus::new(0.3, 0.8).mesh().major_resolution(8).minor_resolution(6));
    let prop = if is_pane {
        app.world_mut().spawn((Fragile::pane(PANE).with_prefab_depth(1), pose)).id()
    } else {
        let node = (model, Transform::from_xyz(0.1, 0.0, 0.0).with_rotation(Quat::from_rotation_z(0.3)));
        let scaled = pose.with_scale(Vec3::new(1.1, -0.9, 1.3));
        app.world_mut().spawn((Fragile::from_meshes().with_prefab_depth(1), scaled, children![node])).id()
    };
    make_breakable(app.world_mut());
    prop
}

#[test]
fn records_that_were_sent_as_json_make_the_same_pieces_bit_for_bit() {
    for (method, is_pane) in all_methods().into_iter().flat_map(|method| [(method.clone(), true), (method, false)]) {
        let new_game = || game_with(BreakablePlugin::new(method.clone()), RapierPhysicsPlugin::<NoUserData>::default());
        let mut server = new_game();
        let prop = spawn_prop(&mut server, is_pane, Transform::from_rotation(Quat::from_rotation_y(0.4)));
        let ball =
            (RigidBody::Dynamic, Collider::ball(0.3), Projectile::new(0.3, 20.0), Velocity::linear(Vec3::NEG_Z * 9.0));
        server.world_mut().spawn((ball, Transform::from_xyz(0.4, 0.1, 1.5)));
        let first = play(&mut server, 15).remove(0).pieces;
        let [a, b] = [first[1], first[2]].map(|piece| position_of(&server, piece));
        server.world_mut().trigger(Strike::new(first[1], a, 1.0));
        server.world_mut().trigger(Shatter::new(Strike::new(first[2], b, 1.0), vec![b + 0.01, b - 0.01]));
        server.world_mut().trigger(Cut::new(prop, None, Vec3::ONE, 1.0));
        let sent: Vec<String> =
            play(&mut server, 1).iter().map(|it| serde_json::to_string(&it.record).unwrap()).collect();
        assert!(sent.len() >= 2 && sent.iter().all(|json| json.len() < 400), "{sent:?}");

        let mut client = new_game();
        let earlier = client.world_mut().spawn(Fragile::pane(PANE)).id();
        smash(&mut client, earlier, Vec3::ZERO);
        let elsewhere = Transform::from_xyz(300.0, 7.0, -40.0).with_rotation(Quat::from_rotation_x(2.0));
        let twin = spawn_prop(&mut client, is_pane, elsewhere);
        sent.iter()
            .for_each(|json| client.world_mut().trigger(Rebreak::new(twin, serde_json::from_str(json).unwrap())));
        assert_eq!(play(&mut client, 1).len(), 1 + sent.len());
        assert!(corners_of(&mut client, twin) == corners_of(&mut server, prop), "{}", method.name());
    }
}

#[test]
fn a_recorded_break_throws_its_pieces_as_the_first_did_in_the_props_own_frame() {
    let mut app = game();
    let turn = Quat::from_rotation_y(1.0);
    let poses = [Transform::IDENTITY, Transform::from_xyz(50.0, 0.0, 0.0).with_rotation(turn)];
    let [first, second] = poses.map(|pose| app.world_mut().spawn((Fragile::pane(PANE), pose)).id());
    app.add_observer(move |broke: On<Broke>, mut commands: Commands, velocities: Query<&Velocity>| {
        let thrown: Vec<Vec3> = velocities.iter_many(&broke.pieces).map(|velocity| velocity.linear).collect();
        commands.spawn(Thrown(broke.body, thrown));
        if broke.body == first {
            commands.trigger(Rebreak::new(second, broke.record.clone()));
        }
    });
    app.world_mut().trigger(Blast::new(Vec3::new(0.3, 0.0, 0.5), 5.0, 2000.0));
    play(&mut app, 2);
    let mut all = app.world_mut().query::<&Thrown>();
    let [a, b] = [first, second].map(|prop| &all.iter(app.world()).find(|it| it.0 == prop).unwrap().1);
    assert!(a.len() == 15 && a.iter().zip(b).all(|(a, b)| a.length() > 0.1 && (turn * *a).distance(*b) < 0.01));
}

#[derive(Component)]
struct Thrown(Entity, Vec<Vec3>);

#[test]
fn a_record_out_of_turn_is_an_error_that_names_its_object() {
    let mut app = game();
    let pane = app.world_mut().spawn((Name::new("shop"), Fragile::pane(PANE))).id();
    smash(&mut app, pane, Vec3::ZERO);
    let record = play(&mut app, 0).remove(0).record;
    app.world_mut().trigger(Rebreak::new(pane, record));
    assert_eq!(play(&mut app, 1).len(), 1);
    assert!(app.world().resource::<Errors>().0[0].starts_with("`shop`: the body that a record names is not there"));
}
