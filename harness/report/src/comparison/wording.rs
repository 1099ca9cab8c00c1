//! The words for metrics and budgets, shared by every format.

use shatterbench_results::compare::{
    BudgetCheck, Judgement, MILLION_INSTRUCTIONS, Metric, MetricSpan, Quantity, RelativeChange,
};
use shatterbench_results::stats::Estimate;

use crate::words::{estimate, number};

pub(super) fn judgement(judgement: Judgement) -> &'static str {
    match judgement {
        Judgement::Passed => "passed",
        Judgement::Inconclusive => "inconclusive",
        Judgement::Regressed => "REGRESSED",
    }
}

pub(super) fn quantity(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Script => "script",
        Quantity::Physics => "physics",
        Quantity::Render => "render",
        Quantity::Gpu => "gpu",
        Quantity::Other => "other",
        Quantity::Frame => "whole frame",
        Quantity::Memory => "peak memory",
    }
}

/// Returns a metric's name. It has no frame number, so that it stays the same from commit to commit.
pub(super) fn name(metric: &Metric) -> String {
    let quantity = quantity(metric.quantity);
    match metric.span {
        _ if metric.quantity == Quantity::Memory => quantity.into(),
        MetricSpan::Run => format!("{quantity} over the run"),
        MetricSpan::Break { number } => match &metric.cause {
            Some(cause) => format!("{quantity} at {cause}"),
            None => format!("{quantity} at break {number}"),
        },
        MetricSpan::WorstFrame | MetricSpan::SlowestFrame => format!("{quantity} at its worst"),
        MetricSpan::P99 => format!("{quantity} at the 99th percentile"),
    }
}

pub(super) fn frames(metric: &Metric) -> String {
    match metric.frames {
        (first, last) if first == last => format!("frame {first}"),
        (first, last) => format!("frames {first} to {last}"),
    }
}

pub(super) fn signed(percent: f64) -> String {
    match percent.abs() {
        10_000.0.. => "over +9999%".into(),
        100.0.. => format!("{percent:+.0}%"),
        _ => format!("{percent:+.1}%"),
    }
}

pub(super) fn change(change: RelativeChange) -> String {
    let interval = change.interval_percent.map(|(low, high)| format!(" ({} to {})", signed(low), signed(high)));
    signed(change.percent) + &interval.unwrap_or_default()
}

/// Writes one of a metric's values. A count gets four significant digits, in which a change of 1% shows.
fn value(metric: &Metric, value: f64) -> String {
    if metric.unit != MILLION_INSTRUCTIONS {
        return number(value);
    }
    let decimals = [1000.0, 100.0, 10.0, 1.0, 0.1].iter().position(|least| value >= *least).unwrap_or(5);
    format!("{value:.decimals$}")
}

/// Writes one of a metric's values for a table, whose title gives the long unit of a count.
pub(super) fn with_unit(metric: &Metric, amount: f64) -> String {
    format!("{} {}", value(metric, amount), if metric.unit == MILLION_INSTRUCTIONS { "M" } else { metric.unit })
}

pub(super) fn metric_sentence(metric: &Metric) -> String {
    let (before, after) = (value(metric, metric.baseline), value(metric, metric.candidate));
    format!("{}, {}: {}, from {before} to {after} {}", name(metric), frames(metric), change(metric.change), metric.unit)
}

pub(super) fn budget_sentence(budget: &BudgetCheck) -> String {
    let measured = budget.measured.map(|value| estimate(Some(Estimate { value, interval: budget.interval })));
    format!("{} is {}, against a budget of {}", budget.key, measured.unwrap_or("not measured".into()), budget.limit)
}
