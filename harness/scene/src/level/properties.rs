//! Gives an object the keys in its node's custom properties.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value as Json};
use shatterbench_assets::Level;
use toml::{Table, Value};

use super::origins::{Origin, PropertyKey};
use super::ownership::ObjectNodes;
use super::property_keys::{PropertyKind, TABLES, classify, value_of};
use crate::data::object::Object;
use crate::error::Violation;
use crate::explain::explain;

/// The custom properties of a level's nodes, sorted into object keys and near misses (likely misspellings of keys).
pub(super) struct Properties<'a> {
    level: &'a Level,
    /// The keys that each node's own properties set, by their dotted names.
    pub keys: Vec<Vec<(String, Value)>>,
    /// The node, the name and the advice for each property that resembles a key but is not one.
    pub near_misses: Vec<(usize, String, String)>,
    /// The index of each node's nearest ancestor whose custom properties give keys.
    inherits_from: Vec<Option<usize>>,
}

impl<'a> Properties<'a> {
    pub(super) fn of(level: &'a Level) -> Self {
        let mut all = Self { level, keys: Vec::new(), near_misses: Vec::new(), inherits_from: Vec::new() };
        let mut kinds = HashMap::new();
        for (index, node) in level.nodes.iter().enumerate() {
            let mut keys = Vec::new();
            for (name, json) in flattened(&node.properties) {
                match kinds.entry(name.clone()).or_insert_with(|| classify(&name)) {
                    PropertyKind::Key => keys.extend(value_of(&name, json).map(|value| (name, value))),
                    PropertyKind::NearMiss(advice) => all.near_misses.push((index, name, advice.clone())),
                    PropertyKind::Unrelated => {}
                }
            }
            let nearest_with_keys =
                |parent: usize| if all.keys[parent].is_empty() { all.inherits_from[parent] } else { Some(parent) };
            all.inherits_from.push(node.parent.and_then(nearest_with_keys));
            all.keys.push(keys);
        }
        all
    }

    /// Overrides the object's keys with those of its node and of that node's ancestors, of which the nearest wins.
    pub(super) fn apply(
        &self,
        mut object: Object,
        shape: &ObjectNodes,
        reads_properties: bool,
        file: &str,
    ) -> Result<(Object, Origin), Violation> {
        let mut given = BTreeMap::new();
        for node in
            std::iter::successors(Some(shape.nodes[0]).filter(|_| reads_properties), |&node| self.inherits_from[node])
        {
            self.keys[node].iter().for_each(|(key, value)| _ = given.entry(key.as_str()).or_insert((node, value)));
        }
        if given.get("support").is_some_and(|(_, value)| value.as_bool() == Some(false)) {
            given.retain(|key, _| !key.starts_with("support."));
        }
        let mut origin = Origin { entry: shape.entry, is_node: true, given: Vec::new() };
        for (key, (node, value)) in given {
            let given = PropertyKey { key: key.into(), file: file.into(), node: self.level.nodes[node].name.clone() };
            object = with_key(&object, key, value).map_err(|message| {
                let (cause, help) = explain(&message);
                given.violation(shape.entry, &cause, &help)
            })?;
            origin.given.push(given);
        }
        Ok((object, origin))
    }
}

/// Returns each property under its dotted name, whether it was written with dots or nested in a table.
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

/// Returns a copy of the object with one key set, or the parser's message if the value does not fit the key.
fn with_key(object: &Object, key: &str, value: &Value) -> Result<Object, String> {
    let mut keys = Table::try_from(object).map_err(|error| error.to_string())?;
    match key.split_once('.') {
        Some((table, key)) => {
            if let Value::Table(table) = keys.entry(table).or_insert_with(|| Table::new().into()) {
                table.insert(key.into(), value.clone());
                // `pattern` and `sites` exclude each other, so setting one removes the other.
                table.retain(|other, _| !matches!((key, other), ("pattern", "sites") | ("sites", "pattern")));
            }
        }
        // The entry has support already, and may have settings for it.
        None if key == "support" && value.as_bool() == Some(true) && object.support.is_some() => {}
        None => drop(keys.insert(key.into(), value.clone())),
    }
    keys.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
}
