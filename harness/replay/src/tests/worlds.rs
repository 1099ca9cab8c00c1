//! Repeats, triggers, support and limits.

use bevy::prelude::*;
use shatterbench_destruction::{Breakable, Projectile};
use shatterbench_results::EventKind;

use super::{bodies, events, load, step, total};
use crate::{Replay, ReplayError};

const METHODS: [&str; 3] = ["prefab", "voronoi", "slice"];
const BARRAGE: &str = include_str!("../../../../scenes/barrage.toml");

fn scene(keys: &str) -> String {
    format!(
        "format = 1\nduration_s = 4.0\ncamera = {{ position = [0, 2, 5], look_at = [0, 1, 0] }}
        [[object]]\nname = 'ground'\nbox = [50, 1, 50]\nposition = [0, -0.5, 0]
        [[object]]\nname = 'it'\nbreakable = true\n{keys}"
    )
}

fn wall(script: &str) -> String {
    scene(&format!(
        "box = [3, 2, 0.2]\nposition = [0, 1, 0]\nfracture.pieces = 100\nsupport.anchors = ['ground']\n{script}"
    ))
}

fn shot(time_s: f64, x: f64, y: f64) -> String {
    format!("[[shot]]\ntime_s = {time_s}\nfrom = [{x}, {y}, 2]\nat = [{x}, {y}, 0]\nmass = 100\n")
}

/// Returns the frame and the object of each break.
fn breaks(replay: &Replay) -> Vec<(u32, String)> {
    events(replay, EventKind::Break).into_iter().map(|event| (event.frame, event.object)).collect()
}

/// Returns the position of each piece that is still a fixed body.
fn fixed_pieces(replay: &mut Replay) -> Vec<Vec3> {
    let world = replay.app.world_mut();
    let mut pieces = world.query_filtered::<(&bevy_rapier3d::prelude::RigidBody, &Transform), With<Breakable>>();
    let fixed = pieces.iter(world).filter(|(kind, _)| **kind == bevy_rapier3d::prelude::RigidBody::Fixed);
    fixed.map(|(_, pose)| pose.translation).collect()
}

#[test]
fn a_wall_shot_at_one_corner_stands_and_a_second_shot_opens_a_second_hole() {
    for method in METHODS {
        let mut replay = load(&wall(&(shot(0.1, 1.2, 1.7) + &shot(1.0, -0.8, 1.0))), method, 1, &[]);
        let is_open =
            |replay: &mut Replay, x, y| fixed_pieces(replay).iter().all(|at| at.xy().distance(vec2(x, y)) > 0.2);
        step(&mut replay, 55);
        let loose = replay.frames()[54].bodies.unwrap() - 1;
        assert!((1..60).contains(&loose) && fixed_pieces(&mut replay).len() as u32 == 100 - loose, "{method}: {loose}");
        assert!(is_open(&mut replay, 1.2, 1.7) && fixed_pieces(&mut replay).iter().any(|at| at.x < -1.0 && at.y > 1.5));
        step(&mut replay, 30);
        assert!(is_open(&mut replay, -0.8, 1.0) && replay.frames()[84].bodies.unwrap() > loose + 2, "{method}");
        let mass_kg = total(&bodies::<Breakable>(&mut replay), |piece| piece.mass_kg);
        assert!((mass_kg - 2880.0).abs() < 0.5, "{method}: {mass_kg}");
    }
}

#[test]
fn with_its_base_cut_all_of_a_wall_falls() {
    let cut = "[[cut]]\ntime_s = 0.5\nobject = 'it'\npoint = [0, 0.3, 0]\nnormal = [0, 1, 0]\n";
    for (method, script) in
        METHODS.into_iter().flat_map(|method| [(method, cut.to_owned()), (method, shot(0.1, 0.0, 1.5) + cut)])
    {
        let mut replay = load(&wall(&script), method, 1, &[]);
        step(&mut replay, 29);
        assert!(fixed_pieces(&mut replay).iter().any(|at| at.y > 0.9));
        step(&mut replay, 2);
        let left = fixed_pieces(&mut replay);
        assert!(!left.is_empty() && left.iter().all(|at| at.y < 0.3), "{method}: {left:?}");
    }
}

#[test]
fn what_a_shot_cuts_off_from_its_anchor_does_not_hang_in_the_air() {
    let pillar = "box = [0.25, 3, 0.2]\nposition = [0, 1.5, 0]\nfracture = { pieces = 40, axes = 'xy' }\nsupport.anchors = ['ground']\n";
    for method in METHODS {
        let mut replay = load(&scene(&(pillar.to_owned() + &shot(0.1, 0.0, 1.5))), method, 1, &[]);
        step(&mut replay, 20);
        let left = fixed_pieces(&mut replay);
        assert!(!left.is_empty() && left.iter().all(|at| at.y < 1.5), "{method}: {left:?}");
    }
}

#[test]
fn a_plate_bounces_below_its_threshold_and_breaks_above_it() {
    // The plate weighs 0.46 kg, and lands with 1.3 J from 0.3 m and with 2.7 J from 0.6 m. Ceramic breaks at 2 J.
    for (method, height) in METHODS.into_iter().flat_map(|method| [(method, 0.3), (method, 0.6)]) {
        let plate =
            format!("box = [0.2, 0.005, 0.2]\nposition = [0, {height}, 0]\nmaterial = 'ceramic'\ndynamic = true");
        let mut replay =
            load(&scene(&format!("{plate}\n[[trigger]]\nobject = 'it'\ncollision = true")), method, 1, &[]);
        let mut rose = false;
        for _ in 0..60 {
            step(&mut replay, 1);
            rose |= bodies::<Breakable>(&mut replay)[0].velocity.y > 0.3;
        }
        assert_eq!(breaks(&replay).len(), usize::from(height > 0.5), "{method}, {height} m");
        assert!(rose || height > 0.5);
    }
}

#[test]
fn two_plates_break_each_other_in_the_air() {
    let plate = "box = [0.005, 0.2, 0.2]\nmaterial = 'ceramic'\ndynamic = true";
    let keys = format!(
        "{plate}\nposition = [-0.5, 9, 0]\nvelocity = [4, 0, 0]
        [[object]]\nname = 'other'\nbreakable = true\n{plate}\nposition = [0.5, 9, 0]\nvelocity = [-4, 0, 0]
        [[trigger]]\nobject = 'it'\ncollision = true\n[[trigger]]\nobject = 'other'\ncollision = true"
    );
    let mut replay = load(&scene(&keys), "voronoi", 1, &["fracture.max_depth=0"]);
    step(&mut replay, 20);
    assert_eq!(breaks(&replay).into_iter().map(|(_, object)| object).collect::<Vec<_>>(), ["it", "other"]);
    assert!(total(&bodies::<Breakable>(&mut replay), |piece| piece.velocity.x * piece.mass_kg).abs() < 0.01);
}

#[test]
fn a_trigger_fires_at_its_time_its_key_or_an_entry() {
    let still = "box = [1, 1, 0.1]\nposition = [0, 5, 0]";
    let ball = "[[shot]]\ntime_s = 0\nfrom = [9, 2, 10]\nat = [9, 2, 0]\n";
    for (keys, trigger, frames) in [
        ("", "time_s = 0.25", vec![15]),
        ("[[press]]\ntime_s = 0.5\nkey = 'B'", "key = 'b'", vec![30]),
        ("", "key = 'b'", vec![]),
        // The ball flies 10 m at 50 m/s, through a volume far thinner than its travel in one step.
        (ball, "volume = { position = [9, 2, -0.2], box = [1, 1, 0.01] }", vec![12]),
        (
            &format!("dynamic = true\n{ball}"),
            "by = 'it'\nvolume = { position = [9, 2, -0.2], box = [1, 1, 0.01] }",
            vec![],
        ),
        // A fall of 1.25 m takes just over half a second.
        ("dynamic = true", "by = 'it'\nvolume = { position = [0, 3, 0], box = [2, 1.5, 2] }", vec![30]),
    ] {
        let mut replay =
            load(&scene(&format!("{still}\n{keys}\n[[trigger]]\nobject = 'it'\n{trigger}")), "voronoi", 1, &[]);
        step(&mut replay, 45);
        assert_eq!(breaks(&replay).iter().map(|(frame, _)| *frame).collect::<Vec<_>>(), frames, "{trigger}");
    }
}

#[test]
fn each_copy_gets_its_own_shot_and_one_that_stays_whole_fails_the_run() {
    let mut replay = load(BARRAGE, "prefab", 1, &["object.pane.repeat.count=12"]);
    step(&mut replay, 45);
    let found = events(&replay, EventKind::Break);
    assert!(found.len() == 12 && found.iter().all(|event| event.frame == found[0].frame));
    assert_eq!(found[11].object, "pane-12");
    assert!(Vec3::from(found[11].position).distance(vec3(2.15, 0.95, -3.5)) < 0.1);
    assert!(replay.finish().is_ok());

    let mut replay = load(BARRAGE, "prefab", 1, &["object.pane.repeat.count=2", "shot.0.interval_s=1"]);
    step(&mut replay, 45);
    assert_eq!(replay.finish().unwrap_err(), ReplayError::StillWhole("pane-2".into()));
}

#[test]
fn breaks_are_put_off_by_counts_and_replay_exactly() {
    let run = |method, limits: &str| {
        let mut replay = load(BARRAGE, method, 1, &["object.pane.repeat.count=5", &format!("limits={{{limits}}}")]);
        step(&mut replay, 70);
        let hit = events(&replay, EventKind::Hit)[0].frame;
        (breaks(&replay).iter().map(|(frame, _)| frame - hit).collect::<Vec<_>>(), replay.finish().unwrap().facts)
    };
    for method in METHODS {
        let (delays, facts) = run(method, "breaks_per_frame = 2");
        assert_eq!(
            (delays, facts.break_delay_ms.map(f64::round), facts.background_ms),
            (vec![0, 0, 1, 1, 2], Some(33.0), None)
        );
        let (delays, facts) = run(method, "background_frames = 3, breaks_per_frame = 4");
        assert_eq!((delays, facts.background_ms.is_some()), (vec![3, 3, 3, 3, 4], method != "prefab"));
        assert_eq!(facts.state_hash, run(method, "background_frames = 3, breaks_per_frame = 4").1.state_hash);
        assert_eq!(run(method, "").1.break_delay_ms, None);
    }
}

#[test]
fn debris_goes_by_count_size_rest_and_age() {
    let run = |limits: &str, frames| {
        let mut replay = load(
            BARRAGE,
            "voronoi",
            1,
            &["object.pane.repeat.count=2", "duration_s=9", &format!("limits={{{limits}}}")],
        );
        step(&mut replay, frames);
        let world = replay.app.world_mut();
        let lengths: Vec<f64> = world.query::<&Breakable>().iter(world).map(|piece| piece.shape().length()).collect();
        (lengths, bodies::<Projectile>(&mut replay).len())
    };
    let (all, _) = run("", 60);
    assert_eq!((all.len(), run("live_pieces = 20", 60).0.len()), (30, 20));
    let large = all.iter().filter(|length| **length >= 0.5).count();
    assert!((1..30).contains(&large));
    assert_eq!([60, 80].map(|frames| run("small_size = 0.5, small_life_s = 0.5", frames).0.len()), [30, large]);
    assert_eq!(
        [run("life_s = 1", 85), run("life_s = 1", 110)].map(|(pieces, balls)| (pieces.len(), balls)),
        [(30, 2), (0, 0)]
    );
    assert_eq!([60, 400].map(|frames| run("rest_s = 0.5", frames).0.len()), [30, 0]);
}

#[test]
fn steady_destruction_with_removal_leaves_no_body_or_mesh_behind() {
    let changes = [
        "object.pane.repeat.count=40",
        "shot.0.interval_s=0.25",
        "shot.0.speed=4",
        "duration_s=13",
        "limits={ life_s = 1, background_frames = 2 }",
    ];
    let mut replay = load(BARRAGE, "voronoi", 1, &changes);
    let counts = |replay: &mut Replay| {
        let world = replay.app.world_mut();
        let bodies = world.query::<&bevy_rapier3d::prelude::RapierRigidBodySet>().single(world).unwrap().bodies.len();
        let drawn = world.query::<&Mesh3d>().iter(world).count();
        let crate::MeshCounts { mesh_assets, uploaded_meshes } = replay.mesh_counts();
        (bodies, [mesh_assets, uploaded_meshes], drawn)
    };
    let (_, meshes, _) = counts(&mut replay);
    step(&mut replay, 780);
    assert!(replay.frames().iter().all(|frame| frame.bodies.unwrap() <= 5 * 16));
    // The whole panes' one mesh is freed with their last piece.
    assert_eq!(counts(&mut replay), (1, meshes.map(|count| count - 1), 1));
}

#[test]
fn a_cut_does_not_wait_for_a_break_and_no_break_may_be_left_waiting() {
    let keys =
        format!("box = [2, 2, 0.2]\nposition = [0, 1, 0]\n{}[limits]\nbackground_frames = 60\n", shot(0.1, 0.0, 1.0));
    let mut replay = load(&scene(&keys), "voronoi", 1, &[]);
    step(&mut replay, 20);
    assert_eq!(replay.finish().unwrap_err(), ReplayError::StillWaiting(1));

    let mut replay =
        load(&scene(&(keys + "[[cut]]\ntime_s = 0.2\nobject = 'it'\nnormal = [1, 0, 0]")), "voronoi", 1, &[]);
    step(&mut replay, 20);
    assert_eq!(breaks(&replay), [(12, "it".into()), (12, "it".into())]);
}

#[test]
fn late_breaks_never_send_a_ball_backwards() {
    let slabs = "box = [1, 1, 0.1]\nposition = [0, 5, 0]\nrepeat = { count = 5, step = [0, 0, -0.5] }\n";
    let keys = slabs.to_owned() + &shot(0.0, 0.0, 5.0) + "radius = 0.3\n[limits]\nbackground_frames = 12";
    let weak = ["shot.0.mass=1", "material.concrete.break_energy_j=20", "material.concrete.penetration_j_m=0"];
    let mut replay = load(&scene(&keys), "voronoi", 1, &weak);
    step(&mut replay, 25);
    assert!(breaks(&replay).len() == 5 && bodies::<Projectile>(&mut replay)[0].velocity.z < -1.0);
}

#[test]
fn a_wall_that_has_just_broken_still_shields_what_is_behind_it() {
    let pane = "[[object]]\nname = 'pane'\nbox = [0.5, 0.5, 0.01]\nposition = [-1, 1, -0.2]\nmaterial = 'glass'\nbreakable = true\n";
    let script = pane.to_owned() + &shot(0.1, 1.0, 1.0) + &shot(0.1, -1.0, 1.0);
    let mut replay = load(&wall(&script), "prefab", 1, &["shot.0.speed=200", "shot.1.speed=200", "shot.1.mass=0.005"]);
    step(&mut replay, 7);
    assert_eq!(breaks(&replay), [(6, "it".into())]);
}

#[test]
fn a_second_collision_frees_pieces_that_cannot_break_again() {
    let block = |name: &str, x: f64, z: f64| {
        format!(
            "[[object]]\nname = '{name}'\nbox = [0.3, 0.3, 0.3]\nposition = [{x}, 1.6, {z}]\ndynamic = true\nvelocity = [0, 0, -15]\n"
        )
    };
    let script =
        block("first", 1.0, 1.0) + &block("second", -1.0, 6.0) + "[[trigger]]\nobject = 'it'\ncollision = true";
    let mut replay = load(&wall(&script), "prefab", 1, &[]);
    step(&mut replay, 15);
    let before = fixed_pieces(&mut replay).iter().filter(|at| at.x < 0.0).count();
    step(&mut replay, 15);
    assert!(fixed_pieces(&mut replay).iter().filter(|at| at.x < 0.0).count() < before);
}

#[test]
fn removed_debris_still_counts_in_the_hash() {
    let hash = |seed| {
        let mut replay = load(BARRAGE, "voronoi", seed, &["object.pane.repeat.count=1", "limits.life_s=0.2"]);
        step(&mut replay, 60);
        assert_eq!(replay.frames()[59].bodies, Some(0));
        replay.finish().unwrap().facts.state_hash
    };
    assert_ne!(hash(1), hash(2));
}
