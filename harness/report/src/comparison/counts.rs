//! The words for counts of instructions: their caveats, the functions that rose, and a table of one side's counts.

use shatterbench_results::compare::{
    CaseComparison, Comparison, FunctionRise, MIN_RUNS, Metric, Owner, Quantity, SeedSamples,
};
use shatterbench_results::{BreakFrame, CountedRun, Counts};

use super::wording::quantity;
use crate::plain::{printable, text_table};
use crate::table::Table;

/// Returns the caveats of a counted comparison. A timed one has none of these.
pub(super) fn caveats(comparison: &Comparison) -> Vec<String> {
    let sentences = [
        (
            comparison.counted,
            "Counts do not see cache misses, threads, the GPU or the size of an allocation. The timed gate does.",
        ),
        (
            comparison.has_unchecked_budgets,
            "Budgets were not checked, because they are times. The timed gate checks them.",
        ),
        (
            comparison.cases.iter().any(|case| case.lacks_symbols),
            "A binary has no symbols, so no function can be named. Build it without `strip`.",
        ),
    ];
    sentences.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence.into()).collect()
}

/// Says that the baseline and the candidate of a case ended in different states, and how that was judged. Returns
/// `None` if they did not.
pub(super) fn other_fall(case: &CaseComparison) -> Option<String> {
    let SeedSamples { seeds, distinct } = case.over_seeds?;
    let judged = match distinct {
        MIN_RUNS.. => format!("So the change was judged over {distinct} seeds."),
        1 if seeds > 1 => {
            "Every seed gives the same fall, so counts can judge only a very large rise. Use the timed gate.".into()
        }
        _ => format!(
            "It takes {MIN_RUNS} seeds to judge any but a very large rise, and both sides have {distinct}. Raise --time-limit, or store \
             counts with --seeds 8."
        ),
    };
    Some(format!("{}: the pieces fell another way, which moves the counts by chance. {judged}", case.id))
}

/// Returns a line for each function whose count rose most in a metric, with those of one owner together.
pub(super) fn function_lines(metric: &Metric) -> Vec<String> {
    let mut functions: Vec<&FunctionRise> = metric.functions.iter().collect();
    functions.sort_by_key(|function| function.owner);
    let line = |function: &FunctionRise| {
        let owner = match function.owner {
            Owner::Shatterbench => "shatterbench",
            Owner::Bevy => "Bevy",
            Owner::Rapier => "Rapier",
            Owner::Other => "other crates",
        };
        let rise = grouped(function.candidate - function.baseline);
        format!("{owner}: +{rise} instructions in {} (was {})", function.name, grouped(function.baseline))
    };
    functions.into_iter().map(line).collect()
}

/// Writes a whole number with commas between its thousands.
fn grouped(count: f64) -> String {
    let digits: Vec<char> = format!("{count:.0}").chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// Returns a table of the instructions in the first run of each case, for a terminal.
pub fn counts_text(counts: &Counts) -> String {
    let block = |run: &CountedRun| {
        let mut table = Table::new(&["Instructions"]);
        table.header.extend(Quantity::COUNTS.map(|counted| quantity(counted).into()));
        let impact = BreakFrame::all(&run.events).first().map(|first| ("Impact frame", first.frame));
        let single = impact.into_iter().chain([("Worst frame", Quantity::Frame.worst_among(&run.frames))]);
        let single = single.map(|(name, frame)| (name, &run.frames[frame..=frame]));
        for (name, frames) in [("Mean frame", &run.frames[..])].into_iter().chain(single) {
            table.rows.push(
                [name.into()].into_iter().chain(Quantity::COUNTS.map(|of| grouped(of.mean_among(frames)))).collect(),
            );
        }
        format!("{}, seed {}\n{}", run.case, run.seed, text_table(&table))
    };
    printable(&counts.first_runs().map(block).collect::<Vec<_>>().join("\n\n"))
}
