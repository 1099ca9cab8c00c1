//! Splits a `--set` key such as `object.Wall.001.fracture.pieces` into its objects and the key within them.

use crate::data::object::KEYS;

/// A `--set` key that starts with `object`, split into the objects that it picks and the key within them.
#[derive(Debug, PartialEq)]
pub(super) struct ObjectKey {
    /// The name, pattern or index that picks the objects.
    pub target: String,
    /// The parts of the key within each object. If empty, the key sets the whole object.
    pub path: Vec<String>,
}

/// Splits a key into its parts. `list[0]` is the same as `list.0`.
pub(super) fn parts_of(key: &str) -> Vec<String> {
    key.replace('[', ".").replace(']', "").split('.').map(|part| part.trim().to_owned()).collect()
}

impl ObjectKey {
    /// Splits a key, or returns `None` if it is not inside the list of objects. Names can hold dots, so `is_name` is
    /// used to find where the name ends.
    pub(super) fn parse(key: &str, is_name: impl Fn(&str) -> bool) -> Option<Self> {
        let rest = key.trim().strip_prefix("object")?.trim_start();
        let rest = match rest.strip_prefix('[') {
            Some(rest) => rest.replacen(']', "", 1),
            None => rest.strip_prefix('.')?.to_owned(),
        };
        let split_at = |end: usize| {
            let target = rest[..end].trim();
            let unquoted = target.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|_| !is_name(target));
            Self {
                target: unquoted.unwrap_or(target).into(),
                path: rest.get(end + 1..).map(parts_of).unwrap_or_default(),
            }
        };
        let mut splits: Vec<Self> =
            rest.match_indices('.').map(|(dot, _)| dot).chain([rest.len()]).map(split_at).collect();
        let before_key = |split: &Self| split.path.first().is_some_and(|part| KEYS.contains(&part.as_str()));
        let is_named = |split: &Self| is_name(&split.target);
        let chosen = (splits.iter().rposition(|split| before_key(split) && is_named(split)))
            .or(splits.iter().rposition(|split| split.path.is_empty() && is_named(split)))
            .or(splits.iter().position(before_key))
            // If no valid key follows the name, the key is misspelt. That is reported once the object is found.
            .or(splits.iter().rposition(is_named))
            .or(splits[0].target.parse::<usize>().is_ok().then_some(0))
            .unwrap_or(splits.len().saturating_sub(2));
        Some(splits.swap_remove(chosen))
    }
}
