use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::fracture::{Plane, Solid};
use shatterbench_destruction::{
    Abilities, Breakable, BreakablePlugin, Cut, Fragile, Impact, Method, Piece, Strike, Voronoi,
};

use crate::{Errors, PANE, all_methods, game, game_with, play, position_of, spawn_floor, volume_of, with};

#[test]
fn a_ball_with_enough_energy_breaks_a_pane_and_goes_on_through() {
    // A mass of 2 kg reaches glass's break energy of 5 J at 2.24 m/s.
    for (method, speed) in all_methods().iter().flat_map(|method| [8.0, 2.4, 2.1].map(|speed| (method, speed))) {
        let mut app = game_with(BreakablePlugin::new(method.clone()), RapierPhysicsPlugin::<NoUserData>::default());
        let fragile = with(Fragile::pane(PANE), |pane| pane.max_depth = 0);
        let pane = app.world_mut().spawn((Name::new("shop"), fragile, Transform::from_xyz(5.0, 0.0, 0.0))).id();
        let ball = (RigidBody::Dynamic, GravityScale(0.0), Ccd::enabled(), Velocity::linear(Vec3::NEG_Z * speed));
        let collider = (Collider::ball(0.1), ColliderMassProperties::Mass(2.0), Transform::default());
        let ball = app.world_mut().spawn((ball, Transform::from_xyz(5.3, 0.2, 0.5), children![collider])).id();

        let (events, breaks, case) = (play(&mut app, 40), speed > 2.24, format!("{} at {speed}", method.name()));
        assert_eq!(events.len(), usize::from(breaks), "{case}");
        let (z, speed_left) = (position_of(&app, ball).z, -app.world().get::<Velocity>(ball).unwrap().linear.z);
        // Going through the pane takes 10 J. A ball with that much keeps at least seven tenths of its momentum.
        let is_right = match speed {
            8.0 => z < -0.11 && speed_left > 0.699 * speed,
            2.4 => (z - 0.11).abs() < 0.01 && speed_left < 0.1,
            _ => z > 0.1,
        };
        assert!(is_right, "{case}: {z}, {speed_left}");
        for broke in events {
            assert_eq!((broke.object.as_str(), broke.body, broke.by, broke.depth), ("shop", pane, Some(ball), 0));
            assert!(broke.point.distance(Vec3::new(5.3, 0.2, 0.01)) < 0.05, "{}", broke.point);
            assert_eq!(broke.pieces.len(), 15);
            assert!((volume_of(&app, &broke.pieces) - 0.04).abs() < 1e-6);
        }
    }
}

#[test]
fn a_sensor_does_not_shield_a_pane_and_a_wall_with_no_body_does() {
    for is_sensor in [true, false] {
        let mut app = game();
        app.world_mut().spawn(Fragile::pane(PANE));
        let mut shield = app.world_mut().spawn((Collider::cuboid(1.0, 1.0, 0.01), Transform::from_xyz(0.0, 0.0, 0.5)));
        if is_sensor {
            shield.insert(Sensor);
        }
        let ball = (RigidBody::Dynamic, Collider::ball(0.01), ColliderMassProperties::Mass(0.1), Ccd::enabled());
        app.world_mut().spawn((ball, Transform::from_xyz(0.0, 0.0, 14.0), Velocity::linear(Vec3::NEG_Z * 300.0)));
        assert_eq!(play(&mut app, 10).len(), usize::from(is_sensor));
    }
}

#[test]
fn a_solid_breaks_on_a_floor_that_has_no_body() {
    let mut app = game();
    let block = Solid::cuboid(DVec3::splat(0.2)).unwrap().placed(1.0, DVec3::X).unwrap();
    let fragile = with(Fragile::solid(Arc::new(block)), |block| block.max_depth = 0);
    spawn_floor(&mut app);
    app.world_mut().spawn((fragile, RigidBody::Dynamic, Transform::from_xyz(0.0, 1.0, 0.0)));
    let events = play(&mut app, 40);
    assert_eq!(events.len(), 1);
    assert!((events[0].point - Vec3::X).abs().max_element() < 0.11, "{}", events[0].point);
    assert!((volume_of(&app, &events[0].pieces) - 0.008).abs() < 1e-7);
}

#[test]
fn a_compound_strikes_where_its_part_is_and_goes_on() {
    // Rapier lists a pair's colliders in the order in which it got them.
    for is_hammer_first in [true, false] {
        let mut app = game();
        let head = (Vec3::new(0.7, 0.2, 0.0), Quat::from_rotation_z(1.0), Collider::cuboid(0.03, 0.03, 0.03));
        let hammer = (RigidBody::Dynamic, GravityScale(0.0), Velocity::linear(Vec3::NEG_Z * 2.0));
        let shape = (Collider::compound(vec![head]), ColliderMassProperties::Mass(20.0));
        let hammer = (hammer, shape, Transform::from_xyz(0.0, 0.0, 0.3));
        let pane = with(Fragile::pane(PANE), |pane| pane.max_depth = 0);
        let [first, second] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
        for (entity, is_hammer) in [(first, is_hammer_first), (second, !is_hammer_first)] {
            let mut entity = app.world_mut().entity_mut(entity);
            if is_hammer {
                entity.insert(hammer.clone())
            } else {
                entity.insert(pane.clone())
            };
            play(&mut app, 1);
        }
        let events = play(&mut app, 30);
        assert!(events[0].point.distance(Vec3::new(0.7, 0.2, 0.01)) < 0.05, "{}", events[0].point);
        assert!(position_of(&app, events[0].by.unwrap()).z < -0.1);
    }
}

#[test]
fn a_strike_breaks_to_the_depth_allowed_and_bad_settings_leave_an_object_whole() {
    let mut app = game();
    let world = app.world_mut();
    let targets = [
        world.spawn(with(Fragile::pane(PANE), |pane| pane.pieces = 1)).id(),
        world.spawn(with(Fragile::pane(PANE), |pane| pane.method = Some("chisel".into()))).id(),
        world.spawn(Fragile::pane(Vec3::NAN)).id(),
        world.spawn((Fragile::pane(PANE), Transform::from_scale(Vec3::splat(2.0)))).id(),
        world.spawn(Fragile::from_meshes()).id(),
        world.spawn_empty().id(),
        world.spawn(Fragile::pane(PANE)).id(),
    ];
    targets.into_iter().for_each(|body| world.trigger(Strike::new(body, Vec3::ZERO, 0.0)));
    for depths in [&[0][..], &[0, 1], &[0, 1]] {
        let events = play(&mut app, 1);
        assert_eq!(events.iter().map(|broke| broke.depth).collect::<Vec<_>>(), depths);
        assert_eq!(events[0].body, targets[6]);
        let pieces = events[events.len() - 1].pieces.iter().copied();
        let largest = pieces.max_by(|a, b| volume_of(&app, &[*a]).total_cmp(&volume_of(&app, &[*b]))).unwrap();
        app.world_mut().trigger(Strike::new(largest, Vec3::ZERO, 0.0));
    }
    assert_eq!(app.world().resource::<Errors>().0.len(), 5);
}

#[test]
fn a_partial_fracture_leaves_the_rest_standing() {
    let mut app = game();
    let wall = app.world_mut().spawn(with(Fragile::pane(PANE), |pane| pane.radius = Some(0.2))).id();
    app.world_mut().trigger(Strike::new(wall, Vec3::ZERO, 0.0));
    let pieces = play(&mut app, 10)[0].pieces.clone();
    let fixed: Vec<Entity> =
        pieces.into_iter().filter(|piece| app.world().get(*piece) == Some(&RigidBody::Fixed)).collect();
    assert!(fixed.len() == 1 && (0.035..0.04).contains(&volume_of(&app, &fixed)));
}

/// `Voronoi`, except that a cut also gives Voronoi cells.
struct Crumbling;

impl Method for Crumbling {
    fn name(&self) -> &str {
        "crumbling"
    }

    fn description(&self) -> &str {
        ""
    }

    fn abilities(&self) -> Abilities {
        Voronoi.abilities()
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        Voronoi.fracture(object, impact)
    }

    fn fracture_along(&self, it: &Breakable, _: &Plane, at: &Impact) -> Result<Option<Vec<Piece>>> {
        self.fracture(it, at).map(Some)
    }
}

#[test]
fn a_cut_goes_through_each_objects_own_method() {
    let mut plugin = BreakablePlugin::default();
    plugin.other_methods.push(Arc::new(Crumbling));
    let mut app = game_with(plugin, RapierPhysicsPlugin::<NoUserData>::default());
    for (method, z) in [(None, 0.0), (Some("crumbling".into()), 5.0)] {
        let pane = (with(Fragile::pane(PANE), |pane| pane.method = method), Transform::from_xyz(0.0, 0.0, z));
        let pane = app.world_mut().spawn(pane).id();
        app.world_mut().trigger(Cut::new(pane, Some(Vec3::X * 0.5), Vec3::X, 0.0));
    }
    assert_eq!(play(&mut app, 1).iter().map(|broke| broke.piece_count).collect::<Vec<_>>(), [2, 15]);
}
