//! What came of fracture ahead of the hit.

use shatterbench_results::RunFacts;

use crate::model::SceneView;
use crate::table::Table;
use crate::words::{ABSENT, optional};

pub(crate) const TITLE: &str = "Fracture ahead of the hit";
pub(crate) const KEY: &str = "Lead is the median time from a used guess to its hit. Thread is all the work on the other thread, \
    which a profile of one thread charges to the frames. Held is the most memory in guessed pieces.";

/// Has a row for each case that made pieces ahead, and is absent if none did.
pub(crate) fn table(scene: &SceneView) -> Option<Table> {
    let columns = ["Guesses used", "Wasted", "Not guessed", "Lead ms", "Thread ms", "Held kB"];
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
