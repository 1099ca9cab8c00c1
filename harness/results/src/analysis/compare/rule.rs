//! A group sequential test for a regression, with a Bonferroni correction over its metrics and its checks.

use serde::Serialize;

use super::change::RelativeChange;
use super::metrics::{Metric, MetricSpan, Samples};
use super::quantity::Quantity;
use crate::analysis::stats::median;

/// The numbers of pairs after which a gate applies the rule. It checks once more when its time is up.
pub const INTERIM_CHECKS: [usize; 6] = [10, 15, 20, 30, 50, 80];

/// The chance, over all checks, that any metric's interval lies wholly above zero when nothing changed.
const FALSE_ALARM_RISK: f64 = 0.05;
/// The chance, over all checks, that one metric's interval lies wholly below its true change.
const FALSE_PASS_RISK: f64 = 0.05;

/// The smallest change in a run's mean frame that counts. A smaller one may be the clock's jitter, even if it is a
/// large percentage.
const RUN_FLOOR_MS: f64 = 0.01;
/// The smallest change in one frame that counts. A smaller one may be the clock's jitter or a few page faults.
const FRAME_FLOOR_MS: f64 = 0.05;
/// The smallest change in peak memory that counts.
const MEMORY_FLOOR_MB: f64 = 2.0;

/// The thresholds, and how often they are applied.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rule {
    /// The smallest regression that counts in a time over a whole run, or in memory.
    pub threshold_percent: f64,
    /// The smallest regression that counts in the time of one frame.
    pub frame_threshold_percent: f64,
    /// The most times that the same growing sample may be judged. The risks are shared among them.
    #[serde(rename = "looks")]
    pub checks: usize,
}

impl Default for Rule {
    fn default() -> Self {
        Self { threshold_percent: 5.0, frame_threshold_percent: 25.0, checks: 1 }
    }
}

impl Rule {
    /// The default rule for instruction counts, which are as repeatable in one frame as over a run.
    pub const OF_COUNTS: Self = Self { threshold_percent: 1.0, frame_threshold_percent: 1.0, checks: 1 };

    /// Returns the same thresholds for a sample that is judged at each of [`INTERIM_CHECKS`] and at the time limit.
    pub fn sequential(self) -> Self {
        Self { checks: INTERIM_CHECKS.len() + 1, ..self }
    }

    /// Returns the risks that one metric's interval may take at its low end and at its high end.
    pub(super) fn risks(self, metric_count: usize) -> (f64, f64) {
        // A false alarm in any metric fails the gate, so the metrics share that risk. A regression is missed only if
        // its own metric's interval is wrong, so that risk is not shared.
        (FALSE_ALARM_RISK / (self.checks * metric_count) as f64, FALSE_PASS_RISK / self.checks as f64)
    }

    pub(super) fn judge(self, samples: Samples, is_paired: bool, metric_count: usize) -> Metric {
        let change =
            RelativeChange::between(&samples.baseline, &samples.candidate, is_paired, self.risks(metric_count));
        let [baseline, candidate] =
            [samples.baseline, samples.candidate].map(|values| median(values).unwrap_or_default());

        let (threshold, floor) = match (samples.quantity, samples.span) {
            (Quantity::Memory, _) => (self.threshold_percent, MEMORY_FLOOR_MB),
            (_, MetricSpan::Run) => (self.threshold_percent, RUN_FLOOR_MS),
            _ => (self.frame_threshold_percent, FRAME_FLOOR_MS),
        };
        let is_over = |percent: f64, limit: f64| percent > limit && baseline * percent / 100.0 > floor;
        let judgement = change.judge_interval(threshold, is_over);
        let Samples { quantity, span, cause, frames, .. } = samples;
        let (unit, functions) = (quantity.unit(), Vec::new());
        Metric { quantity, span, cause, frames, unit, baseline, candidate, change, judgement, functions }
    }
}
