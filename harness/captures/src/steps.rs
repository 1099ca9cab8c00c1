//! The steps from one row's value to the next, whose spread tells a real clock from other columns.

use shatterbench_results::stats::{percentile, sorted};

use crate::stream::Present;

/// The largest range of a fixed time step, as a share of the median step. It allows for a clock kept in 32 bits.
const FIXED_SPREAD: f64 = 0.002;
/// The largest interquartile range of a timer's periods, as a share of their median. Slow frames vary more.
const TIMER_SPREAD: f64 = 0.02;
/// The largest ratio between the quartiles of a clock's steps. In a sorted random list that ratio is about 5.
const EVEN_FACTOR: f64 = 2.0;

/// The differences between successive values, sorted from the smallest to the largest.
pub(crate) struct Steps(Vec<f64>);

impl Steps {
    pub(crate) fn new(steps: impl Iterator<Item = f64>) -> Self {
        Self(sorted(steps.collect()))
    }

    pub(crate) fn between(values: &[f64]) -> Self {
        Self::new(values.windows(2).map(|pair| pair[1] - pair[0]))
    }

    fn at(&self, percent: f64) -> f64 {
        percentile(&self.0, percent).unwrap_or_default()
    }

    pub(crate) fn median(&self) -> f64 {
        self.at(50.0)
    }

    pub(crate) fn count(&self, is_counted: impl Fn(f64) -> bool) -> usize {
        self.0.iter().filter(|step| is_counted(**step)).count()
    }

    pub(crate) fn share_of_zeros(&self) -> f64 {
        self.count(|step| step == 0.0) as f64 / self.0.len() as f64
    }

    pub(crate) fn is_even(&self) -> bool {
        self.at(25.0) > 0.0 && self.at(75.0) <= EVEN_FACTOR * self.at(25.0)
    }

    pub(crate) fn is_on_a_timer(&self) -> bool {
        self.at(75.0) - self.at(25.0) <= TIMER_SPREAD * self.median()
    }

    /// Returns the decimal place to which steps in milliseconds were rounded, or 0 if it is finer than 0.01 ms.
    pub(crate) fn rounding_ms(&self) -> f64 {
        let divides_all = |place: &f64| self.0.iter().all(|step| (step / place - (step / place).round()).abs() < 0.01);
        [10.0, 1.0, 0.1, 0.01].into_iter().find(divides_all).unwrap_or_default()
    }

    /// Returns whether steps in milliseconds differ by no more than rounding would make them.
    pub(crate) fn is_fixed(&self) -> bool {
        self.at(100.0) - self.at(0.0) <= self.rounding_ms() + FIXED_SPREAD * self.median()
    }
}

/// Returns the rows in the order that they happened, as far as the file says: a spreadsheet may have sorted them.
pub(crate) fn in_order(rows: &[Present]) -> Vec<Present> {
    let sort_keys: [fn(&Present) -> Option<f64>; 2] = [|row| row.number.map(f64::from), |row| row.timestamp];
    let mut ordered = rows.to_vec();
    for sort_key in sort_keys.into_iter().filter(|sort_key| rows.iter().all(|row| sort_key(row).is_some())) {
        ordered.sort_by(|a, b| sort_key(a).unwrap_or_default().total_cmp(&sort_key(b).unwrap_or_default()));
        // Captures that were joined repeat frame numbers and timestamps, so they keep the file's order.
        if ordered.is_sorted_by(|a, b| sort_key(a) < sort_key(b)) {
            return ordered;
        }
    }
    ordered.copy_from_slice(rows);
    if rows.iter().filter(|row| !row.is_blank).is_sorted_by(|a, b| a.time >= b.time) {
        ordered.reverse();
    }
    ordered
}
