//! Warns of the nodes and properties in a level's file that were left out, renamed or not read.

use std::collections::BTreeMap;

use shatterbench_assets::Level;

use super::ownership::Ownership;
use super::properties::Properties;
use crate::data::object::Object;
use crate::error::{abridged, list_names};

/// The most misspelt properties that get a warning each. The rest are only counted.
const MAX_NEAR_MISSES: usize = 10;
/// The most characters of a property's name that a warning shows.
const MAX_PROPERTY_CHARS: usize = 80;

pub(super) fn of_level(
    level: &Level,
    file: &str,
    entries: &[Object],
    ownership: &Ownership,
    properties: &Properties,
) -> Vec<String> {
    let listed = |nodes: &[usize]| list_names(nodes.iter().map(|&node| level.nodes[node].name.as_str()));
    let roots = ownership.objects.iter().map(|object| object.nodes[0]);
    let renamed: Vec<usize> = roots.filter(|&it| level.nodes[it].name != level.nodes[it].name_in_file).collect();
    let reading = || ownership.objects.iter().filter(|object| entries[object.entry].extras != Some(false));
    let members = reading().flat_map(|object| object.nodes[1..].iter().copied());
    let unread: Vec<usize> = members.filter(|&node| !properties.keys[node].is_empty()).collect();

    let about_nodes = [
        (
            &ownership.left_out,
            "no entry takes these nodes, so they are not in the scene",
            "a last entry with `nodes = \"*\"` takes the rest",
        ),
        (
            &renamed,
            "nodes with repeated, empty or long names were renamed",
            "name them in the modelling tool to choose",
        ),
        (
            &unread,
            "these nodes are parts of their parents' objects, so their properties are not read",
            "match them with a pattern other than `*`",
        ),
    ];
    let about_nodes = about_nodes.into_iter().filter(|(nodes, ..)| !nodes.is_empty());
    let mut warnings: Vec<_> =
        about_nodes.map(|(nodes, cause, help)| format!("{file}: {cause}: {}; {help}", listed(nodes))).collect();

    let mut is_read = vec![false; level.nodes.len()];
    for &node in reading().flat_map(|object| &object.nodes) {
        let lineage = std::iter::successors(Some(node), |&node| level.nodes[node].parent);
        lineage.take_while(|&node| !std::mem::replace(&mut is_read[node], true)).for_each(drop);
    }
    let mut near_misses: BTreeMap<(&str, &str), Vec<usize>> = BTreeMap::new();
    for (node, name, advice) in properties.near_misses.iter().filter(|(node, ..)| is_read[*node]) {
        near_misses.entry((name, advice)).or_default().push(*node);
    }
    warnings.extend(near_misses.iter().take(MAX_NEAR_MISSES).map(|((name, advice), nodes)| {
        let name = abridged(&name.replace(char::is_control, "?"), MAX_PROPERTY_CHARS);
        format!("{file}: the property `{name}` of {} is not read: {advice}", listed(nodes))
    }));
    if let more @ 1.. = near_misses.len().saturating_sub(MAX_NEAR_MISSES) {
        warnings.push(format!("{file}: {more} more properties look like keys, and are not read"));
    }
    warnings
}
