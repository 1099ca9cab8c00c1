//! The keys of a stored profile.

use serde_json::{Map, Value};

use super::{budgets_in, effective_keys};
use crate::ProfileRecord;

impl ProfileRecord {
    /// Replaces the profile's one-line description.
    pub fn set_description(&mut self, description: String) {
        self.keys.insert("description".into(), description.into());
    }

    /// Returns the number of threads that the profile states, or `None` if it uses all.
    pub fn stated_threads(&self) -> Option<u64> {
        self.keys.get("threads")?.as_u64()
    }

    /// Returns whether the profile asks for a thread for each core.
    pub fn takes_all_threads(&self) -> bool {
        self.keys.get("threads").is_some_and(|threads| threads == "all")
    }

    /// Returns whether frames started 60 times a second, and not back to back.
    pub fn is_paced(&self) -> bool {
        self.keys.get("paced").is_some_and(|paced| paced == true)
    }

    /// Sets `paced = true`, or removes the key.
    pub fn set_paced(&mut self, is_paced: bool) {
        self.keys.remove("paced");
        self.keys.extend(is_paced.then(|| ("paced".into(), true.into())));
    }

    /// Returns the width and the height of the picture, in pixels.
    pub fn resolution(&self) -> Option<[u64; 2]> {
        let sides = self.keys.get("resolution")?;
        Some([sides[0].as_u64()?, sides[1].as_u64()?])
    }

    /// Returns the number of MSAA samples in each pixel.
    pub fn msaa(&self) -> Option<u64> {
        self.keys.get("msaa")?.as_u64()
    }

    /// Returns whether shadows are drawn.
    pub fn shadows(&self) -> Option<bool> {
        self.keys.get("shadows")?.as_bool()
    }

    /// Returns the name and the limit of each entry in `[budget]`.
    pub fn budgets(&self) -> impl Iterator<Item = (&str, f64)> {
        budgets_in(&self.keys)
    }

    /// Returns whether a run does the same work under both profiles. Slowdown factors, targets and budgets affect only
    /// the analysis.
    pub fn runs_alike(&self, other: &Self) -> bool {
        effective_keys(self.keys.clone()) == effective_keys(other.keys.clone())
    }

    /// Returns the keys that can change a frame or its verdict.
    pub(crate) fn settings(&self) -> Map<String, Value> {
        let Value::Object(mut keys) = serde_json::json!(self) else { return Map::new() };
        // Pacing is left out, because it is reported as its own `DifferenceKind`.
        keys.remove("paced");
        effective_keys(keys)
    }
}
