//! Makes one pair of runs that take turns frame by frame on one core.
//!
//! A shared machine's speed changes from one tenth of a second to the next. Two frames that run within a few
//! milliseconds of each other, on the same core, get the same speed.

use anyhow::{Result, anyhow};
use shatterbench_results::ProfileRecord;

use super::sides::Side;
use crate::protocol::Assignment;
use crate::runner::{Failure, LoadMeter, Measured};

/// Returns whether a profile states several threads, and so is not pinned to one core.
pub(super) fn is_parallel(profile: &ProfileRecord) -> bool {
    profile.stated_threads() > Some(1)
}

/// Makes the pair numbered `number`, and returns its runs in the order of `sides_to_run`. `watch` is called after each
/// frame with the number of frames done.
pub(super) fn run_pair<'a>(
    sides_to_run: [(&'a Side, Assignment); 2],
    number: u32,
    mut watch: impl FnMut(usize),
) -> Result<[Measured; 2]> {
    let is_parallel = sides_to_run.iter().any(|(_, assignment)| is_parallel(&assignment.profile));
    let cores = core_affinity::get_core_ids().filter(|_| !is_parallel).unwrap_or_default();
    // Each core in turn gets two pairs, one in each order, so that other work on a single core cannot decide the
    // verdict.
    let core = cores.iter().cycle().nth(number as usize / 2).map(|core| core.id);

    // Each side goes first in half of the pairs, which cancels any effect of the order.
    let mut sides_to_run = sides_to_run;
    let is_swapped = number % 2 == 1;
    if is_swapped {
        sides_to_run.swap(0, 1);
    }
    let blame = |side: &Side| {
        let role = side.role;
        move |failure: Failure| anyhow!("the {role}: {failure}")
    };

    let meter = LoadMeter::start();
    let load = |(side, assignment): (&'a Side, Assignment)| {
        let mut worker = side.launcher.start().map_err(blame(side))?;
        let adapter = worker.load(Assignment { core, ..assignment }).map_err(blame(side))?;
        anyhow::Ok((side, worker, adapter))
    };
    // Loading is not compared, and takes as long as the frames do, so both sides load at once.
    let [first, second] = sides_to_run;
    let (first, second) = std::thread::scope(|scope| {
        let second = scope.spawn(|| load(second));
        (load(first), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let mut running = [first?, second?];
    let (mut are_over, mut frames_done) = ([false; 2], 0);
    while are_over != [true; 2] {
        for ((side, worker, _), is_over) in running.iter_mut().zip(&mut are_over) {
            *is_over = worker.step(1).map_err(blame(side))?;
        }
        frames_done += 1;
        watch(frames_done);
    }

    let [first, second] = running.map(|(side, mut worker, adapter)| worker.finish(adapter).map_err(blame(side)));
    let mut pair = [first?, second?];
    Measured::note_background(&mut pair, meter);
    if is_swapped {
        pair.swap(0, 1);
    }
    Ok(pair)
}
