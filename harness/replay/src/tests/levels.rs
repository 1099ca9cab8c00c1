//! Blasts, mixed methods, pre-fracture as engines ship it, and traces.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use shatterbench_destruction::{Breakable, Broke, Projectile};
use shatterbench_results::EventKind;

use super::solids::{METHODS, scene};
use super::{bodies, events, load, setup, step, step_until, total};
use crate::{Replay, take_trace};

const WINDOW: &str = include_str!("../../../../scenes/window.toml");
const VASE: &str = include_str!("../../../../scenes/vase.toml");

#[test]
fn every_built_in_scene_does_what_it_expects() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes")).unwrap();
    let scenes: Vec<_> = files.map(|file| file.unwrap().path()).filter(|path| path.is_file()).collect();
    assert!(scenes.len() > 10);
    for path in scenes {
        let mut replay = load(&std::fs::read_to_string(&path).unwrap(), "voronoi", 1, &[]);
        while !replay.is_over() {
            replay.step().unwrap();
        }
        assert_eq!(replay.finish().err().map(|error| error.to_string()), None, "{}", path.display());
    }
}

fn depths(replay: &Replay) -> Vec<u32> {
    events(replay, EventKind::Break).iter().filter_map(|event| event.depth).collect()
}

/// Returns a scene with a blast that delivers a twelfth of its energy to a slab. From half a metre, a face of 1 m
/// covers a sixth of all directions, and at half the blast's radius half the energy is left.
fn blast_at_a_slab(energy_j: f64) -> String {
    scene("box = [1, 1, 0.1]\nposition = [0, 5, 0]")
        + &format!("\n[[blast]]\ntime_s = 0.05\nposition = [0, 5, 0.55]\nradius = 1\nenergy_j = {energy_j}")
}

/// The kinetic energy of a break's concrete pieces, before the physics has touched them.
#[derive(Resource, Default)]
struct PieceEnergy(f32);

impl PieceEnergy {
    fn note(broke: On<Broke>, pieces: Query<(&Breakable, &Velocity)>, mut thrown: ResMut<Self>) {
        for (piece, velocity) in pieces.iter_many(&broke.pieces) {
            assert!(velocity.linear.z < 0.0);
            thrown.0 += 2400.0 * piece.shape().volume() as f32 * velocity.linear.length_squared() / 2.0;
        }
    }
}

#[test]
fn a_blast_breaks_by_the_share_that_arrives_and_throws_with_a_tenth_of_it() {
    for method in METHODS {
        // Concrete breaks at 200 J.
        let [weak, enough] = [2380.0, 2420.0].map(|energy_j| {
            let mut replay = load(&blast_at_a_slab(energy_j), method, 1, &["shot=[]", "fracture.pieces=40"]);
            replay.app.init_resource::<PieceEnergy>().add_observer(PieceEnergy::note);
            step(&mut replay, 4);
            replay
        });
        assert_eq!((depths(&weak), depths(&enough)), (vec![], vec![0]), "{method}");
        assert!(Vec3::from(events(&enough, EventKind::Break)[0].position).distance(vec3(0.0, 5.0, 0.05)) < 1e-4);
        let thrown_j = enough.app.world().resource::<PieceEnergy>().0;
        assert!((thrown_j - 2420.0 / 120.0).abs() < 0.01, "{method}: {thrown_j}");
    }
}

#[test]
fn a_blast_throws_loose_bodies_and_opens_a_supported_wall() {
    let wall = "box = [6, 2, 0.2]\nposition = [0, 1, 0]\nfracture.pieces = 100\nsupport.anchors = ['ground']";
    let blast = "\n[[blast]]\ntime_s = 0.15\nposition = [-2, 1, 1]\nradius = 3\nenergy_j = 400000";
    let mut replay = load(
        &(scene(wall) + blast),
        "voronoi",
        1,
        &["shot.0.speed=1", "shot.0.from=[-1, 1, 1]", "shot.0.at=[-1, 1, 0.9]"],
    );
    step(&mut replay, 12);
    assert!(bodies::<Projectile>(&mut replay)[0].velocity.x > 2.0);
    let pieces = bodies::<Breakable>(&mut replay);
    let thrown =
        |side: f32| pieces.iter().filter(|it| it.position.x * side > 1.5 && it.velocity.length() > 0.1).count();
    assert!(thrown(-1.0) > 10 && thrown(1.0) == 0, "{} and {}", thrown(-1.0), thrown(1.0));
}

#[test]
fn an_object_keeps_its_own_method_whatever_the_job_compares() {
    let hash = |method, changes: &[&str]| {
        let mut replay = load(WINDOW, method, 1, changes);
        step(&mut replay, 80);
        replay.finish().unwrap().facts.state_hash
    };
    assert_eq!(hash("voronoi", &["object.pane.method=prefab"]), hash("prefab", &[]));
    assert_eq!(hash("prefab", &["object.pane.method=voronoi"]), hash("voronoi", &[]));
    assert_ne!(hash("prefab", &[]), hash("voronoi", &[]));
}

#[test]
fn a_hit_gets_the_variant_whose_small_pieces_are_near_it_at_a_price_in_memory() {
    for x in [-0.7, 0.7] {
        let [one, eight] = [1, 8].map(|variants| {
            let changes = [format!("fracture.variants={variants}"), format!("shot.0.at=[{x}, 1.5, 0]")];
            let mut replay = load(WINDOW, "prefab", 1, &[&changes[0], &changes[1], "fracture.pieces=60", "expect={}"]);
            step_until(&mut replay, EventKind::Break, 1);
            let near = bodies::<Breakable>(&mut replay).iter().filter(|piece| piece.position.x * x > 0.0).count();
            (near, replay.finish().unwrap().facts.prepared_kb.unwrap())
        });
        assert!(one.0 < 38 && eight.0 > 42 && (7.0..9.0).contains(&(eight.1 / one.1)), "{one:?}, {eight:?}");
    }
}

#[test]
fn with_a_prefab_depth_a_piece_breaks_once_more_into_its_own_pieces() {
    for scene in [WINDOW, VASE] {
        let mut replay =
            load(scene, "prefab", 1, &["fracture.prefab_depth=1", "fracture.max_depth=2", "fracture.pieces=8"]);
        let mass_kg = |replay: &mut Replay| total(&bodies::<Breakable>(replay), |piece| piece.mass_kg);
        let whole_kg = mass_kg(&mut replay);
        step(&mut replay, 120);
        assert_eq!((depths(&replay), replay.late_pipelines()), (vec![0, 1], 0));
        assert!((mass_kg(&mut replay) / whole_kg - 1.0).abs() < 1e-3);
        let world = replay.app.world_mut();
        assert!(world.query::<&Breakable>().iter(world).all(|piece| piece.depth() == 1 || !piece.can_break()));
    }
}

#[test]
fn a_closer_fit_takes_more_hulls_under_every_method() {
    for method in METHODS {
        let [hull, close] = ["hull", "close"].map(|fit| {
            let mut replay =
                load(VASE, method, 1, &[&format!("fracture.collider_fit={fit}"), "fracture.pieces=6", "expect={}"]);
            step_until(&mut replay, EventKind::Break, 1);
            let (pieces, facts) = (bodies::<Breakable>(&mut replay).len() as u32, replay.finish().unwrap().facts);
            assert_eq!(facts.collider_fit.as_deref(), Some(fit));
            facts.hulls.unwrap() - pieces
        });
        assert!(hull == 0 && close > 6, "{method}: {hull} and {close}");
    }
}

#[test]
fn a_trace_splits_the_impact_frame_of_a_pane_and_of_a_mesh() {
    for scene in [WINDOW, VASE] {
        let trace = take_trace(&setup(scene, "voronoi", 1, &["duration_s=1.4"]), &[80], || {}).unwrap();
        assert_eq!(trace.frames.last().unwrap().frame, 80);
        let impact = trace.frames.iter().find(|frame| frame.spans.iter().any(|span| span.name == "spawning")).unwrap();
        let within = |name: &str, phase: &str| {
            let [parts, phases] = [name, phase].map(|name| impact.spans.iter().filter(move |span| span.name == name));
            let (mut parts, end) =
                (parts.peekable(), |span: &shatterbench_results::Span| span.start_us + span.duration_us);
            parts.peek().is_some()
                && parts.all(|part| phases.clone().any(|it| it.start_us <= part.start_us && end(part) <= end(it)))
        };
        for name in ["sites", "cells", "colliders", "meshes", "spawning"] {
            assert!(within(name, "script"), "{name}");
        }
        assert!(within("clipping", "script") || scene == WINDOW);
        assert!(["hand-over", "broad phase", "narrow phase", "solver"].iter().all(|name| within(name, "physics")));
        let costs = impact.object_costs(None, &Default::default());
        let in_parts_ms: f64 = ["cells", "colliders", "spawning"]
            .iter()
            .filter_map(|name| impact.parts().into_iter().find(|part| part.name.as_deref() == Some(name)))
            .map(|part| part.ms)
            .sum();
        assert!(["pane", "vase"].contains(&costs[0].name) && costs[0].script_ms >= in_parts_ms, "{costs:?}");
        assert!(costs[0].physics_ms > 0.0);
        assert!(impact.hulls >= 15 && impact.contacts > 15, "{} and {}", impact.hulls, impact.contacts);
    }
}
