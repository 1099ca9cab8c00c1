//! Pieces that are made before their hit.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::*;

use crate::{BreakLog, PANE, game_with, pattern_of, play, position_of, set_fps};

#[derive(Resource, Default)]
struct Guessed {
    made: Vec<Impact>,
    wasted: Vec<Impact>,
}

fn game_of(method: impl Method) -> App {
    let mut app = game_with(BreakablePlugin::new(Arc::new(method)), RapierPhysicsPlugin::<NoUserData>::default());
    app.init_resource::<Guessed>()
        .add_observer(|it: On<GuessMade>, mut all: ResMut<Guessed>| all.made.push(it.impact))
        .add_observer(|it: On<GuessWasted>, mut all: ResMut<Guessed>| all.wasted.push(it.impact));
    app
}

fn counts(app: &App) -> [usize; 2] {
    let Guessed { made, wasted } = app.world().resource();
    [made.len(), wasted.len()]
}

fn pane(app: &mut App, z: f32) -> Entity {
    app.world_mut().spawn((Fragile::pane(PANE).with_break_energy_j(10.0), Transform::from_xyz(0.0, 0.0, z))).id()
}

/// Throws a ball that reaches z = 0 after 0.3 s, near the origin.
fn throw(app: &mut App) -> Entity {
    let body = (RigidBody::Dynamic, Collider::ball(0.05), ColliderMassProperties::Mass(1.0));
    let flight = (Transform::from_xyz(0.1, 0.0, 6.0), Velocity::linear(vec3(0.5, 1.8, -20.0)));
    app.world_mut().spawn((body, Projectile::new(0.05, 1.0), flight)).id()
}

/// Plays until the first break. Returns it, and the number of frames played.
fn first_break(app: &mut App) -> (Broke, usize) {
    (1..200).find_map(|frames| Some((play(app, 1).first()?.clone(), frames))).expect("nothing broke")
}

#[test]
fn a_ball_in_flight_is_guessed_once_and_breaks_in_the_frame_of_its_hit() {
    for fps in [60.0, 144.0] {
        let [mut ahead, mut at_hit] = [game_of(Predictive), game_of(Voronoi)];
        let [(guessed, frames), (real, real_frames)] = [&mut ahead, &mut at_hit].map(|app| {
            set_fps(app, fps);
            pane(app, 0.0);
            play(app, 3);
            throw(app);
            first_break(app)
        });
        assert_eq!((frames, guessed.point, guessed.delay_frames), (real_frames, real.point, None));
        assert!(guessed.impact.position.distance(real.impact.position) < 0.003, "{fps} FPS");
        assert_eq!(ahead.world().resource::<Guessed>().made, [guessed.impact]);
        assert_eq!((counts(&ahead), counts(&at_hit)), ([1, 0], [0, 0]));

        let mut other = game_of(Voronoi);
        let object = pane(&mut other, 0.0);
        other.world_mut().trigger(Rebreak::new(object, guessed.record.clone()));
        let (again, _) = first_break(&mut other);
        assert_eq!(pattern_of(&other, &again), pattern_of(&ahead, &guessed));
    }
}

#[test]
fn a_target_that_moves_and_turns_is_led() {
    let mut app = game_of(Predictive);
    let target = pane(&mut app, 0.0);
    let motion = Velocity { linear: vec3(1.5, 0.0, 1.0), angular: vec3(0.0, 0.3, 1.0) };
    app.world_mut().entity_mut(target).insert((RigidBody::KinematicVelocityBased, motion));
    play(&mut app, 3);
    throw(&mut app);
    let (broke, _) = first_break(&mut app);
    assert_eq!(app.world().resource::<Guessed>().made, [broke.impact]);
    let Impact { position, .. } = broke.impact;
    assert!(position.truncate().length() > 0.2, "{position}");
}

#[test]
fn a_hit_beside_the_guess_breaks_as_under_voronoi() {
    for (aside_m, is_used) in [(0.04, true), (0.06, false)] {
        let [mut ahead, mut at_hit] = [game_of(Predictive), game_of(Voronoi)];
        let [guessed, real] = [&mut ahead, &mut at_hit].map(|app| {
            let target = pane(app, 0.0);
            play(app, 2);
            app.world_mut().trigger(Announce::strike(target, vec3(0.3, 0.1, 0.0), 0.1));
            play(app, 6);
            app.world_mut().trigger(Strike::new(target, vec3(0.3 + aside_m, 0.1, 0.0), 1.0));
            first_break(app).0
        });
        assert_eq!(counts(&ahead), [1, usize::from(!is_used)]);
        assert_eq!(pattern_of(&ahead, &guessed) == pattern_of(&at_hit, &real), !is_used);
    }
}

#[test]
fn a_guess_whose_blow_never_comes_is_thrown_away_with_its_meshes() {
    let mut app = game_of(Predictive);
    let target = pane(&mut app, 0.0);
    play(&mut app, 2);
    let meshes = |app: &App| app.world().resource::<Assets<Mesh>>().len();
    let (before, ball) = (meshes(&app), throw(&mut app));
    play(&mut app, 5);
    app.world_mut().despawn(ball);
    play(&mut app, 1);
    assert_eq!(counts(&app), [1, 1]);

    app.world_mut().trigger(Announce::strike(target, Vec3::ZERO, 0.5));
    play(&mut app, 1);
    // Simulated time almost stands still until the background job has ended and its mesh is uploaded.
    set_fps(&mut app, 1e6);
    let mut frames = (0..10_000).inspect(|_| std::thread::sleep(Duration::from_millis(1)));
    assert!(frames.any(|_| play(&mut app, 1).is_empty() && meshes(&app) > before));
    set_fps(&mut app, 60.0);
    assert!(play(&mut app, 60).is_empty());
    assert_eq!((counts(&app), meshes(&app)), ([2, 2], before));
}

#[test]
fn a_fuse_foretells_what_its_blast_breaks_and_not_what_is_shielded() {
    let mut app = game_of(Predictive);
    let [near, behind_it, _sheltered] = [-1.0, -2.0, 2.0].map(|z| pane(&mut app, z));
    app.world_mut().spawn((Collider::cuboid(5.0, 5.0, 0.1), Transform::from_xyz(0.0, 0.0, 1.0)));
    let blast = Blast::new(vec3(0.2, 0.1, 0.0), 8.0, 50_000.0);
    play(&mut app, 2);
    app.world_mut().trigger(Announce::blast(blast, 0.5));
    assert!(play(&mut app, 30).is_empty());
    app.world_mut().trigger(blast);
    let breaks = play(&mut app, 1);
    assert_eq!(Vec::from_iter(breaks.iter().map(|broke| broke.body)), [near, behind_it]);
    assert_eq!(app.world().resource::<Guessed>().made, [breaks[0].impact, breaks[1].impact]);
    assert_eq!(counts(&app), [2, 0]);
}

#[test]
fn a_guessed_break_skips_the_delay_of_the_background() {
    let mut app = game_of(Predictive);
    app.world_mut().resource_mut::<Limits>().background_frames = Some(5);
    let [_, unforeseen] = [0.0, -30.0].map(|z| pane(&mut app, z));
    play(&mut app, 3);
    throw(&mut app);
    app.world_mut().trigger(Strike::new(unforeseen, vec3(0.0, 0.0, -30.0), 0.0));
    assert_eq!(Vec::from_iter(play(&mut app, 25).iter().map(|broke| broke.delay_frames)), [Some(5), Some(0)]);
}

struct Slow;

impl Method for Slow {
    fn name(&self) -> &str {
        "slow"
    }

    fn description(&self) -> &str {
        "Takes longer than the flight"
    }

    fn abilities(&self) -> Abilities {
        Predictive.abilities()
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        std::thread::sleep(Duration::from_millis(300));
        Predictive.fracture(object, impact)
    }
}

#[test]
fn the_speed_of_the_thread_changes_nothing_in_the_simulation() {
    let [quick, slow] = [game_of(Predictive), game_of(Slow)].map(|mut app| {
        pane(&mut app, 0.0);
        play(&mut app, 3);
        throw(&mut app);
        let (_, frames) = first_break(&mut app);
        play(&mut app, 20);
        let pieces = &app.world().resource::<BreakLog>().0[0].pieces;
        (frames, Vec::from_iter(pieces.iter().map(|piece| position_of(&app, *piece))))
    });
    assert_eq!(quick, slow);
}
