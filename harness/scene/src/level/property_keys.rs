//! Tells which of a node's custom properties are keys of an object, and reads their values as modelling tools write them.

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
const SWITCHES: [&str; 3] = ["breakable", "dynamic", "support"];
const WORDS: [&str; 7] = [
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
const SCENES_ONLY: [&str; 3] = ["prefab_mesh", "rotation_deg", "instance_of"];

/// What a property's name says.
pub(super) enum Meaning {
    Key,
    /// It looks meant for us, but is not read. The text says what to do.
    NearMiss(String),
    /// It belongs to another tool.
    Unrelated,
}

pub(super) fn meaning_of(name: &str) -> Meaning {
    let in_fracture = |key: &str| fracture::KEYS.contains(&key);
    if KEYS.contains(&name) || name.strip_prefix("fracture.").is_some_and(in_fracture) {
        return Meaning::Key;
    }
    if SCENES_ONLY.contains(&name) {
        return Meaning::NearMiss("only the scene can give this key".into());
    }
    // Blender writes a nested table to FBX as text that no reader can rely on.
    if name == "fracture" {
        return Meaning::NearMiss("give each key a property of its own, such as `fracture.pieces`".into());
    }
    // Of the keys of `fracture`, these two are common words.
    if in_fracture(name) && !["radius", "axes"].contains(&name) {
        return Meaning::NearMiss(format!("did you mean `fracture.{name}`?"));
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
        ([], None) => Meaning::Unrelated,
        ([], Some(table)) => {
            Meaning::NearMiss(suggestion(name, keys.iter().map(String::as_str).filter(|key| key.starts_with(table))))
        }
        _ => Meaning::NearMiss(suggestion(name, near)),
    }
}

/// A property's value as a scene would have it, or `None` for one that is left empty.
///
/// Tools have fewer types than TOML: a switch can be 0 or 1, a count can be 20.0, and anything can be text.
pub(super) fn value_of(key: &str, json: &Json) -> Option<Value> {
    let value = match json {
        Json::Null => return None,
        Json::String(text) if text.trim().is_empty() => return None,
        Json::String(text) if WORDS.contains(&key) => return Some(text.trim().into()),
        Json::String(text) if SWITCHES.contains(&key) => parsed(&text.to_lowercase()),
        Json::String(text) => parsed(text),
        _ => Value::try_from(json).unwrap_or_else(|_| json.to_string().into()),
    };
    let value = match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX) => (number as i64).into(),
        value => value,
    };
    Some(match value {
        Value::Integer(number @ (0 | 1)) if SWITCHES.contains(&key) => (number == 1).into(),
        Value::String(anchor) if key == "support.anchors" => vec![anchor].into(),
        value => value,
    })
}

fn parsed(text: &str) -> Value {
    text.trim().parse().unwrap_or_else(|_| text.trim().into())
}
