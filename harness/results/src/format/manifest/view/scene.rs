//! The keys of a stored scene.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{budgets_in, effective_keys};
use crate::SceneRecord;

/// The one key that a record has and a scene file has not.
const FILES_KEY: &str = "files";

/// The keys of a scene's `[limits]` that a report advises on. Each is `None` if the scene does not set it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LimitsRecord {
    /// The most loose pieces at once.
    pub live_pieces: Option<u64>,
    /// The most breaks in one frame.
    pub breaks_per_frame: Option<u64>,
    /// The number of frames that a fracture may take on the background thread.
    pub background_frames: Option<u64>,
    /// How long a piece rests before it is frozen.
    pub freeze_s: Option<f64>,
    /// The size below which pieces pass through each other.
    pub simple_size_m: Option<f64>,
}

impl SceneRecord {
    /// Returns the scene's one-line description.
    pub fn description(&self) -> Option<&str> {
        self.keys.get("description")?.as_str()
    }

    /// Returns the scene's length in simulated time.
    pub fn duration_s(&self) -> Option<f64> {
        self.keys.get("duration_s")?.as_f64()
    }

    /// Returns the names of the methods that the scene is run with.
    pub fn methods(&self) -> impl Iterator<Item = &str> {
        self.keys.get("methods").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    /// Replaces the methods that the scene is run with.
    pub fn set_methods(&mut self, names: impl IntoIterator<Item: Into<String>>) {
        self.keys.insert("methods".into(), names.into_iter().map(|name| Value::String(name.into())).collect());
    }

    /// Returns the scene's `[limits]`.
    pub fn limits(&self) -> LimitsRecord {
        let limits = self.keys.get("limits").unwrap_or(&Value::Null);
        let count = |key: &str| limits[key].as_f64().map(|number| number as u64);
        LimitsRecord {
            live_pieces: count("live_pieces"),
            breaks_per_frame: count("breaks_per_frame"),
            background_frames: count("background_frames"),
            freeze_s: limits["freeze_s"].as_f64(),
            simple_size_m: limits["simple_size"].as_f64(),
        }
    }

    /// Returns the name and the limit of each entry in `[budget]`.
    pub fn budgets(&self) -> impl Iterator<Item = (&str, f64)> {
        budgets_in(&self.keys)
    }

    /// Returns the hash of each mesh and texture, by its path.
    pub fn files(&self) -> BTreeMap<String, String> {
        let hashes = self.keys.get(FILES_KEY).and_then(Value::as_object).into_iter().flatten();
        hashes.filter_map(|(path, hash)| Some((path.clone(), hash.as_str()?.into()))).collect()
    }

    /// Replaces the hashes of the scene's files. With no hashes, the record holds exactly the keys of a scene file.
    pub fn set_files(&mut self, hashes: BTreeMap<String, String>) {
        self.keys.remove(FILES_KEY);
        if !hashes.is_empty() {
            self.keys.insert(FILES_KEY.into(), hashes.into_iter().collect());
        }
    }

    /// Returns the keys that can change a frame, without the hashes of the files.
    pub(crate) fn settings(&self) -> Map<String, Value> {
        let mut keys = effective_keys(self.keys.clone());
        keys.remove(FILES_KEY);
        keys
    }
}
