//! What changed among the scenes' and profiles' inputs, which is the first suspect when a gate fails.

use shatterbench_results::compare::Comparison;
use shatterbench_results::{CaseId, Difference, DifferenceKind};

const MAX_LINES: usize = 6;
/// The most characters of a value that are shown. A new object's value is all of its keys.
const MAX_VALUE_CHARS: usize = 100;

/// Returns a line for each change that affects one of these cases.
pub(super) fn changed(comparison: &Comparison, cases: &[&CaseId]) -> Vec<String> {
    let bears_on = |change: &Difference, case: &CaseId| {
        change.of == *if change.kind == DifferenceKind::Profile { &case.profile } else { &case.scene }
    };
    let mut changes = comparison.changes.iter().filter(|change| cases.iter().any(|case| bears_on(change, case)));
    let mut lines: Vec<String> = changes.by_ref().take(MAX_LINES).map(line).collect();
    lines.extend(Some(changes.count()).filter(|more| *more > 0).map(|more| format!("and {more} more changes")));
    lines
}

fn line(change: &Difference) -> String {
    let (noun, absent) = if change.kind == DifferenceKind::File { ("the file ", "unused") } else { ("", "unset") };
    let [before, after] =
        [&change.before, &change.after].map(|value| value.as_deref().map_or(absent.into(), shortened));
    format!("Changed in {}: {noun}{}, from {before} to {after}", change.topic(), change.name)
}

fn shortened(value: &str) -> String {
    match value.char_indices().nth(MAX_VALUE_CHARS) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.into(),
    }
}
