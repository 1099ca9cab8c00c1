//! Lets contenders take turns, so that a slow spell of the machine falls on all of them.

use crate::Result;

/// The fewest calls in a turn, so that even a slow call is averaged over several seeds.
const MIN_CALLS: u64 = 3;
/// The length of the warm-up, which is enough for V8 to have optimised three-pinata.
const WARM_UP_SECONDS: f64 = 1.0;
/// The length of a turn, which is enough that the cold caches at its start count for little.
const TURN_SECONDS: f64 = 0.15;

/// The total time and number of pieces of several calls.
pub(crate) struct Batch {
    pub seconds: f64,
    pub pieces: usize,
}

pub(crate) trait Contender {
    /// Times `calls` calls, with the seeds 1 to `calls`. With only a few seeds, the processor would learn a small
    /// fracture's branches.
    fn time(&mut self, calls: u64) -> Result<Batch>;

    /// Warms the contender up, and returns how many calls fill a turn.
    fn calls_per_turn(&mut self) -> Result<u64> {
        let (mut calls, mut spent_seconds) = (MIN_CALLS, 0.0);
        while spent_seconds < WARM_UP_SECONDS {
            let seconds = self.time(calls)?.seconds;
            spent_seconds += seconds;
            calls = ((calls as f64 * TURN_SECONDS / seconds).ceil() as u64).max(MIN_CALLS);
        }
        Ok(calls)
    }
}

#[derive(Default)]
pub(crate) struct Timing {
    /// The mean time of a call, in each round.
    pub milliseconds: Vec<f64>,
    /// The mean number of pieces that a call makes.
    pub pieces: f64,
}

pub(crate) fn interleave(contenders: &mut [Box<dyn Contender + '_>], rounds: usize) -> Result<Vec<Timing>> {
    let calls: Vec<u64> = contenders.iter_mut().map(|contender| contender.calls_per_turn()).collect::<Result<_>>()?;
    let mut timings: Vec<Timing> = calls.iter().map(|_| Timing::default()).collect();
    for round in 0..rounds {
        // Each round starts with the next contender, so that none is always first.
        for index in (round..round + calls.len()).map(|turn| turn % calls.len()) {
            let batch = contenders[index].time(calls[index])?;
            timings[index].milliseconds.push(1e3 * batch.seconds / calls[index] as f64);
            timings[index].pieces = batch.pieces as f64 / calls[index] as f64;
        }
    }
    Ok(timings)
}
