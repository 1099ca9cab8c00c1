//! Medians, percentiles, intervals and exact tests. The sample is always one value from each run, or each participant
//! of a study.
//!
//! - Hodges and Lehmann (1963), "Estimates of location based on rank tests"
//! - Clopper and Pearson (1934), "The use of confidence or fiducial limits illustrated in the case of the binomial"
//! - Holm (1979), "A simple sequentially rejective multiple test procedure"

use statrs::distribution::{ContinuousCDF, Discrete, Hypergeometric, Normal};
use statrs::function::beta::{beta_reg, inv_beta_reg};
use statrs::statistics::{Max, Min};

/// The confidence level of intervals, given enough runs.
pub const CONFIDENCE: f64 = 0.95;
/// The fewest runs that give an interval of [`CONFIDENCE`]. With fewer, even their whole range covers the median less
/// often.
pub const MIN_RUNS_FOR_CONFIDENCE: usize = 6;

/// A point estimate and its confidence interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// The low and high ends of the interval, or `None` if there are too few runs.
    pub interval: Option<(f64, f64)>,
}

impl Estimate {
    /// Returns the interval's low end, or the value if there is no interval.
    pub fn low(self) -> f64 {
        self.interval.map_or(self.value, |(low, _)| low)
    }

    /// Returns the interval's high end, or the value if there is no interval.
    pub fn high(self) -> f64 {
        self.interval.map_or(self.value, |(_, high)| high)
    }

    /// Returns whether there is an interval and `value` lies outside it.
    pub fn excludes(self, value: f64) -> bool {
        self.interval.is_some_and(|(low, high)| value < low || value > high)
    }

    /// Returns the estimate of the greater of two quantities. Each end of its interval is the greater of their ends.
    pub(crate) fn max(self, other: Self) -> Self {
        let interval = self.interval.map(|(low, high)| (low.max(other.low()), high.max(other.high())));
        Self { value: self.value.max(other.value), interval }
    }

    /// Returns this estimate with its interval widened to cover that of `other`.
    pub(crate) fn spanning(self, other: Self) -> Self {
        Self { interval: self.interval.map(|(low, high)| (low.min(other.low()), high.max(other.high()))), ..self }
    }

    /// Subtracts a constant, and widens the interval to cover `other`, which is another estimate of that difference.
    pub(crate) fn minus(self, constant: f64, other: Self) -> Self {
        let interval = self.interval.map(|(low, high)| (low - constant, high - constant));
        Self { value: self.value - constant, interval }.spanning(other)
    }
}

/// Sorts the values in ascending order.
pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Returns a percentile (0 to 100) of sorted values, linearly interpolated between the nearest ranks.
pub fn percentile(sorted: &[f64], percent: f64) -> Option<f64> {
    let rank = sorted.len().checked_sub(1)? as f64 * percent / 100.0;
    let (below, above) = (sorted.get(rank.floor() as usize)?, sorted.get(rank.ceil() as usize)?);
    Some(below + (above - below) * rank.fract())
}

/// Returns the median, or `None` if there are no values.
pub fn median(values: Vec<f64>) -> Option<f64> {
    percentile(&sorted(values), 50.0)
}

/// Returns the median with the sign test's interval, which assumes nothing about the distribution.
pub fn median_estimate(values: Vec<f64>) -> Option<Estimate> {
    let values = sorted(values);
    let value = percentile(&values, 50.0)?;
    let dropped = dropped_from_each_end(values.len());
    let interval = (values.len() > 1).then(|| (values[dropped], values[values.len() - 1 - dropped]));
    Some(Estimate { value, interval })
}

/// Returns how many values can be dropped from each end while the rest still span the median with [`CONFIDENCE`]. The
/// number of values below the median is binomial with p = 1/2.
fn dropped_from_each_end(count: usize) -> usize {
    let mut log_probability = -(count as f64) * std::f64::consts::LN_2;
    let mut tail = 0.0;
    for below in 0..count {
        tail += log_probability.exp();
        if tail > (1.0 - CONFIDENCE) / 2.0 {
            return below.saturating_sub(1);
        }
        log_probability += ((count - below) as f64 / (below + 1) as f64).ln();
    }
    0
}

/// Estimates the ratio of two samples: the Hodges-Lehmann shift of their logarithms, with the interval of Wilcoxon's
/// rank-sum test. Too few runs give no interval. Returns `None` if any value is not positive.
pub fn ratio_estimate(above: &[f64], below: &[f64], confidence: f64) -> Option<Estimate> {
    if !above.iter().chain(below).all(|value| *value > 0.0) {
        return None;
    }
    let ratios = sorted(above.iter().flat_map(|above| below.iter().map(move |below| (above / below).ln())).collect());
    let value = percentile(&ratios, 50.0)?.exp();
    // The normal approximation with a continuity correction gives the exact table's 95% ranks.
    let (pairs, runs) = (ratios.len() as f64, (above.len() + below.len()) as f64);
    let deviations = Normal::standard().inverse_cdf((1.0 + confidence) / 2.0);
    let dropped = (pairs / 2.0 - deviations * (pairs * (runs + 1.0) / 12.0).sqrt() - 0.5).max(0.0) as usize;
    let has_enough_runs = above.len().min(below.len()) >= MIN_RUNS_FOR_CONFIDENCE;
    let interval = has_enough_runs.then(|| (ratios[dropped].exp(), ratios[ratios.len() - 1 - dropped].exp()));
    Some(Estimate { value, interval })
}

/// Returns the exact two-sided p of a split at least this uneven, if each person tossed a fair coin.
pub fn sign_test(first: usize, second: usize) -> Option<f64> {
    let (fewer, more) = (first.min(second) as f64, first.max(second) as f64);
    (more > 0.0).then(|| (2.0 * beta_reg(more, fewer + 1.0, 0.5)).min(1.0))
}

/// Returns the share of `first` in the total, with Clopper and Pearson's exact interval.
pub fn share_estimate(first: usize, second: usize) -> Option<Estimate> {
    let low = |count: usize, rest: usize| match count {
        0 => 0.0,
        _ => inv_beta_reg(count as f64, rest as f64 + 1.0, (1.0 - CONFIDENCE) / 2.0),
    };
    (first + second > 0).then(|| Estimate {
        value: first as f64 / (first + second) as f64,
        interval: Some((low(first, second), 1.0 - low(second, first))),
    })
}

/// Returns Fisher's exact two-sided p for the hypothesis that two groups split alike, or `None` if a group is empty.
///
/// It sums statrs's hypergeometric distribution from its logarithms. statrs 0.19's own `fishers_exact` overflows from
/// about 1,030 people, and then returns a wrong p with no error.
pub fn fisher_test(groups: [[usize; 2]; 2]) -> Option<f64> {
    /// The tolerance on a log probability, so that rounding does not separate tables that are equally likely.
    const LOG_SLACK: f64 = 1e-7;
    let [[a, b], [c, d]] = groups.map(|group| group.map(|count| count as u64));
    let corner = Hypergeometric::new(a + b + c + d, a + b, a + c).ok()?;
    let observed = corner.ln_pmf(a) + LOG_SLACK;
    let tables = (corner.min()..=corner.max()).map(|count| corner.ln_pmf(count));
    let p: f64 = tables.filter(|table| *table <= observed).map(f64::exp).sum();
    (a + b > 0 && c + d > 0).then_some(p.min(1.0))
}

/// Applies Holm's correction for multiple tests. A test that had no data still counts as made.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let rising = sorted(p_values.iter().flatten().copied().collect());
    let corrected = |p: f64| {
        let steps = rising.iter().take_while(|other| **other <= p).enumerate();
        steps.map(|(rank, other)| other * (p_values.len() - rank) as f64).fold(0.0, f64::max).min(1.0)
    };
    p_values.iter().map(|p| p.map(corrected)).collect()
}
