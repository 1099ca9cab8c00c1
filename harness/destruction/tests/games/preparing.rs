//! A prop is prepared off the main thread, once, and again when its meshes change.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::prelude::*;
use shatterbench_destruction::{Abilities, Impact, Method, Piece, Prepared, PreparedProp, make_breakable};

use crate::{Errors, count, game, game_with, model, play, smash, volume_of};

/// `Voronoi`, with a `prepare` that records its thread and then waits for `gate` to be unlocked.
#[derive(Default)]
struct Gated {
    gate: Mutex<()>,
    threads: Mutex<Vec<std::thread::ThreadId>>,
}

impl Method for Gated {
    fn name(&self) -> &str {
        "gated"
    }

    fn description(&self) -> &str {
        ""
    }

    fn abilities(&self) -> Abilities {
        Voronoi.abilities()
    }

    fn prepare(&self, _: &Breakable) -> Result<Prepared> {
        self.threads.lock().unwrap().push(std::thread::current().id());
        drop(self.gate.lock());
        Ok(Prepared::default())
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        Voronoi.fracture(object, impact)
    }
}

fn play_until(app: &mut App, condition: impl Fn(&mut App) -> bool) {
    for _ in 0..60_000 {
        app.update();
        if condition(app) {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("it never came to that");
}

fn ball(radius: f32) -> Mesh {
    Sphere::new(radius).mesh().ico(3).unwrap()
}

#[test]
fn frames_go_on_while_a_prop_is_prepared_once_for_all_its_instances_and_a_strike_waits() {
    let method = Arc::new(Gated::default());
    let mut app = game_with(BreakablePlugin::new(method.clone()), RapierPhysicsPlugin::<NoUserData>::default());
    let (gate, model) = (method.gate.lock().unwrap(), model(&mut app, ball(1.0)));
    let props = [0.0, 5.0]
        .map(|x| app.world_mut().spawn((Fragile::from_meshes(), model.clone(), Transform::from_xyz(x, 0.0, 0.0))).id());
    app.world_mut().trigger(Strike::new(props[0], Vec3::X, 0.0));
    assert!(play(&mut app, 5).is_empty() && count::<With<Breakable>>(&mut app) == 0);
    drop(gate);
    play_until(&mut app, |app| play(app, 0).len() == 1);
    assert!(app.world().get::<Breakable>(props[1]).is_some());
    let threads = method.threads.lock().unwrap();
    assert!(threads.len() == 1 && threads[0] != std::thread::current().id());
}

#[test]
fn make_breakable_waits_for_what_is_being_prepared() {
    let mut app = game();
    for frames in [1, 0] {
        let model = model(&mut app, ball(1.0));
        let prop = app.world_mut().spawn((Fragile::from_meshes(), model)).id();
        play(&mut app, frames);
        make_breakable(app.world_mut());
        assert!(app.world().get::<Breakable>(prop).is_some());
    }
}

#[test]
fn a_prop_that_cannot_be_prepared_in_the_background_is_named() {
    let mut app = game();
    let model = model(&mut app, ball(1.0).scaled_by(Vec3::splat(1e12)));
    app.world_mut().spawn((Name::new("moon"), Fragile::from_meshes(), model));
    play_until(&mut app, |app| !app.world().resource::<Errors>().0.is_empty());
    assert!(app.world().resource::<Errors>().0[0].starts_with("`moon`: "));
}

#[test]
fn a_prop_whose_mesh_is_reloaded_breaks_into_pieces_of_the_new_one() {
    let shapes: [fn(f32) -> Mesh; 2] = [|size| Cuboid::from_length(size).into(), ball];
    for shape in shapes {
        let mut app = game_with(BreakablePlugin::new(Arc::new(Prefab)), RapierPhysicsPlugin::<NoUserData>::default());
        let model = model(&mut app, shape(1.0));
        let prop = app.world_mut().spawn((Fragile::from_meshes(), model.clone())).id();
        make_breakable(app.world_mut());
        let before = volume_of(&app, &[prop]);
        app.world_mut().resource_mut::<Assets<Mesh>>().insert(&model.0, shape(2.0)).unwrap();
        play(&mut app, 2);
        app.world_mut().trigger(Strike::new(prop, Vec3::ZERO, 0.0));
        play_until(&mut app, |app| !play(app, 0).is_empty());
        let pieces = play(&mut app, 3).remove(0).pieces;
        assert!((volume_of(&app, &pieces) / before - 8.0).abs() < 1e-3);
        assert_eq!(app.world().resource::<Assets<PreparedProp>>().len(), 1);
    }
}

#[test]
fn removing_fragile_makes_a_prop_unbreakable_until_it_is_put_back() {
    let mut app = game();
    let block =
        shatterbench_destruction::fracture::Solid::cuboid(Vec3::ONE.into()).unwrap().placed(1.0, Vec3::X.into());
    let fragile = Fragile::solid(Arc::new(block.unwrap()));
    let prop = app.world_mut().spawn(fragile.clone()).id();
    play(&mut app, 1);
    app.world_mut().entity_mut(prop).remove::<Fragile>();
    app.world_mut().trigger(Strike::new(prop, Vec3::X, 0.0));
    app.world_mut().trigger(Blast::new(Vec3::Y, 9.0, 1e6));
    assert!(play(&mut app, 2).is_empty() && app.world().get::<Collider>(prop).is_some());
    app.world_mut().entity_mut(prop).insert(fragile);
    play(&mut app, 1);
    assert_eq!(crate::position_of(&app, prop), Vec3::X);
    assert_eq!(smash(&mut app, prop, Vec3::X).len(), 15);
}
