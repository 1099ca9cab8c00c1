use serde::Serialize;

/// How a metric, a budget or a whole comparison came out, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    /// Shown to be within bounds.
    Passed,
    /// Shown neither way.
    Inconclusive,
    /// Shown to be worse, or over its budget.
    Regressed,
}
