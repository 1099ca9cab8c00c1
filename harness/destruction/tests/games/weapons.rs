//! Rounds that spend their energy, damage that adds up, and blasts that walls shield from.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::*;

use crate::{all_methods, game, game_with, play, position_of, spawn_floor};

const RIFLE_KG: f32 = 0.004;
const RIFLE: Vec3 = Vec3::new(0.0, 0.0, -900.0);

fn wall(app: &mut App, thickness: f32, break_energy_j: f64, z: f32) -> Entity {
    let wall = Fragile::pane(vec3(3.0, 3.0, thickness)).with_break_energy_j(break_energy_j);
    app.world_mut().spawn((wall.with_breaks_on_collision(false), Transform::from_xyz(0.0, 1.5, z))).id()
}

fn fire(app: &mut App, from: Vec3, velocity: Vec3, is_hitscan: bool) -> Option<Entity> {
    if is_hitscan {
        app.world_mut().trigger(Hitscan::new(from, velocity, RIFLE_KG));
        return None;
    }
    let world = app.world_mut();
    let mut simulation = world.query::<&mut RapierContextSimulation>().single_mut(world).unwrap();
    let parameters = &mut simulation.integration_parameters;
    parameters.normalized_max_linear_velocity = 1000.0 / parameters.length_unit;
    let body = (RigidBody::Dynamic, Collider::ball(0.003), ColliderMassProperties::Mass(RIFLE_KG), Ccd::enabled());
    let round = (Projectile::new(0.003, RIFLE_KG), Velocity::linear(velocity), Transform::from_translation(from));
    Some(app.world_mut().spawn((body, round)).id())
}

#[test]
fn a_round_spends_its_energy_in_what_it_goes_through() {
    // The round has 1,620 J. A wall takes 200 J, and 200 J more for every 2 cm.
    for (thickness, broken) in [(0.25, 1), (0.1, 2), (0.02, 4)] {
        for is_hitscan in [false, true] {
            let mut app = game();
            let walls: Vec<Entity> =
                (0..6).map(|index| wall(&mut app, thickness, 200.0, -2.0 * index as f32)).collect();
            play(&mut app, 2);
            let round = fire(&mut app, vec3(0.1, 1.4, 10.0), RIFLE, is_hitscan);
            let breaks: Vec<Entity> = play(&mut app, 20).iter().map(|broke| broke.body).collect();
            assert_eq!(breaks, walls[..broken], "{thickness} m, hitscan: {is_hitscan}");
            if let Some(round) = round.filter(|_| broken == 1) {
                assert!(position_of(&app, round).xz().distance(vec2(0.1, 0.125)) < 0.05);
            }
        }
    }
}

#[test]
fn the_third_weak_hit_breaks_a_prop_whose_damage_adds_up() {
    for (min_damage_j, breaking_hit) in [(Some(100.0), Some(3)), (Some(2000.0), None), (None, None)] {
        let mut app = game();
        let mut prop = Fragile::pane(Vec3::ONE).with_break_energy_j(4000.0);
        prop.min_damage_j = min_damage_j;
        app.world_mut().spawn(prop);
        play(&mut app, 2);
        let breaks = |hit: &u32| {
            fire(&mut app, Vec3::Z * 5.0, RIFLE, hit % 2 == 1);
            !play(&mut app, 5).is_empty()
        };
        assert_eq!((1..=6).find(breaks), breaking_hit, "{min_damage_j:?}");
    }
}

#[test]
fn a_burst_through_glass_lands_in_the_same_places_under_every_method() {
    #[derive(Resource, Default)]
    struct Marks(Vec<Vec3>);

    for is_hitscan in [false, true] {
        let marks = all_methods().map(|method| {
            let mut app = game_with(BreakablePlugin::new(method), RapierPhysicsPlugin::<NoUserData>::default());
            spawn_floor(&mut app);
            wall(&mut app, 0.02, 5.0, 0.0);
            let target = wall(&mut app, 0.5, 1e9, -5.0);
            let note = |hit: On<Hit>, mut marks: ResMut<Marks>| marks.0.push(hit.point);
            app.init_resource::<Marks>().world_mut().entity_mut(target).observe(note);
            play(&mut app, 2);
            for round in 0..12 {
                let aim = vec3(round as f32 * 0.15 - 0.9, -0.5, -8.0).normalize();
                fire(&mut app, vec3(0.0, 1.5, 8.0), aim * 900.0, is_hitscan);
                play(&mut app, 5);
            }
            app.world_mut().remove_resource::<Marks>().unwrap().0
        });
        for other in &marks {
            assert_eq!(other.len(), 12);
            assert!(other.iter().zip(&marks[0]).all(|(a, b)| a.distance(*b) < 0.002), "{other:?}, {:?}", marks[0]);
        }
    }
}

#[test]
fn loose_chunks_neither_stop_a_bullet_nor_let_it_through_their_wall_for_nothing() {
    for (method, is_hitscan) in all_methods().into_iter().flat_map(|it| [(it.clone(), false), (it, true)]) {
        let case = format!("{}, hitscan: {is_hitscan}", method.name());
        let mut app = game_with(BreakablePlugin::new(method), RapierPhysicsPlugin::<NoUserData>::default());
        spawn_floor(&mut app);
        let wall = wall(&mut app, 0.3, 200.0, 0.0);
        app.world_mut().entity_mut(wall).insert(Support::default());
        play(&mut app, 2);
        app.world_mut().trigger(Strike::new(wall, vec3(1.3, 2.8, 0.0), 0.0));
        let (loose, standing): (Vec<Entity>, Vec<Entity>) = (play(&mut app, 1).remove(0).pieces.into_iter())
            .partition(|piece| app.world().get(*piece) == Some(&RigidBody::Dynamic));
        let aim = standing.iter().map(|piece| position_of(&app, *piece)).min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        let in_the_way = (Transform::from_translation(aim.with_z(6.0)), Velocity::zero(), GravityScale(0.0));
        app.world_mut().entity_mut(loose[0]).insert(in_the_way);
        play(&mut app, 20);
        let count_standing =
            |app: &App| standing.iter().filter(|it| app.world().get(**it) == Some(&RigidBody::Fixed)).count();
        let before = count_standing(&app);
        fire(&mut app, aim.with_z(10.0), RIFLE, is_hitscan);
        play(&mut app, 2);
        assert!(count_standing(&app) < before, "{case}");
    }
}

#[test]
fn each_pellet_of_a_shotgun_leaves_its_own_crater() {
    let mut app = game();
    app.world_mut().spawn(Fragile::pane(vec3(3.0, 3.0, 0.3)).with_radius(0.1).with_break_energy_j(200.0));
    play(&mut app, 2);
    let aims = [-1.0, 0.0, 1.0];
    aims.into_iter().for_each(|x| _ = fire(&mut app, vec3(x, 0.0, 5.0), RIFLE, true));
    assert_eq!(play(&mut app, 2).iter().map(|broke| broke.point.x).collect::<Vec<_>>(), aims);
}

#[test]
fn a_hitscan_pushes_the_body_that_stops_it_and_spares_its_shooter() {
    let mut app = game();
    let body = |z| {
        let cube =
            (Collider::cuboid(0.1, 0.1, 0.1), ColliderMassProperties::Mass(2.0), Transform::from_xyz(0.0, 1.5, z));
        (RigidBody::Dynamic, Velocity::zero(), GravityScale(0.0), cube)
    };
    let [shooter, tin] = [5.0, 2.0].map(|z| app.world_mut().spawn(body(z)).id());
    wall(&mut app, 0.02, 5.0, 0.0);
    play(&mut app, 2);
    app.world_mut().trigger(Hitscan::new(vec3(0.0, 1.5, 5.0), RIFLE, RIFLE_KG).by(shooter));
    assert!(play(&mut app, 2).is_empty());
    let [own, theirs] = [shooter, tin].map(|body| app.world().get::<Velocity>(body).unwrap().linear);
    assert!(own == Vec3::ZERO && (2.004 * theirs).distance(RIFLE_KG * RIFLE) < 1e-3, "{theirs}");
}

#[test]
fn a_wall_shields_from_a_blast_until_it_breaks() {
    for (shield_j, is_reached) in [(None, false), (Some(1e9), false), (Some(200.0), true)] {
        let mut app = game();
        spawn_floor(&mut app);
        match shield_j {
            Some(energy_j) => _ = wall(&mut app, 0.2, energy_j, -1.0),
            None => _ = app.world_mut().spawn((Collider::cuboid(1.5, 1.5, 0.1), Transform::from_xyz(0.0, 1.5, -1.0))),
        }
        let [behind, in_the_open] = [-3.0, 3.0].map(|z| wall(&mut app, 0.02, 5.0, z));
        let tin = (RigidBody::Dynamic, Collider::cuboid(0.1, 0.1, 0.1), Transform::from_xyz(0.0, 0.1, -2.0));
        let tin = app.world_mut().spawn(tin).id();
        play(&mut app, 10);
        // The charge lies on the floor, which does not shield.
        app.world_mut().trigger(Blast::new(Vec3::ZERO, 8.0, 1e5));
        let broken: Vec<Entity> = play(&mut app, 10).iter().map(|broke| broke.body).collect();
        assert!(broken.contains(&in_the_open));
        assert_eq!(
            (broken.contains(&behind), position_of(&app, tin).z < -2.01),
            (is_reached, is_reached),
            "{shield_j:?}"
        );
    }
}
