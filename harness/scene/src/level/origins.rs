//! Traces a fault in an object back to the entry or the custom property that caused it.

use crate::data::scene::Scene;
use crate::error::Violation;

/// Where each object of a scene came from, by its index.
pub(crate) struct Origins(pub(super) Vec<Origin>);

pub(super) struct Origin {
    /// The index of its `[[object]]` in the text.
    pub entry: usize,
    /// Whether that entry has `nodes`.
    pub is_node: bool,
    /// The keys that custom properties gave it.
    pub given: Vec<GivenKey>,
}

/// A key in the custom properties of a node.
pub(super) struct GivenKey {
    pub key: String,
    pub file: String,
    pub node: String,
}

impl GivenKey {
    pub(super) fn violation(&self, entry: usize, cause: &str, help: &str) -> Violation {
        let Self { key, file, node } = self;
        let cause = format!("{file}: node `{node}`, property `{key}`: {cause}");
        let help = format!("{help} (if the property is another tool's, add `extras = false` to this entry)");
        Violation::new(format!("object.{entry}.nodes"), cause, help)
    }
}

impl Origin {
    pub(super) fn written(entry: usize) -> Self {
        Self { entry, is_node: false, given: Vec::new() }
    }

    /// The property that gave this key, a key inside it, or the list that holds it.
    pub(super) fn giver_of(&self, key: &str) -> Option<&GivenKey> {
        let overlaps = |given: &&GivenKey| given.key.split('.').zip(key.split('.')).all(|(one, other)| one == other);
        // `support = true` gives none of the keys inside it.
        self.given.iter().rev().filter(|given| given.key != "support" || key == "support").find(overlaps)
    }
}

impl Origins {
    /// The index of each object's `[[object]]` in the text.
    pub(crate) fn entries(&self) -> Vec<usize> {
        self.0.iter().map(|origin| origin.entry).collect()
    }

    /// The object's index, its origin and the rest of the key, for a key inside an object.
    fn of<'a>(&self, key: &'a str) -> Option<(usize, &Origin, &'a str)> {
        let (index, rest) = key.strip_prefix("object.")?.split_once('.')?;
        let index = index.parse().ok()?;
        Some((index, self.0.get(index)?, rest))
    }

    /// The violation, with its object's key in the text: by name for a node, and else by the index of its entry.
    pub(crate) fn in_entry(&self, scene: &Scene, violation: Violation) -> Violation {
        let Some((index, origin, rest)) = self.of(&violation.key) else { return violation };
        let label = if origin.is_node { scene.objects[index].name.clone() } else { origin.entry.to_string() };
        let cause = violation.cause.replace(&format!("`object.{index}."), &format!("`object.{label}."));
        Violation::new(format!("object.{}.{rest}", origin.entry), cause, violation.help)
    }

    /// The same, or else the violation of the custom property that gave the key.
    pub(crate) fn in_entry_or_property(&self, scene: &Scene, violation: Violation) -> Violation {
        let Some((index, origin, rest)) = self.of(&violation.key) else { return violation };
        let Some(given) = origin.giver_of(rest) else { return self.in_entry(scene, violation) };
        given.violation(origin.entry, &violation.cause.replace(&format!("`object.{index}."), "`"), &violation.help)
    }
}
