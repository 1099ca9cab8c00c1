//! Simulates gates on blocks of a recorded pool of pairs, with the gate's own rule and interim checks.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use shatterbench_results::compare::{Comparison, INTERIM_CHECKS, Judgement, MetricSpan, Quantity, Rule};
use shatterbench_results::{Results, RunId};

struct SimulatedGate {
    pairs: usize,
    verdict: Judgement,
    names_the_cause: bool,
    names_another_phase: bool,
}

/// Prints how often the gates gave each verdict. `expected` is the slowdown that the pool was recorded with, or `none`.
pub(crate) fn print(pool: &Path, expected: &str) -> Result<()> {
    let sides = [Results::read(&pool.join("baseline"))?, Results::read(&pool.join("candidate"))?];
    let size = sides[0].cases.first().context("the pool is empty")?.runs().len();
    let cause = match expected {
        "physics" => Some((Quantity::Physics, MetricSpan::Run)),
        "render" => Some((Quantity::Render, MetricSpan::Run)),
        "impact-script" => Some((Quantity::Script, MetricSpan::Break { number: 1 })),
        _ => None,
    };

    // The pool wraps around, so that a gate that needs many pairs never runs out of them.
    let all: Vec<SimulatedGate> = (0..size).map(|start| simulate(&sides, start, size, cause)).collect::<Result<_>>()?;
    let (mut independent, mut start) = (Vec::new(), 0);
    while let Some(gate) = all.get(start).filter(|gate| start + gate.pairs <= size) {
        independent.push(gate);
        start += gate.pairs;
    }
    println!("{}: {size} pairs of each case", pool.display());
    print_row("from every pair", &all.iter().collect::<Vec<_>>());
    print_row("independent", &independent);
    Ok(())
}

fn print_row(name: &str, gates: &[&SimulatedGate]) {
    let count = |wanted: &dyn Fn(&SimulatedGate) -> bool| gates.iter().filter(|gate| wanted(gate)).count();
    let [passed, inconclusive, regressed] = [Judgement::Passed, Judgement::Inconclusive, Judgement::Regressed]
        .map(|verdict| count(&|gate| gate.verdict == verdict));
    let pairs = shatterbench_results::stats::median(gates.iter().map(|gate| gate.pairs as f64).collect());
    println!(
        "  {} blocks, {name}: {passed} passed, {inconclusive} inconclusive, {regressed} regressed \
         ({} name the cause, {} another phase); median {} pairs",
        gates.len(),
        count(&|gate| gate.names_the_cause),
        count(&|gate| gate.names_another_phase),
        pairs.unwrap_or_default()
    );
}

/// Simulates the gate that starts at the pair `start`. If it is not clear by the last check, it is inconclusive.
fn simulate(
    sides: &[Results; 2],
    start: usize,
    size: usize,
    cause: Option<(Quantity, MetricSpan)>,
) -> Result<SimulatedGate> {
    let mut last = None;
    for pairs in INTERIM_CHECKS.into_iter().filter(|pairs| *pairs <= size) {
        let [baseline, candidate] = [0, 1].map(|side| block(&sides[side], start..start + pairs));
        let comparison =
            Comparison::of(&baseline?, &candidate?, Rule::default().sequential()).context("the sides share no case")?;
        let metrics = comparison.cases.iter().flat_map(|case| &case.metrics);
        let named: Vec<_> = metrics
            .filter(|metric| metric.judgement == Judgement::Regressed)
            .map(|metric| (metric.quantity, metric.span))
            .collect();
        let is_other = |quantity: Quantity| quantity != Quantity::Frame && cause.is_none_or(|(own, _)| own != quantity);
        last = Some(SimulatedGate {
            pairs,
            verdict: comparison.verdict,
            names_the_cause: cause.is_some_and(|cause| named.contains(&cause)),
            names_another_phase: named.iter().any(|(quantity, _)| is_other(*quantity)),
        });
        if comparison.is_clear() {
            break;
        }
    }
    last.context("the pool is smaller than the first check")
}

fn block(side: &Results, pairs: Range<usize>) -> Result<Results> {
    let runs = side.cases.iter().flat_map(|case| {
        pairs.clone().map(|pair| {
            (RunId { case: case.id.clone(), run: pair as u32 }, case.runs()[pair % case.runs().len()].clone())
        })
    });
    Ok(Results::from_runs(side.manifest.clone(), &runs.collect::<Vec<_>>())?)
}
