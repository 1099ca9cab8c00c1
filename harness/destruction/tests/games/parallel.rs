//! The breaks of one frame, which are fractured in parallel.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::*;

use crate::{PANE, game_with, pattern_of, play};

/// `Voronoi`, with a log of the impacts that it is given.
#[derive(Clone, Default)]
struct Logged(Arc<Mutex<Vec<Impact>>>);

impl Method for Logged {
    fn name(&self) -> &str {
        "logged"
    }

    fn description(&self) -> &str {
        ""
    }

    fn abilities(&self) -> Abilities {
        Voronoi.abilities()
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        self.0.lock().unwrap().push(*impact);
        Voronoi.fracture(object, impact)
    }
}

/// Returns two rows of panes that face the origin, each behind the last.
fn rows(method: &Logged) -> (App, Vec<Entity>) {
    let plugin = BreakablePlugin::new(Arc::new(method.clone()));
    let mut app = game_with(plugin, RapierPhysicsPlugin::<NoUserData>::default());
    let pane = |z: f32| (Fragile::pane(PANE).with_break_energy_j(100.0), Transform::from_xyz(0.0, 0.0, z));
    let panes = app.world_mut().spawn_batch([1.0, -1.1, 2.0, -2.1, 3.0, -3.1, 7.9, -7.9].map(pane)).collect();
    play(&mut app, 2);
    (app, panes)
}

#[test]
fn breaks_in_one_frame_are_each_made_once_and_give_the_pieces_that_they_would_alone() {
    for is_blast in [false, true] {
        let method = Logged::default();
        let (mut app, panes) = rows(&method);
        if is_blast {
            app.world_mut().trigger(Blast::new(vec3(0.2, 0.1, 0.0), 8.0, 50_000.0));
        } else {
            // The second strike on a pane finds it gone.
            for (pane, x) in [0.1, 0.4].into_iter().flat_map(|x| panes[..6].iter().map(move |pane| (*pane, x))) {
                app.world_mut().trigger(Strike::new(pane, vec3(x, 0.0, 0.0), 0.0));
            }
        }
        let breaks = play(&mut app, 1);
        assert_eq!((breaks.len(), method.0.lock().unwrap().len()), (6, 6));

        let (mut alone, twins) = rows(&Logged::default());
        for broke in &breaks {
            let twin = twins[panes.iter().position(|pane| *pane == broke.body).unwrap()];
            alone.world_mut().trigger(Rebreak::new(twin, broke.record.clone()));
            let again = play(&mut alone, 1).pop().unwrap();
            assert_eq!(pattern_of(&alone, &again), pattern_of(&app, broke));
        }
    }
}
