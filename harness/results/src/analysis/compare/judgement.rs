use serde::Serialize;

/// The result for a metric, a budget or a whole comparison, ordered from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    /// Shown to be within bounds.
    Passed,
    /// Not shown to be either within bounds or worse.
    Inconclusive,
    /// Shown to be worse, or over its budget.
    Regressed,
}
