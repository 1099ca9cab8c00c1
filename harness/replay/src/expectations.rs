//! Holds a run to its scene's `[expect]`.

use std::collections::BTreeSet;

use shatterbench_destruction::Abilities;
use shatterbench_results::{Event, EventKind};
use shatterbench_scene::{Aim, Object, Scene, Shot};

use crate::ReplayError;

/// The shots that were aimed at a piece of an object that had broken by then.
fn shots_at_pieces(scene: &Scene, events: &[Event]) -> u32 {
    let is_at_piece = |shot: &&Shot| {
        let Aim::Piece(aim) = &shot.at else { return false };
        events
            .iter()
            .any(|event| event.kind == EventKind::Break && event.object == aim.of && event.frame < shot.frame())
    };
    scene.shots.iter().filter(is_at_piece).count() as u32
}

pub(crate) fn check_expectations(scene: &Scene, abilities: Abilities, events: &[Event]) -> Result<(), ReplayError> {
    let mut expect = scene.expect;
    if abilities.makes_no_bodies {
        expect.min_hits = expect.min_hits.saturating_sub(shots_at_pieces(scene, events));
    }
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
