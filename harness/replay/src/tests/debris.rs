//! What becomes of pieces: floors hold them, walls let them go, and the limits freeze them.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{Breakable, Frozen, Simplified};

use super::solids::METHODS;
use super::{bodies, load, step};
use crate::Replay;

const GROUND: &str = "box = [50, 1, 50]\nposition = [0, -0.5, 0]";

/// Returns a scene in which a pane's 100 pieces drop 1.5 m onto a floor with these keys.
fn dropping_onto(floor: &str) -> String {
    format!(
        "format = 1\nduration_s = 6.0\ncamera = {{ position = [0, 2, 5], look_at = [0, 1, 0] }}
        [[object]]\nname = 'floor'\n{floor}
        [[object]]\nname = 'pane'\nbox = [2, 1.5, 0.01]\nposition = [0, 1.5, 0]\nmaterial = 'glass'\nbreakable = true
        fracture = {{ pieces = 100, max_depth = 0 }}
        [[trigger]]\nobject = 'pane'\ntime_s = 0.1\n"
    )
}

/// Returns the height of each piece's lowest corner.
fn undersides<Kind: Component>(replay: &mut Replay) -> Vec<f32> {
    let world = replay.app.world_mut();
    let lowest = |(piece, pose): (&Breakable, &Transform)| {
        let (solid, centroid) = (piece.solid(), piece.shape().centroid());
        solid.triangles().flatten().map(|at| pose.transform_point((at - centroid).as_vec3()).y).fold(f32::MAX, f32::min)
    };
    world.query_filtered::<(&Breakable, &Transform), With<Kind>>().iter(world).map(lowest).collect()
}

#[test]
fn no_shard_goes_through_or_sticks_in_a_mesh_floor_or_a_thin_one() {
    let folder = tempfile::tempdir().unwrap();
    let quad = folder.path().join("quad.obj");
    std::fs::write(&quad, "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n").unwrap();
    for floor in [format!("mesh = '{}'", quad.display()), "box = [18, 0.004, 18]\nposition = [0, -0.002, 0]".into()] {
        for (method, seed) in METHODS.into_iter().zip(1..) {
            let mut replay = load(&dropping_onto(&floor), method, seed, &[]);
            step(&mut replay, 180);
            let deepest = undersides::<Breakable>(&mut replay).into_iter().fold(0.0, f32::min);
            assert!(deepest > -0.01, "{method} on {floor}: {deepest}");
            assert_eq!(replay.finish().unwrap().facts.lost_bodies, None);
        }
    }
}

#[test]
fn pieces_that_miss_the_floor_are_counted_as_lost_even_once_removed() {
    for limits in ["limits = {}", "limits = { life_s = 1.2 }"] {
        let mut replay = load(&dropping_onto("box = [1, 1, 1]\nposition = [9, -0.5, 0]"), "voronoi", 1, &[limits]);
        step(&mut replay, 90);
        assert_eq!(replay.finish().unwrap().facts.lost_bodies, Some(100));
    }
}

#[test]
fn the_chunks_that_are_knocked_out_of_a_wall_reach_the_ground() {
    for method in METHODS {
        let mut replay = load(include_str!("../../../../scenes/wall.toml"), method, 1, &[]);
        step(&mut replay, 210);
        let world = replay.app.world_mut();
        let mut pieces = world.query_filtered::<(&RigidBody, &Transform), With<Breakable>>();
        let loose: Vec<Vec3> =
            pieces.iter(world).filter(|(it, _)| **it == RigidBody::Dynamic).map(|(_, pose)| pose.translation).collect();
        let in_wall = loose.iter().filter(|at| at.z.abs() < 0.2 && at.y > 0.6).count();
        assert!(loose.len() > 20 && in_wall * 10 <= loose.len(), "{method}: {in_wall} of {}", loose.len());
    }
}

#[test]
fn pieces_freeze_where_they_lie_and_a_ball_or_a_blast_wakes_them() {
    // The ball is small and flies as low as the shards, since a large ball would only roll over them.
    let ball = "[[shot]]\ntime_s = 4\nfrom = [-1.5, 0.006, 0.05]\nat = [0, 0.006, 0.05]\nspeed = 40\nradius = 0.006";
    let blast = "[[blast]]\ntime_s = 4\nposition = [0, 0.02, 0.1]\nradius = 3\nenergy_j = 5000";
    for (strike, least_moved) in [(ball, 1), (blast, 50)] {
        let mut replay = load(&(dropping_onto(GROUND) + strike), "voronoi", 1, &["limits.freeze_s=0.1"]);
        step(&mut replay, 235);
        let frozen = undersides::<Frozen>(&mut replay);
        assert!(frozen.len() > 75 && frozen.iter().all(|y| (-0.005..0.15).contains(y)), "{frozen:?}");
        // The pieces that did not freeze are pressed into what they lie on, or lie on such a piece. They sleep instead.
        assert_eq!(replay.frames()[234].awake_bodies, Some(0));
        assert_eq!(replay.frames()[234].bodies, Some(100 - frozen.len() as u32));
        assert_eq!(replay.finish().unwrap().facts.frozen_pieces, Some(frozen.len() as u32));
        let world = replay.app.world_mut();
        let mut poses = world.query_filtered::<(Entity, &Transform), With<Frozen>>();
        let before: Vec<_> = poses.iter(world).map(|(piece, pose)| (piece, pose.translation)).collect();
        step(&mut replay, 20);
        let place_of = |piece| replay.app.world().get::<Transform>(piece).unwrap().translation;
        let moved = before.iter().filter(|(piece, at)| place_of(*piece).distance(*at) > 0.1).count();
        assert!(moved >= least_moved, "{strike}: {moved}");
    }
}

#[test]
fn a_hand_lifts_a_frozen_piece() {
    let drag = "[[drag]]\ntime_s = 4\nobject = 'pane'\ninterval_s = 0.5\npath = [[0, 0, 0], [0, 0, 0], [0, 1, 0]]";
    let mut replay =
        load(&(dropping_onto(GROUND) + drag), "prefab", 1, &["limits.freeze_s=0.1", "limits.simple_size=9"]);
    step(&mut replay, 235);
    assert_eq!(undersides::<Frozen>(&mut replay).len(), 100);
    step(&mut replay, 63);
    assert_eq!(bodies::<Breakable>(&mut replay).iter().filter(|piece| piece.position.y > 0.7).count(), 1);
}

#[test]
fn no_shard_goes_through_what_still_stands_of_a_thin_floor() {
    let floor = "box = [12, 0.01, 12]\nposition = [0, -0.005, 0]\nbreakable = true\nmaterial = 'wood'";
    let post = "[[object]]\nname = 'post'\nbox = [1, 1, 1]\nposition = [-5.5, -0.51, -5.5]";
    let strike = "[[trigger]]\nobject = 'floor'\ntime_s = 0.05\npoint = [5.9, 0, 5.9]";
    for keys in ["fracture.radius = 0.5", "fracture.pieces = 60\nsupport = { anchors = ['post'], reach = 0.01 }"] {
        let scene = dropping_onto(&format!("{floor}\n{keys}\n{post}\n{strike}"));
        for seed in 1..=2 {
            let mut replay = load(&scene, "voronoi", seed, &[]);
            step(&mut replay, 120);
            let world = replay.app.world_mut();
            let mut pieces = world.query::<(&Breakable, &Transform)>();
            let fallen = pieces.iter(world).filter(|(piece, pose)| piece.name() == "pane" && pose.translation.y < 0.0);
            assert_eq!(fallen.count(), 0, "{keys}");
        }
    }
}

#[test]
fn frozen_pieces_fall_when_what_they_lie_on_breaks() {
    let table = "[[object]]\nname = 'table'\nbox = [6, 0.1, 6]\nposition = [0, 0.6, 0]\nbreakable = true
        [[trigger]]\nobject = 'table'\ntime_s = 3";
    let mut replay = load(&(dropping_onto(GROUND) + table), "prefab", 1, &["limits.freeze_s=0.1"]);
    step(&mut replay, 175);
    assert!(undersides::<Frozen>(&mut replay).iter().filter(|y| **y > 0.6).count() > 80);
    step(&mut replay, 90);
    assert!(undersides::<Breakable>(&mut replay).iter().all(|y| *y < 0.4));
}

#[test]
fn simplified_pieces_lie_on_the_floor_and_not_on_each_other() {
    let [simple, plain] = ["limits.simple_size=9", "limits={}"].map(|limit| {
        let mut replay = load(&dropping_onto(GROUND), "voronoi", 1, &[limit]);
        step(&mut replay, 180);
        let raised = undersides::<Breakable>(&mut replay).iter().filter(|y| y.abs() > 0.004).count();
        (raised, undersides::<Simplified>(&mut replay).len(), replay.finish().unwrap().facts.simplified_pieces)
    });
    assert_eq!(simple, (0, 100, Some(100)));
    assert!(plain.0 > 5 && plain.2.is_none(), "{plain:?}");
}

#[test]
fn shards_that_settle_while_their_neighbours_move_stay_on_the_ground() {
    for method in METHODS {
        let mut replay = load(include_str!("../../../../scenes/barrage.toml"), method, 1, &[]);
        for frame in 0..180 {
            step(&mut replay, 1);
            let world = replay.app.world_mut();
            let mut contexts = world.query::<(&RapierContextSimulation, &RapierRigidBodySet)>();
            let (simulation, set) = contexts.single(world).unwrap();
            let is_adrift = simulation.islands.active_bodies().any(|body| set.bodies[body].is_sleeping());
            assert!(!is_adrift, "{method}: a sleeping body is still moved in frame {frame}");
        }
        let deepest = undersides::<Breakable>(&mut replay).into_iter().fold(0.0, f32::min);
        assert!(deepest > -0.02, "{method}: {deepest}");
    }
}

#[test]
fn the_windows_shards_are_all_asleep_after_ten_seconds() {
    let cases = METHODS.into_iter().flat_map(|method| (1..=4).map(move |seed| (method, seed)));
    let restless = cases.filter_map(|(method, seed)| {
        let mut replay = load(include_str!("../../../../scenes/window.toml"), method, seed, &[]);
        step(&mut replay, 600);
        let world = replay.app.world_mut();
        let shards = world.query_filtered::<&RapierRigidBodyHandle, With<Breakable>>().iter(world).copied().collect();
        let (shards, set): (Vec<_>, _) = (shards, world.query::<&RapierRigidBodySet>().single(world).unwrap());
        assert!(shards.len() >= 15);
        let awake = shards.iter().filter(|shard| !set.bodies[shard.0].is_sleeping()).count();
        (awake > 0).then_some((method, seed, awake))
    });
    assert_eq!(restless.collect::<Vec<_>>(), []);
}
