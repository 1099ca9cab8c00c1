//! Support and limits, in a game that also despawns things itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{
    Abilities, Breakable, BreakablePlugin, Cut, Fragile, Impact, Limits, Method, Piece, Strike, Support, Voronoi,
};

use crate::{Errors, PANE, game, game_with, play, position_of, spawn_floor, with};

#[test]
fn pieces_of_pieces_stop_at_their_limit_waiting_or_not_and_go_on_once_there_is_room() {
    for background_frames in [None, Some(2)] {
        let (mut app, mut limits) = (game(), Limits::default());
        (limits.secondary_pieces, limits.background_frames) = (35, background_frames);
        app.insert_resource(limits);
        let pane =
            app.world_mut().spawn(with(Fragile::pane(PANE), |pane| (pane.pieces, pane.min_size) = (10, 0.001))).id();
        app.world_mut().trigger(Strike::new(pane, Vec3::ZERO, 0.0));
        let pieces = play(&mut app, 4)[0].pieces.clone();
        let strike_all = |app: &mut App| {
            for &piece in &pieces {
                if let Some(&Transform { translation, .. }) = app.world().get(piece) {
                    app.world_mut().trigger(Strike::new(piece, translation, 0.0));
                }
            }
            play(app, 4)
        };
        let events = strike_all(&mut app);
        assert_eq!((events.len(), app.world().resource::<Errors>().0.len()), (1 + 3, 1));
        events[1].pieces.iter().for_each(|piece| _ = app.world_mut().despawn(*piece));
        assert_eq!(strike_all(&mut app).len(), 1 + 4);
    }
}

#[test]
fn a_supported_wall_stands_round_a_hole_and_falls_without_its_foot() {
    let mut app = game();
    let support = Support::new([spawn_floor(&mut app)]);
    let wall = with(Fragile::pane(Vec3::new(2.0, 2.0, 0.1)), |wall| (wall.pieces, wall.max_depth) = (60, 0));
    let wall = app.world_mut().spawn((wall, support, Transform::from_xyz(0.0, 1.0, 0.0))).id();
    app.world_mut().trigger(Strike::new(wall, Vec3::new(0.5, 1.5, 0.0), 0.0));
    let pieces = play(&mut app, 2)[0].pieces.clone();
    let standing = |app: &App| -> Vec<Entity> {
        pieces.iter().copied().filter(|piece| app.world().get(*piece) == Some(&RigidBody::Fixed)).collect()
    };
    assert!((30..60).contains(&standing(&app).len()));

    for piece in standing(&app) {
        if position_of(&app, piece).y < 1.0 {
            app.world_mut().despawn(piece);
        }
    }
    // The cut misses the wall, and only makes it check its bonds.
    app.world_mut().trigger(Cut::new(wall, Some(Vec3::X * 9.0), Vec3::X, 0.0));
    play(&mut app, 1);
    assert_eq!(standing(&app), []);
}

#[test]
fn limits_put_breaks_off_and_clear_debris() {
    let mut app = game();
    let mut limits = Limits::default();
    (limits.background_frames, limits.breaks_per_frame, limits.live_pieces) = (Some(2), Some(1), Some(20));
    app.insert_resource(limits);
    let panes =
        [0.0, 1.0, 2.0].map(|z| app.world_mut().spawn((Fragile::pane(PANE), Transform::from_xyz(0.0, 0.0, z))).id());
    panes.iter().for_each(|pane| app.world_mut().trigger(Strike::new(*pane, Vec3::ZERO, 0.0)));
    assert!(play(&mut app, 1).is_empty());
    app.world_mut().despawn(panes[2]);
    let delays: Vec<_> = play(&mut app, 6).iter().map(|broke| broke.delay_frames).collect();
    assert_eq!((delays, app.world().resource::<Errors>().0.len()), (vec![Some(2), Some(3)], 0));
    let world = app.world_mut();
    assert_eq!(world.query::<&Breakable>().iter(world).count(), 20);
}

#[derive(Default)]
struct FailsOnce(AtomicBool);

impl Method for FailsOnce {
    fn name(&self) -> &str {
        "fails-once"
    }

    fn description(&self) -> &str {
        "Fails, and then works"
    }

    fn abilities(&self) -> Abilities {
        Voronoi.abilities()
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        if self.0.swap(true, Ordering::Relaxed) { Voronoi.fracture(object, impact) } else { Err("no".into()) }
    }
}

#[test]
fn an_object_whose_waiting_break_fails_can_be_struck_again() {
    let plugin = BreakablePlugin::new(Arc::new(FailsOnce::default()));
    let (mut app, mut limits) = (game_with(plugin, RapierPhysicsPlugin::<NoUserData>::default()), Limits::default());
    limits.background_frames = Some(1);
    app.insert_resource(limits);
    let pane = app.world_mut().spawn(Fragile::pane(PANE)).id();
    let breaks = [(); 2].map(|()| {
        app.world_mut().trigger(Strike::new(pane, Vec3::ZERO, 0.0));
        play(&mut app, 3).len()
    });
    assert_eq!((breaks, app.world().resource::<Errors>().0.len()), ([0, 1], 1));
}
