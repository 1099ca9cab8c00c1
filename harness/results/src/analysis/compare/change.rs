//! The trimmed t interval of a change, which is robust to outliers (Yuen 1974, "The two-sample trimmed t for unequal
//! population variances").
//!
//! Times vary by factors, so the work is done on logarithms. The estimate is their 20% trimmed mean,
//! and the interval is Student's t on the winsorised variance. Pairs are one sample, of their differences.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::judgement::Judgement;
use crate::analysis::stats::sorted;

/// The fewest runs on each side that give an interval. Fewer say too little about their own spread.
pub const MIN_RUNS: usize = 5;

/// One value in this many is trimmed from each end of the sorted values.
const TRIM_ONE_IN: usize = 5;
/// The share of its degrees of freedom that the t distribution is given. With all of them, the far tails hold up to 1.8
/// times their stated risk. With this share, in simulations of 5 to 50 normal values, no tail from 5% down to 0.03%
/// holds more than it states.
const FREEDOM_SHARE: f64 = 0.8;
/// The floor on a value, because zero has no logarithm. It is about the clock's resolution in milliseconds.
const LEAST_VALUE: f64 = 1e-5;

/// The relative change from the baseline to the candidate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct RelativeChange {
    /// The estimated change. It is negative if the candidate takes less.
    pub percent: f64,
    /// The low and high ends of the interval, or `None` if there are too few runs.
    pub interval_percent: Option<(f64, f64)>,
}

impl RelativeChange {
    /// Estimates the change. `risks` are the chances that the true change is below the interval, and above it.
    pub(super) fn between(baseline: &[f64], candidate: &[f64], is_paired: bool, risks: (f64, f64)) -> Self {
        let difference = if is_paired && baseline.len() == candidate.len() {
            TrimmedMean::of(candidate.iter().zip(baseline).map(|(candidate, baseline)| log(candidate) - log(baseline)))
        } else {
            TrimmedMean::of(candidate.iter().map(log)).minus(TrimmedMean::of(baseline.iter().map(log)))
        };
        Self::of(difference, baseline.len().min(candidate.len()), risks)
    }

    /// Estimates the change from pairs of counts. Nothing is trimmed, since an outlier among counts is real work.
    pub(super) fn of_untrimmed_pairs(baseline: &[f64], candidate: &[f64], risks: (f64, f64)) -> Self {
        let ratios = candidate.iter().zip(baseline).map(|(candidate, baseline)| log(candidate) - log(baseline));
        Self::of(TrimmedMean::cutting(ratios.collect(), 0), baseline.len(), risks)
    }

    /// Judges the change by its interval, against a `threshold` in percent. `is_over` says whether a percentage exceeds
    /// a limit by enough to count.
    pub(super) fn judge_interval(self, threshold: f64, is_over: impl Fn(f64, f64) -> bool) -> Judgement {
        match self.interval_percent {
            Some((low, _)) if low > 0.0 && is_over(self.percent, threshold) => Judgement::Regressed,
            Some((_, high)) if !is_over(high, 2.0 * threshold) => Judgement::Passed,
            _ => Judgement::Inconclusive,
        }
    }

    fn of(difference: TrimmedMean, runs: usize, risks: (f64, f64)) -> Self {
        // The cap keeps a very wide interval finite, since JSON cannot hold infinity.
        let percent = |log_ratio: f64| 100.0 * log_ratio.min(50.0).exp_m1();
        let has_enough_runs = runs >= MIN_RUNS;
        let t =
            StudentsT::new(0.0, 1.0, FREEDOM_SHARE * difference.degrees_of_freedom).ok().filter(|_| has_enough_runs);
        let interval_percent = t.map(|t| {
            let margin = |risk: f64| -t.inverse_cdf(risk) * difference.variance.sqrt();
            (percent(difference.mean - margin(risks.0)), percent(difference.mean + margin(risks.1)))
        });
        Self { percent: percent(difference.mean), interval_percent }
    }
}

fn log(value: &f64) -> f64 {
    value.max(LEAST_VALUE).ln()
}

#[derive(Clone, Copy)]
struct TrimmedMean {
    mean: f64,
    variance: f64,
    degrees_of_freedom: f64,
}

impl TrimmedMean {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.collect();
        let cut = values.len() / TRIM_ONE_IN;
        Self::cutting(values, cut)
    }

    /// Computes the mean without the `cut` lowest and the `cut` highest values.
    fn cutting(values: Vec<f64>, cut: usize) -> Self {
        let values = sorted(values);
        let kept = &values[cut..values.len() - cut];
        let count = kept.len() as f64;
        let winsorised = values.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1]));
        let centre = winsorised.clone().sum::<f64>() / values.len() as f64;
        let squares: f64 = winsorised.map(|value| (value - centre).powi(2)).sum();
        Self {
            mean: kept.iter().sum::<f64>() / count,
            variance: squares / (count * (count - 1.0)),
            degrees_of_freedom: count - 1.0,
        }
    }

    fn minus(self, other: Self) -> Self {
        let variance = self.variance + other.variance;
        let welch = variance.powi(2)
            / (self.variance.powi(2) / self.degrees_of_freedom + other.variance.powi(2) / other.degrees_of_freedom);
        Self {
            mean: self.mean - other.mean,
            variance,
            degrees_of_freedom: if welch.is_finite() { welch } else { self.degrees_of_freedom },
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::distr::Open01;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;
    use statrs::distribution::Normal;

    use super::*;

    #[test]
    fn the_low_end_is_wrong_no_more_often_than_its_risk() {
        const TRIALS: u32 = 60_000;
        const RISK: f64 = 0.005;
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut noise = || (0.1 * Normal::standard().inverse_cdf(random.sample(Open01))).exp();
        let mut is_wrong = || {
            let change = RelativeChange::between(&[1.0; 10], &[(); 10].map(|()| noise()), true, (RISK, RISK));
            change.interval_percent.unwrap().0 > 0.0
        };
        let share = (0..TRIALS).filter(|_| is_wrong()).count() as f64 / f64::from(TRIALS);
        assert!((0.5 * RISK..RISK).contains(&share), "{share}");
    }
}
