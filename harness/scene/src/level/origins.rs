//! Traces a fault in an object back to the entry or the custom property that caused it.

use crate::data::scene::Scene;
use crate::error::Violation;

/// The origin of each object of a scene, by the object's index.
pub(crate) struct Origins(pub(super) Vec<Origin>);

/// The entry and the custom properties that one object was made from.
pub(super) struct Origin {
    /// The index of the object's `[[object]]` entry in the text.
    pub entry: usize,
    /// Whether the object was made from a node, by an entry with `nodes`.
    pub is_node: bool,
    /// The keys that the object got from custom properties.
    pub given: Vec<PropertyKey>,
}

/// A key in the custom properties of a node.
pub(super) struct PropertyKey {
    pub key: String,
    pub file: String,
    pub node: String,
}

impl PropertyKey {
    pub(super) fn violation(&self, entry: usize, cause: &str, help: &str) -> Violation {
        let Self { key, file, node } = self;
        let cause = format!("{file}: node `{node}`, property `{key}`: {cause}");
        let help = format!("{help} (if the property is another tool's, add `extras = false` to this entry)");
        Violation::new(format!("object.{entry}.nodes"), cause, help)
    }
}

impl Origin {
    /// Returns the origin of an object that is written as an entry of its own.
    pub(super) fn written(entry: usize) -> Self {
        Self { entry, is_node: false, given: Vec::new() }
    }

    /// Returns the custom property that set `key`, a key inside it, or the list that holds it.
    pub(super) fn property_setting(&self, key: &str) -> Option<&PropertyKey> {
        let overlaps = |given: &&PropertyKey| given.key.split('.').zip(key.split('.')).all(|(one, other)| one == other);
        // `support = true` sets none of the keys inside `support`.
        self.given.iter().rev().filter(|given| given.key != "support" || key == "support").find(overlaps)
    }
}

impl Origins {
    /// Returns the index of each object's `[[object]]` in the text.
    pub(crate) fn entries(&self) -> Vec<usize> {
        self.0.iter().map(|origin| origin.entry).collect()
    }

    /// Splits a key inside an object into the object's index, its origin and the rest of the key.
    fn split_key<'a>(&self, key: &'a str) -> Option<(usize, &Origin, &'a str)> {
        let (index, rest) = key.strip_prefix("object.")?.split_once('.')?;
        let index = index.parse().ok()?;
        Some((index, self.0.get(index)?, rest))
    }

    /// Points a violation in an expanded object at the entry in the text that the object came from. The message names a
    /// node's object by its name, and any other by the index of its entry.
    pub(crate) fn locate_in_entry(&self, scene: &Scene, violation: Violation) -> Violation {
        let Some((index, origin, rest)) = self.split_key(&violation.key) else { return violation };
        let label = if origin.is_node { scene.objects[index].name.clone() } else { origin.entry.to_string() };
        let cause = violation.cause.replace(&format!("`object.{index}."), &format!("`object.{label}."));
        Violation::new(format!("object.{}.{rest}", origin.entry), cause, violation.help)
    }

    /// Points a violation in an expanded object at the custom property that set its key, or else at the object's entry.
    pub(crate) fn locate_in_entry_or_property(&self, scene: &Scene, violation: Violation) -> Violation {
        let Some((index, origin, rest)) = self.split_key(&violation.key) else { return violation };
        let Some(given) = origin.property_setting(rest) else { return self.locate_in_entry(scene, violation) };
        given.violation(origin.entry, &violation.cause.replace(&format!("`object.{index}."), "`"), &violation.help)
    }
}
