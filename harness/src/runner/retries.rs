//! Repeats a run if other processes disturbed it.
//!
//! The choice depends on what those processes used, and never on the run's own times, so it cannot bias a figure.

use shatterbench_results::{BusyLimit, Host};

use super::{Failure, Measured};

/// A job gets one retry for this many planned runs, so on a machine that stays busy it takes half as long again.
const RUNS_FOR_A_RETRY: usize = 2;
/// The fewest retries that a job gets, so that even the smallest can outlast a short burst of other work.
const LEAST_RETRIES: usize = 3;

pub(crate) struct Retries {
    limit: BusyLimit,
    left: usize,
}

impl Retries {
    pub(crate) fn for_job(planned_runs: usize, host: &Host) -> Self {
        Self { limit: BusyLimit::of(host), left: LEAST_RETRIES.max(planned_runs / RUNS_FOR_A_RETRY) }
    }

    /// Returns the least disturbed of the run and its repeats. `again` makes the same run once more.
    pub(crate) fn until_undisturbed(
        &mut self,
        mut best: Measured,
        mut again: impl FnMut() -> Result<Measured, Failure>,
    ) -> Result<Measured, Failure> {
        while self.left > 0 && self.limit.disturbs(&best.run.facts) {
            self.left -= 1;
            let next = again()?;
            if next.run.facts.background_cores < best.run.facts.background_cores {
                best = next;
            }
        }
        Ok(best)
    }
}

#[cfg(test)]
mod tests {
    use shatterbench_results::{Run, RunFacts};

    use super::*;

    fn beside(cores: f64) -> Measured {
        let facts = RunFacts { background_cores: Some(cores), ..RunFacts::default() };
        Measured { run: Run { facts, ..Run::default() }, ..Measured::default() }
    }

    #[test]
    fn a_disturbed_run_is_made_again_until_the_allowance_is_spent() {
        let mut retries = Retries::for_job(10, &Host { cores: 2, ..Host::default() });
        let mut kept = |loads: &[f64]| {
            let mut repeats = loads[1..].iter();
            let best = retries.until_undisturbed(beside(loads[0]), || Ok(beside(*repeats.next().unwrap())));
            assert_eq!(repeats.len(), 0, "{loads:?}");
            best.ok().unwrap().run.facts.background_cores.unwrap()
        };
        assert_eq!(kept(&[0.3]), 0.3);
        assert_eq!(kept(&[1.0, 0.9, 0.1]), 0.1);
        assert_eq!(kept(&[1.0, 0.7, 1.5, 0.8]), 0.7);
        assert_eq!(kept(&[1.0]), 1.0);
    }
}
