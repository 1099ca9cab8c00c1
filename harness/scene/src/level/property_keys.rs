//! Recognises the custom properties that are keys of an object, and reads their values as modelling tools write them.

use serde_json::Value as Json;
use toml::Value;

use crate::data::fracture;
use crate::suggest::suggestion;

/// The keys outside `fracture` that a property can give.
const KEYS: [&str; 12] = [
    "material",
    "breakable",
    "dynamic",
    "method",
    "velocity",
    "spin_deg",
    "hollow",
    "thickness",
    "support",
    "support.anchors",
    "support.reach",
    "support.gap",
];
const BOOLEAN_KEYS: [&str; 3] = ["breakable", "dynamic", "support"];
/// The keys whose values are always text, and are never parsed as TOML.
const TEXT_KEYS: [&str; 7] = [
    "material",
    "method",
    "fracture.pattern",
    "fracture.grain",
    "fracture.axes",
    "fracture.prefab_from",
    "fracture.collider_fit",
];
/// The tables whose keys can be nested in a property, or follow a dot in its name.
pub(super) const TABLES: [&str; 2] = ["fracture", "support"];
/// Keys that only the scene can give, and that no other tool is likely to mean.
const SCENE_ONLY_KEYS: [&str; 3] = ["prefab_mesh", "rotation_deg", "instance_of"];

pub(super) enum PropertyKind {
    /// The property sets a key of the object.
    Key,
    /// The property resembles a key but is not read. The text is advice for the user.
    NearMiss(String),
    /// The property belongs to another tool.
    Unrelated,
}

pub(super) fn classify(name: &str) -> PropertyKind {
    let in_fracture = |key: &str| fracture::KEYS.contains(&key);
    if KEYS.contains(&name) || name.strip_prefix("fracture.").is_some_and(in_fracture) {
        return PropertyKind::Key;
    }
    if SCENE_ONLY_KEYS.contains(&name) {
        return PropertyKind::NearMiss("only the scene can give this key".into());
    }
    // Blender writes a nested table to FBX as text that no reader can rely on.
    if name == "fracture" {
        return PropertyKind::NearMiss("give each key a property of its own, such as `fracture.pieces`".into());
    }
    // `radius` and `axes` are common words, so without `fracture.` in front they may well be another tool's.
    if in_fracture(name) && !["radius", "axes"].contains(&name) {
        return PropertyKind::NearMiss(format!("did you mean `fracture.{name}`?"));
    }
    let keys: Vec<String> =
        KEYS.map(String::from).into_iter().chain(fracture::KEYS.map(|key| format!("fracture.{key}"))).collect();
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let typed = letters(name);
    let is_near = |key: &&String| {
        let (key, most_typos) = (letters(key), if key.len() < 9 { 1 } else { 2 });
        key.len().abs_diff(typed.len()) <= most_typos && strsim::osa_distance(&key, &typed) <= most_typos
    };
    let near: Vec<&str> = keys.iter().filter(is_near).map(String::as_str).collect();
    let table = name.split('.').next().filter(|table| TABLES.contains(table));
    match (&near[..], table) {
        ([], None) => PropertyKind::Unrelated,
        ([], Some(table)) => PropertyKind::NearMiss(suggestion(
            name,
            keys.iter().map(String::as_str).filter(|key| key.starts_with(table)),
        )),
        _ => PropertyKind::NearMiss(suggestion(name, near)),
    }
}

/// Converts a property's value to the TOML value that a scene would have. Returns `None` if the property is empty.
///
/// Modelling tools have fewer types than TOML: a boolean can be 0 or 1, a count can be 20.0, and anything can be text.
pub(super) fn value_of(key: &str, json: &Json) -> Option<Value> {
    let value = match json {
        Json::Null => return None,
        Json::String(text) if text.trim().is_empty() => return None,
        Json::String(text) if TEXT_KEYS.contains(&key) => return Some(text.trim().into()),
        Json::String(text) if BOOLEAN_KEYS.contains(&key) => parsed(&text.to_lowercase()),
        Json::String(text) => parsed(text),
        _ => Value::try_from(json).unwrap_or_else(|_| json.to_string().into()),
    };
    let value = match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX) => (number as i64).into(),
        value => value,
    };
    Some(match value {
        Value::Integer(number @ (0 | 1)) if BOOLEAN_KEYS.contains(&key) => (number == 1).into(),
        Value::String(anchor) if key == "support.anchors" => vec![anchor].into(),
        value => value,
    })
}

fn parsed(text: &str) -> Value {
    text.trim().parse().unwrap_or_else(|_| text.trim().into())
}
