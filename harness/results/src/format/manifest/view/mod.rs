//! The typed view of stored scenes and profiles. No other module names their keys.
//!
//! A folder may come from any version, so the view is lenient: a key that is missing, or that holds another type, reads
//! as not set. The tests in `stored_scenes.rs` check every method here against the real `Scene` and `Profile`.

mod breakable;
mod profile;
mod scene;

use serde_json::{Map, Value};

pub use breakable::BreakableRecord;
pub use scene::LimitsRecord;

/// Keys of a scene or a profile that change no frame.
const KEYS_WITHOUT_EFFECT: [&str; 4] = ["methods", "description", "expect", "budget"];

fn effective_keys(mut keys: Map<String, Value>) -> Map<String, Value> {
    keys.retain(|key, _| !KEYS_WITHOUT_EFFECT.contains(&key.as_str()));
    keys
}

/// Returns the name and the limit of each entry in a scene's or a profile's `[budget]`.
fn budgets_in(keys: &Map<String, Value>) -> impl Iterator<Item = (&str, f64)> {
    let table = keys.get("budget").and_then(Value::as_object);
    table.into_iter().flatten().filter_map(|(key, limit)| Some((key.as_str(), limit.as_f64()?)))
}
