//! The keys of a stored profile.

use serde_json::{Map, Value};

use super::{budgets_in, without_idle_keys};
use crate::ProfileRecord;

impl ProfileRecord {
    /// Replaces the line on what it stands for.
    pub fn set_description(&mut self, description: String) {
        self.keys.insert("description".into(), description.into());
    }

    /// The number of threads that it names; absent if it takes all.
    pub fn stated_threads(&self) -> Option<u64> {
        self.keys.get("threads")?.as_u64()
    }

    /// Whether it asks for a thread for each core.
    pub fn takes_all_threads(&self) -> bool {
        self.keys.get("threads").is_some_and(|threads| threads == "all")
    }

    /// Whether each frame started on its tick.
    pub fn is_paced(&self) -> bool {
        self.keys.get("paced").is_some_and(|paced| paced == true)
    }

    /// The width and the height of its picture, in pixels.
    pub fn resolution(&self) -> Option<[u64; 2]> {
        let sides = self.keys.get("resolution")?;
        Some([sides[0].as_u64()?, sides[1].as_u64()?])
    }

    /// The samples in each pixel.
    pub fn msaa(&self) -> Option<u64> {
        self.keys.get("msaa")?.as_u64()
    }

    /// Whether it draws shadows.
    pub fn shadows(&self) -> Option<bool> {
        self.keys.get("shadows")?.as_bool()
    }

    /// Each limit of its `[budget]`, with its name.
    pub fn budgets(&self) -> impl Iterator<Item = (&str, f64)> {
        budgets_in(&self.keys)
    }

    /// Whether a run does the same under both. Factors, targets and budgets only bear on what is made of it.
    pub fn runs_alike(&self, other: &Self) -> bool {
        without_idle_keys(self.keys.clone()) == without_idle_keys(other.keys.clone())
    }

    /// The keys that can change a frame or its verdict.
    pub(crate) fn settings(&self) -> Map<String, Value> {
        let Value::Object(mut keys) = serde_json::json!(self) else { return Map::new() };
        // Pacing is a difference of its own kind.
        keys.remove("paced");
        without_idle_keys(keys)
    }
}
