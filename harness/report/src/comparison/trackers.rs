//! The formats of services that chart a figure from commit to commit.
//!
//! A time from lockstep is inflated, so it is given under a name and a unit of its own.

use serde_json::{Value, json};
use shatterbench_results::compare::{Comparison, Metric, Quantity};

use super::wording::{metric_sentence, name};

fn named_metrics(comparison: &Comparison) -> impl Iterator<Item = (String, &Metric)> {
    let cases = comparison.cases.iter();
    cases.flat_map(|case| case.metrics.iter().map(|metric| (format!("{}: {}", case.id, name(metric)), metric)))
}

pub(super) fn bencher(comparison: &Comparison) -> Value {
    let benchmark = |(name, metric): (String, &Metric)| {
        let ratio = |percent: f64| 1.0 + percent / 100.0;
        let mut to_baseline = json!({ "value": ratio(metric.change.percent) });
        if let Some((low, high)) = metric.change.interval_percent {
            (to_baseline["lower_value"], to_baseline["upper_value"]) = (ratio(low).into(), ratio(high).into());
        }
        // Bencher's built-in `latency` is in nanoseconds.
        let (measure, value) = match metric.quantity {
            Quantity::Memory => ("peak-memory-mb", metric.candidate),
            _ if comparison.counted => ("instructions", (metric.candidate * 1e6).round()),
            _ if comparison.lockstep => ("lockstep-ns", metric.candidate * 1e6),
            _ => ("latency", metric.candidate * 1e6),
        };
        (name, json!({ measure: { "value": value }, "ratio-to-baseline": to_baseline }))
    };
    named_metrics(comparison).map(benchmark).collect()
}

pub(super) fn github_action_benchmark(comparison: &Comparison) -> Value {
    let entry = |(name, metric): (String, &Metric)| {
        let is_inflated = comparison.lockstep && metric.quantity != Quantity::Memory;
        let unit = format!("{}{}", metric.unit, if is_inflated { " in lockstep" } else { "" });
        json!({ "name": name, "unit": unit, "value": metric.candidate, "extra": metric_sentence(metric) })
    };
    named_metrics(comparison).map(entry).collect()
}
