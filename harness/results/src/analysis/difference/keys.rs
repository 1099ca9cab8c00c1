//! Finds the keys in which two tables differ, and gives them the dotted names that `--set` takes.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value};

/// A key, with its value in each table.
pub(super) type ChangedKey = (String, [Option<Value>; 2]);

pub(super) fn changed(before: &Map<String, Value>, after: &Map<String, Value>) -> Vec<ChangedKey> {
    let mut changes = Vec::new();
    of_tables("", before, after, &mut changes);
    changes
}

fn of_tables(prefix: &str, before: &Map<String, Value>, after: &Map<String, Value>, changes: &mut Vec<ChangedKey>) {
    for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        // A key that is not set is null in one version's records, and absent in another's.
        let values = [before, after].map(|table| table.get(key).filter(|value| !value.is_null()));
        if values[0] != values[1] {
            of_values(format!("{prefix}{key}"), values, changes);
        }
    }
}

fn of_values(name: String, values: [Option<&Value>; 2], changes: &mut Vec<ChangedKey>) {
    let unset = Map::new();
    let tables = values.map(|value| value.map_or(Some(&unset), Value::as_object));
    let lists = values.map(|value| match value {
        None => Some(&[][..]),
        Some(value) => value.as_array().map(Vec::as_slice).filter(|list| list.iter().all(Value::is_object)),
    });
    match (tables, lists) {
        // An empty table can switch a feature on. It has no key to report, so it falls through to the last arm.
        ([Some(before), Some(after)], _) if before != after => of_tables(&format!("{name}."), before, after, changes),
        (_, [Some(before), Some(after)]) => of_lists(&name, [before, after], changes),
        _ => changes.push((name, values.map(Option::<&Value>::cloned))),
    }
}

/// Compares two lists of tables. Entries are matched by name if every entry has a unique one, and otherwise by index.
fn of_lists(name: &str, lists: [&[Value]; 2], changes: &mut Vec<ChangedKey>) {
    let labels = match lists.map(own_names) {
        [Some(before), Some(after)] => [before, after],
        _ => lists.map(|list| (0..list.len()).map(|place| place.to_string()).collect()),
    };
    let entries: [Map<String, Value>; 2] =
        [0, 1].map(|side| labels[side].iter().cloned().zip(lists[side].iter().cloned()).collect());
    let added = labels[1].iter().filter(|label| !entries[0].contains_key(*label));
    for label in labels[0].iter().chain(added) {
        match entries.each_ref().map(|entries| entries.get(label).and_then(Value::as_object)) {
            [Some(before), Some(after)] => of_tables(&format!("{name}.{label}."), before, after, changes),
            _ => changes.push((format!("{name}.{label}"), entries.each_ref().map(|all| all.get(label).cloned()))),
        }
    }
    // A change of order is reported too, because the order of objects is that of their bodies, which changes how they
    // collide.
    let [before, after] = [0, 1].map(|side| {
        labels[side].iter().filter(|label| entries[1 - side].contains_key(*label)).cloned().collect::<Value>()
    });
    if before != after {
        changes.push((name.into(), [Some(before), Some(after)]));
    }
}

fn own_names(list: &[Value]) -> Option<Vec<String>> {
    let mut seen = HashSet::new();
    list.iter().map(|entry| entry["name"].as_str().filter(|name| seen.insert(*name)).map(String::from)).collect()
}
