//! The table of the fractures that were computed ahead of the hit.

use shatterbench_results::RunFacts;

use crate::model::SceneView;
use crate::table::Table;
use crate::words::{ABSENT, optional};

pub(crate) const TITLE: &str = "Fracture ahead of the hit";
pub(crate) const KEY: &str = "A guess is a fracture that is computed on another thread, for a hit that is expected. \
    Lead is the median time from a guess to the hit that used it. Background is all the work on that thread; a \
    profile with one thread adds that work to its frames. Memory is the most that guessed pieces took at once.";

/// Returns a table with a row for each case that computed pieces ahead of the hit, or `None` if no case did.
pub(crate) fn table(scene: &SceneView) -> Option<Table> {
    let columns = ["Guesses used", "Guesses wasted", "Breaks not guessed", "Lead ms", "Background ms", "Memory kB"];
    let table = Table::by_case(scene, columns, |_, summary| {
        let median = |fact: fn(&RunFacts) -> Option<f64>| optional(summary.case.median_of_runs(|run| fact(&run.facts)));
        // A replay makes the same guesses in every run.
        summary.case.runs()[0].facts.guesses.map(|guesses| {
            [
                guesses.used.to_string(),
                guesses.wasted.to_string(),
                guesses.unguessed_breaks.to_string(),
                guesses.lead_ms.map_or(ABSENT.into(), |ms| format!("{ms:.0}")),
                median(|facts| facts.background_ms),
                median(|facts| Some(facts.guesses?.peak_kb)),
            ]
        })
    });
    (!table.rows.is_empty()).then_some(table)
}
