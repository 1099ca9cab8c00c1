//! Structures that stand, bear load and fall.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::*;

use crate::{Errors, all_methods, count, game, game_with, play, spawn_floor};

const CONCRETE: Strength = Strength { compression: 30e6, tension: 3e6, shear: 4e6 };
const DEPTH_M: f32 = 0.2;

fn concrete(size: Vec3) -> Fragile {
    let block = Fragile::solid(fracture::Solid::cuboid(size.as_dvec3()).unwrap().into());
    let block = block.with_density_kg_m3(2400.0).with_strength(CONCRETE).with_break_energy_j(200.0);
    block.with_max_depth(0).with_breaks_on_collision(false)
}

fn block(app: &mut App, size: Vec3, centre: Vec3) -> Entity {
    app.world_mut().spawn((concrete(size), Support::default(), Transform::from_translation(centre))).id()
}

fn anchor(app: &mut App, size: Vec3, centre: Vec3) -> Entity {
    let collider = Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
    app.world_mut().spawn((collider, Transform::from_translation(centre))).id()
}

fn stands(app: &App, body: Entity) -> bool {
    app.world().get(body) == Some(&RigidBody::Fixed)
}

fn highest(app: &mut App) -> f32 {
    let mut bodies = app.world_mut().query_filtered::<&GlobalTransform, With<Breakable>>();
    bodies.iter(app.world()).map(|pose| pose.translation().y).fold(f32::MIN, f32::max)
}

fn each_method() -> impl Iterator<Item = (String, App)> {
    all_methods().into_iter().map(|method| {
        let name = method.name().to_owned();
        let mut app = game_with(BreakablePlugin::new(method), RapierPhysicsPlugin::<NoUserData>::default());
        spawn_floor(&mut app);
        (name, app)
    })
}

/// Builds a beam of `blocks` blocks on scaffolding, takes that away, and returns whether the beam still stands.
fn beam_stands(length: f32, blocks: u32, has_two_supports: bool) -> bool {
    let mut app = game();
    let seat = 0.1;
    let (start, whole) = if has_two_supports { (-seat / 2.0, length + seat) } else { (0.0, length) };
    let each = vec3(whole / blocks as f32, DEPTH_M, DEPTH_M);
    let centre = |index: u32| Vec3::X * (start + (index as f32 + 0.5) * each.x);
    let parts: Vec<Entity> = (0..blocks).map(|index| block(&mut app, each, centre(index))).collect();
    if has_two_supports {
        [0.0, length].into_iter().for_each(|x| _ = anchor(&mut app, vec3(seat, 1.0, 1.0), vec3(x, -0.6, 0.0)));
    } else {
        anchor(&mut app, Vec3::ONE, Vec3::NEG_X / 2.0);
    }
    let scaffold = anchor(&mut app, vec3(length - 0.4, 1.0, 1.0), vec3(length / 2.0, -0.6, 0.0));
    make_breakable(app.world_mut());
    play(&mut app, 10);
    assert!(parts.iter().all(|part| stands(&app, *part)));
    app.world_mut().despawn(scaffold);
    play(&mut app, 40);
    parts.iter().all(|part| stands(&app, *part))
}

#[test]
fn beams_fail_at_the_lengths_of_beam_theory() {
    let cantilever_m = (CONCRETE.tension as f32 * DEPTH_M / (3.0 * 2400.0 * 9.81)).sqrt();
    for (has_two_supports, theory_m) in [(false, cantilever_m), (true, 2.0 * cantilever_m)] {
        for blocks in [1, 16] {
            let (mut standing, mut falling) = (0.5 * theory_m, 1.5 * theory_m);
            for _ in 0..6 {
                let length = standing.midpoint(falling);
                *if beam_stands(length, blocks, has_two_supports) { &mut standing } else { &mut falling } = length;
            }
            println!("{blocks} blocks, two supports: {has_two_supports}: {falling:.2} m against {theory_m:.2} m");
            assert!((falling / theory_m - 1.0).abs() < 0.25, "{blocks}, {has_two_supports}: {falling} m");
        }
    }
}

#[test]
fn an_overhang_that_no_engineer_would_pass_stands_as_modelled_and_after_a_chip() {
    for (method, mut app) in each_method() {
        anchor(&mut app, vec3(1.0, 4.0, 3.0), vec3(-0.5, 2.0, 0.0));
        let balcony = block(&mut app, vec3(8.0, 0.2, 2.0), vec3(4.0, 3.0, 0.0));
        make_breakable(app.world_mut());
        assert!(play(&mut app, 30).is_empty() && stands(&app, balcony));
        app.world_mut().trigger(Strike::new(balcony, vec3(7.9, 3.1, 0.9), 0.0));
        let pieces = play(&mut app, 60).remove(0).pieces;
        assert!(pieces.iter().filter(|piece| stands(&app, **piece)).count() > pieces.len() / 2, "{method}");
    }
}

#[test]
fn a_roof_rests_on_a_breakable_wall_and_falls_as_one_body_that_breaks_up_where_it_lands() {
    for (method, mut app) in each_method() {
        // The wall and the roof have a gap of 3 cm, as the parts of a modular kit may.
        let wall = concrete(vec3(2.0, 3.0, 0.3));
        let wall = app.world_mut().spawn((wall, Transform::from_xyz(0.0, 1.5, 0.0))).id();
        let roof = [-0.5, 0.5].map(|x| block(&mut app, vec3(1.0, 0.2, 2.0), vec3(x, 3.13, 0.0)));
        make_breakable(app.world_mut());
        play(&mut app, 10);
        assert!(roof.iter().all(|half| stands(&app, *half)));

        app.world_mut().trigger(Strike::new(wall, Vec3::Y * 2.9, 0.0));
        play(&mut app, 1).remove(0).pieces.into_iter().for_each(|piece| _ = app.world_mut().despawn(piece));
        assert_eq!(play(&mut app, 30).len(), 1, "{method}: it broke in the air");
        let [left, right] = roof.map(|half| app.world().get::<ChildOf>(half).unwrap().parent());
        assert!(left == right && app.world().get::<Cluster>(left).is_some());
        assert_eq!(app.world().get(left), Some(&RigidBody::Dynamic));
        let fallen_m = 3.13 - highest(&mut app);
        assert!((fallen_m - 9.81 * (31.0f32 / 60.0).powi(2) / 2.0).abs() < 0.1, "{method}: {fallen_m}");

        assert_eq!(play(&mut app, 150).len(), 3, "{method}");
        assert!(highest(&mut app) < 0.6 && count::<With<Cluster>>(&mut app) == 0, "{method}");
        assert_eq!(app.world().resource::<Errors>().0, [""; 0]);
    }
}

#[test]
fn a_falling_roof_crushes_the_props_under_it() {
    for (method, mut app) in each_method() {
        let posts = [-1.9, 1.9].map(|x| anchor(&mut app, vec3(0.2, 3.0, 2.0), vec3(x, 1.5, 0.0)));
        block(&mut app, vec3(4.0, 0.4, 2.0), vec3(0.0, 3.2, 0.0));
        let props = [(-0.5, RigidBody::Fixed), (0.5, RigidBody::Dynamic)].map(|(x, body)| {
            app.world_mut().spawn((concrete(vec3(0.3, 1.0, 0.3)), body, Transform::from_xyz(x, 0.5, 0.0))).id()
        });
        make_breakable(app.world_mut());
        posts.into_iter().for_each(|post| _ = app.world_mut().despawn(post));
        let broken: Vec<Entity> = play(&mut app, 120).iter().map(|broke| broke.body).collect();
        assert!(props.iter().all(|prop| broken.contains(prop)), "{method}");
    }
}

#[test]
fn one_chip_cannot_hold_up_a_roof() {
    for (chip_m, holds) in [(0.04, false), (0.4, true)] {
        let mut app = game();
        spawn_floor(&mut app);
        block(&mut app, vec3(chip_m, 1.0, chip_m), vec3(0.0, 0.5, 0.0));
        let walls = [-1.5, 1.5].map(|x| anchor(&mut app, vec3(0.3, 1.0, 4.0), vec3(x, 0.5, 0.0)));
        let roof = block(&mut app, vec3(4.0, 0.5, 4.0), vec3(0.0, 1.25, 0.0));
        make_breakable(app.world_mut());
        walls.into_iter().for_each(|wall| _ = app.world_mut().despawn(wall));
        play(&mut app, 150);
        assert_eq!((stands(&app, roof), highest(&mut app) > 1.0), (holds, holds), "{chip_m} m");
    }
}

#[test]
fn two_buildings_that_are_overloaded_at_once_both_fall() {
    let mut app = game();
    spawn_floor(&mut app);
    let buildings = [(0.0, 0.01), (6.0, 0.05)].map(|(z, chip_m)| {
        block(&mut app, vec3(chip_m, 1.0, chip_m), vec3(0.0, 0.5, z));
        block(&mut app, vec3(4.0, 0.5, 4.0), vec3(0.0, 1.25, z));
        [-1.5, 1.5].map(|x| anchor(&mut app, vec3(0.3, 1.0, 4.0), vec3(x, 0.5, z)))
    });
    make_breakable(app.world_mut());
    buildings.into_iter().flatten().for_each(|wall| _ = app.world_mut().despawn(wall));
    play(&mut app, 150);
    assert!(highest(&mut app) < 1.0);
}

#[test]
fn a_level_whose_roof_is_loaded_late_stands_as_modelled() {
    let mut app = game();
    spawn_floor(&mut app);
    let post = block(&mut app, vec3(0.04, 1.0, 0.04), vec3(0.0, 0.5, 0.0));
    play(&mut app, 20);
    let roof = block(&mut app, vec3(4.0, 0.5, 4.0), vec3(0.0, 1.25, 0.0));
    assert!(play(&mut app, 60).is_empty() && stands(&app, post) && stands(&app, roof));
}

#[test]
fn a_blast_blows_out_no_part_of_a_ceiling_that_is_behind_a_wall() {
    for (method, mut app) in each_method() {
        for x in [-2.0, 0.0, 2.0] {
            anchor(&mut app, vec3(0.3, 2.0, 6.0), vec3(x, 1.0, 0.0));
        }
        let ceiling = concrete(vec3(4.0, 0.3, 2.0)).with_pieces(60).with_pattern(fracture::Pattern::Even);
        app.world_mut().spawn((ceiling, Support::default(), Transform::from_xyz(0.0, 2.15, 0.0)));
        make_breakable(app.world_mut());
        play(&mut app, 2);
        app.world_mut().trigger(Blast::new(vec3(-1.0, 1.0, 0.0), 8.0, 1e5));
        let pieces = play(&mut app, 1).remove(0).pieces;
        let x_of = |piece: &Entity| app.world().get::<GlobalTransform>(*piece).unwrap().translation().x;
        let blown: Vec<f32> = pieces.iter().filter(|piece| !stands(&app, **piece)).map(x_of).collect();
        assert!(blown.len() > 10 && blown.iter().all(|x| *x < 0.6), "{method}: {blown:?}");
    }
}

#[test]
fn a_wall_is_chipped_and_later_falls() {
    let mut app = game();
    spawn_floor(&mut app);
    let footing = anchor(&mut app, vec3(3.0, 2.0, 1.0), vec3(0.0, 1.0, 0.0));
    let wall = concrete(vec3(3.0, 2.0, 0.4)).with_radius(0.15);
    app.world_mut().spawn((wall, Support::default(), Transform::from_xyz(0.0, 3.0, 0.0)));
    make_breakable(app.world_mut());
    for x in [-1.0, 0.0, 1.0] {
        app.world_mut().trigger(Hitscan::new(vec3(x, 3.0, 5.0), Vec3::NEG_Z * 900.0, 0.004));
        play(&mut app, 30);
    }
    let breaks = play(&mut app, 60);
    let (rest, chips) = breaks[2].pieces.split_last().unwrap();
    assert!(breaks.len() == 3 && stands(&app, *rest));
    assert!(chips.iter().all(|chip| crate::position_of(&app, *chip).y < 2.3), "a chip is still in its crater");

    app.world_mut().despawn(footing);
    let landed = play(&mut app, 150);
    assert!(landed.len() == 4 && landed[3].pieces.len() >= 15 && highest(&mut app) < 2.0);
}

#[test]
fn a_chunk_leaves_its_hole_in_a_ceiling_and_in_a_wall() {
    for (size, from) in [(vec3(3.0, 0.3, 3.0), vec3(0.2, 0.5, 0.1)), (vec3(3.0, 3.0, 0.3), vec3(0.2, 3.1, 3.0))] {
        for (method, mut app) in each_method() {
            let slab = (concrete(size).with_pieces(40), Support::default(), Transform::from_xyz(0.0, 3.0, 0.0));
            app.world_mut().spawn(slab);
            [-2.0, 2.0].into_iter().for_each(|x| _ = anchor(&mut app, vec3(1.0, 9.0, 3.0), Vec3::X * x));
            make_breakable(app.world_mut());
            let direction = (Vec3::Y * 3.0 - from).normalize();
            app.world_mut().trigger(Hitscan::new(from, direction * 900.0, 0.004));
            let pieces = play(&mut app, 150).remove(0).pieces;
            let loose: Vec<_> = pieces.iter().filter(|piece| !stands(&app, **piece)).collect();
            assert!((1..pieces.len() / 2).contains(&loose.len()), "{method}: {}", loose.len());
            let height = |piece: &Entity| app.world().get::<GlobalTransform>(*piece).unwrap().translation().y;
            assert!(loose.into_iter().all(|piece| height(piece) < 1.2), "{method}, {size}");
        }
    }
}

#[test]
fn named_anchors_are_the_only_ones_and_what_nothing_holds_is_found() {
    let [ground, post, wall, roof, lamp] = [1, 2, 3, 4, 5].map(|index| Entity::from_raw_u32(index).unwrap());
    let cube = |entity, x: f32, y: f32, support| {
        Part::new(entity, &Collider::cuboid(0.5, 0.5, 0.5), &Transform::from_xyz(x, y, 0.0), support)
    };
    let level = |lift: f32, anchors: Vec<Entity>| {
        let (own, any) = (Some(Support::new(anchors)), || Some(Support::default()));
        let fixed = [cube(ground, 0.0, 0.0, None), cube(post, 5.0, 0.0, None)];
        let supported =
            [cube(wall, 0.0, 1.0 + lift, own), cube(roof, 0.0, 2.0 + lift, any()), cube(lamp, 9.0, 9.0, any())];
        unheld(&fixed.into_iter().chain(supported).collect::<Vec<_>>())
    };
    assert_eq!(level(0.04, vec![]), [lamp]);
    assert_eq!(level(0.04, vec![ground]), [lamp]);
    assert_eq!(level(0.1, vec![]), [wall, roof, lamp]);
    assert_eq!(level(0.0, vec![post]), [wall, roof, lamp]);
}

#[test]
fn a_falling_building_leaves_with_its_level() {
    let mut app = game();
    let footing = anchor(&mut app, Vec3::ONE, Vec3::ZERO);
    let level = app.world_mut().spawn(Transform::from_rotation(Quat::from_rotation_y(1.0))).id();
    let storeys = [1.0, 2.0].map(|y| block(&mut app, Vec3::ONE, Vec3::Y * y));
    app.world_mut().entity_mut(level).add_children(&storeys);
    make_breakable(app.world_mut());
    play(&mut app, 2);
    app.world_mut().despawn(footing);
    play(&mut app, 30);
    // The upper storey breaks in the air, and most of it stays on the lower.
    let top = app.world().get::<GlobalTransform>(storeys[1]).unwrap().translation();
    app.world_mut().trigger(Strike::new(storeys[1], top + Vec3::splat(0.5), 0.0));
    play(&mut app, 30);
    assert!(highest(&mut app) < -1.5 && count::<(With<Debris>, With<ChildOf>)>(&mut app) > 5);
    app.world_mut().despawn(level);
    play(&mut app, 2);
    assert_eq!(count::<Or<(With<Breakable>, With<Cluster>)>>(&mut app), 0);
}
