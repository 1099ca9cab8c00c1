//! The `[budget]` of a scene or a profile.

use serde::{Deserialize, Serialize};

/// Upper limits on columns of summary.csv. `gate` and `compare` fail a candidate that misses one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Budget(std::collections::BTreeMap<BudgetKey, f64>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum BudgetKey {
    MaxMs,
    AddedMs,
    P50Ms,
    P99Ms,
    ImpactScriptMs,
    ImpactPhysicsMs,
    ImpactRenderMs,
    ImpactFrameMs,
    PeakBodies,
    PeakMemoryMb,
}

impl Budget {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
