//! The simulation does not depend on what else is in Bevy's world.

use std::sync::Arc;

use bevy::prelude::*;
use shatterbench_destruction::{Abilities, Breakable, Impact, Method, Piece};

use super::{setup, step};
use crate::Replay;
use crate::recorder::state_hash;

/// A wrapper round a method that adds this many unrelated archetypes to the world.
struct Cluttered(Arc<dyn Method>, usize);

#[derive(Component)]
struct Clutter<const KIND: u8>;

impl Method for Cluttered {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn description(&self) -> &str {
        self.0.description()
    }

    fn abilities(&self) -> Abilities {
        self.0.abilities()
    }

    fn set_up(&self, app: &mut App) {
        let kinds: [fn(&mut World); 3] = [
            |world| _ = world.spawn(Clutter::<0>),
            |world| _ = world.spawn(Clutter::<1>),
            |world| _ = world.spawn(Clutter::<2>),
        ];
        kinds[..self.1].iter().for_each(|spawn| spawn(app.world_mut()));
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        self.0.fracture(object, impact)
    }
}

#[test]
fn unrelated_entities_leave_the_state_as_it_is() {
    for (scene, changes) in [
        (include_str!("../../../../scenes/window.toml"), &["shot.1.time_s=0.55"][..]),
        (include_str!("../../../../scenes/crockery.toml"), &[]),
        (include_str!("../../../../scenes/plates.toml"), &[]),
        (include_str!("../../../../scenes/planks.toml"), &[]),
        (include_str!("../../../../scenes/vase.toml"), &["fracture.radius=0.08"]),
    ] {
        let hashes = [0, 1, 2, 3].map(|archetypes| {
            let mut setup = setup(scene, "voronoi", 1, changes);
            setup.method = Arc::new(Cluttered(setup.method, archetypes));
            let mut replay = Replay::load(&setup).unwrap();
            step(&mut replay, 110);
            state_hash(replay.app.world_mut()).unwrap()
        });
        assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?} in {scene}");
    }
}
