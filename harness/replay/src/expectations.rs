//! Checks a run against its scene's `[expect]`.

use std::collections::BTreeSet;

use shatterbench_results::{Event, EventKind};
use shatterbench_scene::{Aim, Object, Scene, Shot};

use crate::{ReplayError, Setup};

/// Counts the shots that were aimed at a piece with no body, such as `field` makes. They cannot hit anything.
fn shots_at_drawn_pieces(scene: &Scene, setup: &Setup, events: &[Event]) -> u32 {
    let is_at_piece = |shot: &&Shot| {
        let Aim::Piece(aim) = &shot.at else { return false };
        let method = scene.index_of(&aim.of).and_then(|index| setup.method_of(&scene.objects[index]));
        method.is_some_and(|method| method.abilities().makes_no_bodies)
            && events
                .iter()
                .any(|event| event.kind == EventKind::Break && event.object == aim.of && event.frame < shot.frame())
    };
    scene.shots.iter().filter(is_at_piece).count() as u32
}

pub(crate) fn check_expectations(scene: &Scene, setup: &Setup, events: &[Event]) -> Result<(), ReplayError> {
    let mut expect = scene.expect;
    expect.min_hits = expect.min_hits.saturating_sub(shots_at_drawn_pieces(scene, setup, events));
    let broken: BTreeSet<&str> =
        events.iter().filter(|event| event.kind == EventKind::Break).map(|event| event.object.as_str()).collect();
    let is_missed = |object: &&Object| expect.all_break && object.breakable && !broken.contains(object.name.as_str());
    if let Some(object) = scene.objects.iter().find(is_missed) {
        return Err(ReplayError::StillWhole(object.name.clone()));
    }
    let wanted = [("min_breaks", EventKind::Break, expect.min_breaks), ("min_hits", EventKind::Hit, expect.min_hits)];
    for (key, kind, expected) in wanted {
        let found = events.iter().filter(|event| event.kind == kind).count();
        if found < expected as usize {
            return Err(ReplayError::Expectation { key, expected, found });
        }
    }
    Ok(())
}
