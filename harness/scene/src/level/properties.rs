//! Gives an object the keys in its node's custom properties.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value as Json};
use shatterbench_assets::Level;
use toml::{Table, Value};

use super::origins::{GivenKey, Origin};
use super::ownership::Taken;
use super::property_keys::{Meaning, TABLES, meaning_of, value_of};
use crate::data::object::Object;
use crate::error::Violation;
use crate::explain::explain;

/// The custom properties of a level's nodes, sorted into keys and near misses.
pub(super) struct Properties<'a> {
    level: &'a Level,
    /// For each node, its own keys by their dotted names.
    pub keys: Vec<Vec<(String, Value)>>,
    /// The node, the name and the advice of each property that looks like a key and is none.
    pub near_misses: Vec<(usize, String, String)>,
    /// The index of each node's nearest ancestor whose custom properties give keys.
    inherits_from: Vec<Option<usize>>,
}

impl<'a> Properties<'a> {
    pub(super) fn of(level: &'a Level) -> Self {
        let mut all = Self { level, keys: Vec::new(), near_misses: Vec::new(), inherits_from: Vec::new() };
        let mut meanings = HashMap::new();
        for (index, node) in level.nodes.iter().enumerate() {
            let mut keys = Vec::new();
            for (name, json) in flattened(&node.properties) {
                match meanings.entry(name.clone()).or_insert_with(|| meaning_of(&name)) {
                    Meaning::Key => keys.extend(value_of(&name, json).map(|value| (name, value))),
                    Meaning::NearMiss(advice) => all.near_misses.push((index, name, advice.clone())),
                    Meaning::Unrelated => {}
                }
            }
            let giver =
                |parent: usize| if all.keys[parent].is_empty() { all.inherits_from[parent] } else { Some(parent) };
            all.inherits_from.push(node.parent.and_then(giver));
            all.keys.push(keys);
        }
        all
    }

    /// Overrides the object's keys with those of its node and of that node's ancestors, of which the nearest wins.
    pub(super) fn apply(
        &self,
        mut object: Object,
        shape: &Taken,
        is_wanted: bool,
        file: &str,
    ) -> Result<(Object, Origin), Violation> {
        let mut given = BTreeMap::new();
        for node in std::iter::successors(Some(shape.nodes[0]).filter(|_| is_wanted), |&node| self.inherits_from[node])
        {
            self.keys[node].iter().for_each(|(key, value)| _ = given.entry(key.as_str()).or_insert((node, value)));
        }
        if given.get("support").is_some_and(|(_, value)| value.as_bool() == Some(false)) {
            given.retain(|key, _| !key.starts_with("support."));
        }
        let mut origin = Origin { entry: shape.entry, is_node: true, given: Vec::new() };
        for (key, (node, value)) in given {
            let given = GivenKey { key: key.into(), file: file.into(), node: self.level.nodes[node].name.clone() };
            object = with_key(&object, key, value).map_err(|message| {
                let (cause, help) = explain(&message);
                given.violation(shape.entry, &cause, &help)
            })?;
            origin.given.push(given);
        }
        Ok((object, origin))
    }
}

/// Each property by its dotted name, whether it is written so or nested in a table.
fn flattened(properties: &Map<String, Json>) -> Vec<(String, &Json)> {
    let mut flat = Vec::new();
    for (name, value) in properties.iter().map(|(name, value)| (name.trim(), value)) {
        match value.as_object().filter(|_| TABLES.contains(&name)) {
            Some(table) if table.is_empty() => {
                flat.extend((name == "support").then(|| (name.into(), &Json::Bool(true))))
            }
            Some(table) => flat.extend(table.iter().map(|(key, value)| (format!("{name}.{key}"), value))),
            None => flat.push((name.into(), value)),
        }
    }
    flat
}

/// The error is the parser's message.
fn with_key(object: &Object, key: &str, value: &Value) -> Result<Object, String> {
    let mut keys = Table::try_from(object).map_err(|error| error.to_string())?;
    match key.split_once('.') {
        Some((table, key)) => {
            if let Value::Table(table) = keys.entry(table).or_insert_with(|| Table::new().into()) {
                table.insert(key.into(), value.clone());
                // Each of these two replaces the other.
                table.retain(|other, _| !matches!((key, other), ("pattern", "sites") | ("sites", "pattern")));
            }
        }
        // The entry has support already, and may have settings for it.
        None if key == "support" && value.as_bool() == Some(true) && object.support.is_some() => {}
        None => drop(keys.insert(key.into(), value.clone())),
    }
    keys.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
}
