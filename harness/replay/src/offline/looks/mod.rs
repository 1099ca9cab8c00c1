//! Measures how a method's breaks look, in three figures, from trial breaks after the untimed replay.
//!
//! A scene may hold one object and break it once, so its own breaks cannot show variety.

mod measures;
mod scan;
#[cfg(test)]
mod tests;
mod trial;

use bevy::prelude::*;
use shatterbench_destruction::{BodyId, Breakable};
use shatterbench_results::{EventKind, MeasuredLooks};

use crate::Replay;
use measures::{gathering, mean, variety};
use scan::Scan;
use trial::{Subject, TRIALS};

/// The most kinds of object that are tried. Each costs as much as several breaks.
const MAX_KINDS: usize = 4;

/// Returns the first object of each kind, in the scene's order. Call it before anything breaks.
pub(crate) fn subjects(world: &mut World) -> Vec<Breakable> {
    let mut query = world.query::<(&Breakable, &BodyId)>();
    let mut wholes: Vec<_> = query.iter(world).collect();
    wholes.sort_by_key(|(whole, id)| (whole.kind(), **id));
    wholes.dedup_by_key(|(whole, _)| whole.kind());
    wholes.into_iter().take(MAX_KINDS).map(|(whole, _)| whole.clone()).collect()
}

/// Measures variety, gathering and how often a piece breaks again, or says why it cannot. Call it once the replay is
/// over.
pub(crate) fn measure(
    replay: &Replay,
    subjects: &[Breakable],
    mut still_alive: impl FnMut(),
) -> Result<MeasuredLooks, String> {
    let events = replay.events();
    let of_pieces = events.iter().filter(|event| event.kind == EventKind::Break && event.depth > Some(0));
    let (mut varieties, mut gatherings, mut again) = (Vec::new(), Vec::new(), Vec::new());
    for whole in subjects {
        let (bounds, mut scans) = (whole.solid().bounds(), Vec::new());
        let subject = Subject::new(replay.app.world(), &replay.setup, whole);
        for number in 0..TRIALS {
            let trial = subject.trial(number)?;
            let scan = Scan::of(bounds, &trial.shapes);
            gatherings.extend(gathering(&scan, trial.hit));
            again.push(f64::from(trial.broke_again));
            scans.push(scan);
            still_alive();
        }
        varieties.extend(variety(&scans));
    }

    // Adding zero turns -0 into 0.
    let figure = |values: Vec<f64>| mean(values).map(|mean| (mean * 1e3).round() / 1e3 + 0.0).ok_or("nothing broke");
    Ok(MeasuredLooks {
        variety: figure(varieties)?,
        gathering: figure(gatherings)?,
        breaks_again: figure(again)?,
        pieces_broken: of_pieces.count() as u32,
        objects: subjects.iter().map(|whole| whole.name().into()).collect(),
        trials: TRIALS,
    })
}
