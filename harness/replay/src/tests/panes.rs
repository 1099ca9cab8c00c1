//! Shots at panes: aim, momentum, tunnelling and the events of a break.

use bevy::prelude::*;
use shatterbench_destruction::{Breakable, Broke, Projectile};
use shatterbench_results::EventKind;

use super::{Body, bodies, events, load, step, step_until, total};
use crate::{Replay, ReplayError};

const METHODS: [&str; 2] = ["prefab", "voronoi"];
const WINDOW: &str = include_str!("../../../../scenes/window.toml");
/// The mass of the window's pane: 2 m by 1.5 m by 1 cm of glass, at 2,500 kg a cubic metre.
const PANE_KG: f32 = 75.0;

#[test]
fn both_shots_land_for_any_seed_and_piece_count() {
    for (seed, pieces) in (0..).zip([2, 3, 15, 15, 15, 15, 60]) {
        for method in METHODS {
            let mut replay = load(WINDOW, method, seed, &[&format!("fracture.pieces={pieces}"), "duration_s=1.2"]);
            step(&mut replay, 72);
            let hits: Vec<_> = events(&replay, EventKind::Hit).iter().map(|hit| hit.depth).collect();
            assert_eq!(hits, [Some(0), Some(1)], "{method}, seed {seed}, {pieces} pieces");
            let breaks: Vec<_> =
                events(&replay, EventKind::Break).iter().map(|event| (event.depth, event.pieces)).collect();
            let expected = [(Some(0), Some(pieces)), (Some(1), Some(pieces))];
            assert_eq!(breaks, expected[..if method == "prefab" { 1 } else { 2 }], "{method}, seed {seed}");
            assert_eq!(replay.late_pipelines(), 0);
        }
    }
}

#[test]
fn a_small_piece_breaks_into_fewer_pieces_than_a_pane() {
    let mut replay = load(WINDOW, "voronoi", 1, &["fracture.pieces=600"]);
    step_until(&mut replay, EventKind::Break, 2);
    let counts: Vec<u32> = events(&replay, EventKind::Break).iter().filter_map(|event| event.pieces).collect();
    assert!(counts[0] == 600 && (15..600).contains(&counts[1]), "{counts:?}");
}

#[test]
fn a_long_shot_leads_a_falling_target() {
    let far = ["object.pane.dynamic=true", "object.pane.position=[0, 30, 0]", "shot.0.from=[0, 30, 30]"];
    let mut replay = load(
        WINDOW,
        "voronoi",
        1,
        &[&far[..], &["shot.0.at={ piece = 'largest', of = 'pane' }", "shot.1.time_s=2.9"]].concat(),
    );
    step_until(&mut replay, EventKind::Hit, 1);
    let hit = &events(&replay, EventKind::Hit)[0];
    let centre_y = 30.0 - 9.81 * ((hit.frame + 1) as f32 / 60.0).powi(2) / 2.0;
    assert!((hit.position[1] - centre_y).abs() < 0.3, "{hit:?}, with the pane at {centre_y}");
}

#[test]
fn the_first_hit_is_where_the_shot_was_aimed() {
    for speed in [8, 50] {
        let mut replay = load(WINDOW, "voronoi", 1, &[&format!("shot.0.speed={speed}")]);
        step_until(&mut replay, EventKind::Hit, 1);
        let point = Vec3::from(events(&replay, EventKind::Hit)[0].position);
        assert!(point.distance(Vec3::new(0.3, 1.6, 0.005)) < 0.03, "{point} at {speed} m/s");
    }
}

#[test]
fn pieces_share_the_panes_mass_and_take_the_momentum_that_the_ball_loses() {
    for method in METHODS {
        let mut replay = load(WINDOW, method, 1, &[]);
        step_until(&mut replay, EventKind::Break, 1);
        let (pieces, balls) = (bodies::<Breakable>(&mut replay), bodies::<Projectile>(&mut replay));
        assert_eq!(pieces.len(), 15);
        assert!((total(&pieces, |piece| piece.mass_kg) - PANE_KG).abs() < 1e-3);
        let centre: Vec3 = total(&pieces, |piece| piece.position * piece.mass_kg) / PANE_KG;
        assert!(centre.distance(Vec3::new(0.0, 1.5, 0.0)) < 0.02, "{method}: {centre}");

        let momentum = |bodies: &[Body]| total(bodies, |body| -body.velocity.z * body.mass_kg);
        assert!(momentum(&pieces) > 15.0, "{method}: the pieces did not move");
        // Friction against the wall takes a little within the step.
        assert!((momentum(&pieces) + momentum(&balls) - 150.0).abs() < 8.0, "{method}");

        step_until(&mut replay, EventKind::Hit, 2);
        assert!((total(&bodies::<Breakable>(&mut replay), |piece| piece.mass_kg) - PANE_KG).abs() < 1e-3);
    }
}

#[test]
fn pieces_keep_a_falling_parents_motion() {
    let changes = [
        "object.pane.dynamic=true",
        "object.pane.position=[0, 30, 0]",
        "shot.0.from=[0, 28.8, 3]",
        "shot.0.at=[0, 28.8, 0]",
    ];
    let mut replay = load(WINDOW, "voronoi", 1, &changes);
    step_until(&mut replay, EventKind::Break, 1);
    let fall_speed = 9.81 * replay.frames().len() as f32 / 60.0;
    let pieces = bodies::<Breakable>(&mut replay);
    let momentum = total(&pieces, |piece| -piece.velocity.y * piece.mass_kg);
    assert!((momentum / PANE_KG / fall_speed - 1.0).abs() < 0.03, "{momentum}");
}

#[test]
fn a_ball_carries_on_through_even_heavy_pieces() {
    for method in METHODS {
        let mut replay = load(WINDOW, method, 1, &["fracture.pieces=2"]);
        step_until(&mut replay, EventKind::Break, 1);
        step(&mut replay, 6);
        let ball = &bodies::<Projectile>(&mut replay)[0];
        assert!(ball.position.z < -2.0 && ball.velocity.z < -34.0, "{method}: {}", ball.velocity);
    }
}

#[test]
fn the_second_ball_gives_a_prefab_piece_the_momentum_that_it_loses() {
    let mut replay = load(WINDOW, "prefab", 1, &[]);
    let momenta = |replay: &mut Replay| {
        [bodies::<Breakable>(replay), bodies::<Projectile>(replay)]
            .map(|all| total(&all, |it| -it.mass_kg * it.velocity.z))
    };
    step_until(&mut replay, EventKind::Shot, 2);
    let before = momenta(&mut replay);
    step_until(&mut replay, EventKind::Hit, 2);
    let after = momenta(&mut replay);
    // The ball has 138 N s along Z, and gives up three tenths. The sill and the ground take a little from the pieces.
    let (gained, lost) = (after[0] - before[0], before[1] - after[1]);
    assert!((lost - 41.5).abs() < 2.0 && (0.8..=1.0).contains(&(gained / lost)), "{gained} of {lost}");
}

#[test]
fn the_fastest_ball_breaks_a_pane() {
    let mut replay = load(WINDOW, "voronoi", 1, &["shot.0.speed=2000", "shot.0.radius=0.005", "shot.0.mass=0.01"]);
    step(&mut replay, 31);
    assert_eq!(events(&replay, EventKind::Break).len(), 1);
}

#[test]
fn no_ball_tunnels_through_a_thin_sheet() {
    let mut scene = "format = 1\nduration_s = 12\ncamera = { position = [0, 0, 9], look_at = [0, 0, 0] }\n".to_owned();
    // A closed box of 5 mm sheets, 4 m across.
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -2.0), (axis, 2.0)]) {
        let [size, position] = [(0.005, 4.1), (side, 0.0)]
            .map(|(own, other)| [0, 1, 2].map(|index| if index == axis { own } else { other }));
        scene += &format!("[[object]]\nname = '{axis}{side}'\nbox = {size:?}\nposition = {position:?}\n");
    }
    let balls = [20, 50, 120, 400, 900, 2000]
        .into_iter()
        .flat_map(|speed| [0.002, 0.005, 0.02, 0.1].map(|radius| (speed, radius)));
    for (index, (speed, radius)) in balls.cycle().take(600).enumerate() {
        let (time_s, at) = (index as f32 / 60.0, [1.0, 2.3, 4.1].map(|turn: f32| (turn * (index + 1) as f32).sin()));
        scene += &format!(
            "[[shot]]\ntime_s = {time_s}\nfrom = [0, 0, 0]\nat = {at:?}\nspeed = {speed}\nradius = {radius}\n"
        );
    }
    let mut replay = load(&scene, "voronoi", 1, &[]);
    step(&mut replay, 720);
    let escaped: Vec<_> = bodies::<Projectile>(&mut replay)
        .iter()
        .map(|ball| ball.position)
        .enumerate()
        .filter(|(_, position)| position.abs().max_element() > 2.0)
        .collect();
    assert_eq!(escaped, []);
}

#[test]
fn one_step_breaks_two_panes_but_none_behind_a_wall() {
    let object = |name: &str, z: f32, breakable: bool| {
        format!(
            "[[object]]\nname = '{name}'\nbox = [0.01, 1, 1]\nrotation_deg = [0, 90, 0]\nposition = [0.3, 1.6, {z}]\nbreakable = {breakable}\n"
        )
    };
    let scene =
        [WINDOW.into(), object("second", -0.5, true), object("shield", -1.0, false), object("third", -1.5, true)]
            .concat();
    let mut replay = load(&scene, "voronoi", 1, &["shot.0.speed=1000"]);
    step(&mut replay, 40);
    let broken: Vec<_> =
        events(&replay, EventKind::Break).into_iter().map(|event| (event.frame, event.object)).collect();
    assert_eq!(broken, [(30, "pane".into()), (30, "second".into())]);
}

#[test]
fn pieces_gain_no_energy_from_touching() {
    // The second pane overlaps the wall all round, as a modeller's often does.
    for change in ["fracture.pieces=200", "object.pane.box=[2.1, 1.6, 0.01]"] {
        for method in METHODS {
            let mut replay = load(WINDOW, method, 1, &[change, "shot.0.speed=5", "shot.1.time_s=2.9"]);
            step_until(&mut replay, EventKind::Break, 1);
            let energy = |replay: &mut Replay| total(&bodies::<Breakable>(replay), |piece| piece.energy_j);
            let start_j = energy(&mut replay);
            for _ in 0..90 {
                step(&mut replay, 1);
                let now_j = energy(&mut replay);
                assert!(now_j < 1.03 * start_j, "{method} with {change}: {start_j} J became {now_j} J");
                // A fall from the top of the opening ends at 6.6 m/s.
                for Body { velocity, position, mass_kg, .. } in bodies::<Breakable>(&mut replay) {
                    assert!(
                        velocity.length() < 12.0 && position.y > -0.2,
                        "{method} with {change}: {mass_kg} kg, {velocity} at {position}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_piece_does_not_break_past_the_limits() {
    for limit in ["fracture.min_size=3", "fracture.max_depth=0", "shot.1.mass=0.001"] {
        let mut replay = load(WINDOW, "voronoi", 1, &[limit]);
        step(&mut replay, 80);
        assert_eq!((events(&replay, EventKind::Hit).len(), events(&replay, EventKind::Break).len()), (2, 1), "{limit}");
    }
}

#[test]
fn a_run_that_falls_short_is_no_result() {
    let mut replay = load(WINDOW, "prefab", 1, &["expect.min_breaks=2"]);
    step(&mut replay, 80);
    assert_eq!(replay.finish(), Err(ReplayError::Expectation { key: "min_breaks", expected: 2, found: 1 }));
}

#[test]
fn a_colour_does_not_change_the_physics() {
    for method in ["prefab", "voronoi", "slice"] {
        let [plain, red] = [&[][..], &["material.glass.inside.colour=[1, 0, 0]"]].map(|changes| {
            let mut replay = load(WINDOW, method, 1, changes);
            step(&mut replay, 80);
            assert_eq!(replay.late_pipelines(), 0);
            replay.finish().unwrap().facts.state_hash
        });
        assert_eq!(plain, red, "{method}");
    }
}

#[test]
fn every_method_draws_a_panes_pieces_as_one_mesh() {
    for method in ["prefab", "voronoi", "slice"] {
        let mut replay = load(WINDOW, method, 1, &[]);
        step_until(&mut replay, EventKind::Break, 1);
        let world = replay.app.world_mut();
        // The other six meshes are the ground, four walls and the ball.
        assert_eq!(world.query::<&Mesh3d>().iter(world).count(), 1 + 6, "{method}");
    }
}

#[test]
fn game_code_is_told_what_broke_what_hit_it_and_which_pieces_came_of_it() {
    #[derive(Component)]
    struct Shard;
    #[derive(Resource, Default)]
    struct ObservedBreaks(Vec<Broke>);

    let mut replay = load(WINDOW, "voronoi", 1, &[]);
    replay.app.init_resource::<ObservedBreaks>().add_observer(
        |broke: On<Broke>, mut observed: ResMut<ObservedBreaks>, mut commands: Commands| {
            broke.pieces.iter().for_each(|&piece| _ = commands.entity(piece).insert(Shard));
            observed.0.push(broke.clone());
        },
    );
    step_until(&mut replay, EventKind::Break, 2);
    assert_eq!(bodies::<Shard>(&mut replay).len(), 14 + 15);

    let world = replay.app.world();
    let [first, second] = &world.resource::<ObservedBreaks>().0[..] else { panic!("two breaks") };
    assert!(first.object == "pane" && first.point.distance(vec3(0.3, 1.6, 0.0)) < 0.05);
    assert!(first.pieces.contains(&second.body) && first.by != second.by);
    assert!([first, second].iter().all(|broke| world.get::<Projectile>(broke.by.unwrap()).is_some()));
}
