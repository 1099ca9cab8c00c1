//! Tests that replay scenes and inspect the Bevy world directly.

mod debris;
mod games;
mod idle_steps;
mod levels;
mod materials;
mod order;
mod panes;
mod solids;
mod structures;
mod weapons;
mod worlds;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_results::{Event, EventKind, Renderer};
use shatterbench_scene::{Override, Source, load_profile, load_scene};

use crate::{Replay, Setup, built_in_methods};

fn load(scene: &str, method: &str, seed: u64, changes: &[&str]) -> Replay {
    Replay::load(&setup(scene, method, seed, changes)).unwrap()
}

fn setup(scene: &str, method: &str, seed: u64, changes: &[&str]) -> Setup {
    let changes: Vec<Override> = changes.iter().map(|change| change.parse().unwrap()).collect();
    Setup {
        other_methods: built_in_methods(),
        scene: load_scene(&Source::built_in("test", scene), &changes, &["prefab", "voronoi", "slice"]).unwrap(),
        profile: load_profile(&Source::built_in("test", "target_fps = 60\nthreads = 1\nresolution = [64, 64]"), &[])
            .unwrap(),
        method: built_in_methods().into_iter().find(|known| known.name() == method).unwrap(),
        renderer: Renderer::None,
        seed,
    }
}

fn events(replay: &Replay, kind: EventKind) -> Vec<Event> {
    replay.events().into_iter().filter(|event| event.kind == kind).collect()
}

fn step_until(replay: &mut Replay, kind: EventKind, count: usize) {
    while events(replay, kind).len() < count {
        assert!(!replay.is_over(), "only {:?}", replay.events());
        replay.step().unwrap();
    }
}

fn step(replay: &mut Replay, frames: usize) {
    (0..frames).for_each(|_| replay.step().unwrap());
}

/// A body as Rapier sees it.
struct Body {
    mass_kg: f32,
    position: Vec3,
    velocity: Vec3,
    energy_j: f32,
}

fn bodies<With: Component>(replay: &mut Replay) -> Vec<Body> {
    let world = replay.app.world_mut();
    let handles: Vec<_> =
        world.query::<(&RapierRigidBodyHandle, &With)>().iter(world).map(|(handle, _)| handle.0).collect();
    let set = world.query::<&RapierRigidBodySet>().single(world).unwrap();
    let describe = |body: &bevy_rapier3d::rapier::dynamics::RigidBody| Body {
        mass_kg: body.mass(),
        position: body.center_of_mass(),
        velocity: body.linvel(),
        energy_j: body.kinetic_energy() + body.mass() * 9.81 * body.center_of_mass().y,
    };
    handles.into_iter().map(|handle| describe(&set.bodies[handle])).collect()
}

fn total<T: std::iter::Sum>(bodies: &[Body], quantity: impl Fn(&Body) -> T) -> T {
    bodies.iter().map(quantity).sum()
}
