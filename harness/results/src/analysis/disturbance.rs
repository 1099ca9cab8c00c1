//! Decides whether other processes have disturbed a measurement.

use crate::{Host, RunFacts};

/// A machine is busy if other processes use more than this share of its cores, and also more than [`BUSY_CORES`].
const BUSY_SHARE: f64 = 0.1;
/// The number of cores that other processes may always use without making the machine busy.
const BUSY_CORES: f64 = 0.4;
/// The largest share of a case's runs that may be disturbed. Medians drop a few such runs, but more start to show in
/// the intervals.
const DISTURBED_RUNS_SHARE: f64 = 0.2;

/// The most work that other processes may do on one machine while a run is measured.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BusyLimit {
    /// The most cores that other processes may use during an undisturbed run.
    pub cores: f64,
}

impl BusyLimit {
    /// Returns the limit for a machine.
    pub fn of(host: &Host) -> Self {
        Self { cores: BUSY_CORES.max(BUSY_SHARE * host.cores as f64) }
    }

    /// Returns whether other processes went over the limit during this run.
    pub fn disturbs(self, run: &RunFacts) -> bool {
        run.background_cores.is_some_and(|cores| cores > self.cores)
    }

    /// Returns whether so many of these runs were disturbed that their figures cannot be trusted.
    pub fn spoils<'a>(self, runs: impl IntoIterator<Item = &'a RunFacts>) -> bool {
        let disturbed: Vec<bool> = runs.into_iter().map(|run| self.disturbs(run)).collect();
        disturbed.iter().filter(|is| **is).count() as f64 > DISTURBED_RUNS_SHARE * disturbed.len() as f64
    }
}
