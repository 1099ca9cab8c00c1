//! Reads and changes the keys of a scene in a tree of TOML values.

use std::path::Path;

use shatterbench_assets::is_built_in;
use toml::{Table, Value};

/// Sets a dotted key, and makes the tables that lead to it.
pub(super) fn set(node: &mut Value, key: &str, value: Value) {
    let Some(table) = node.as_table_mut() else { return };
    match key.split_once('.') {
        Some((first, rest)) => set(table.entry(first).or_insert_with(|| Table::new().into()), rest, value),
        None => drop(table.insert(key.into(), value)),
    }
}

pub(super) fn get<'a>(node: &'a Value, key: &str) -> Option<&'a Value> {
    key.split('.').try_fold(node, |node, part| node.get(part))
}

/// Applies the difference between `current` and `wanted` to `written`. The first two hold every default, and `written`
/// holds only the keys of the text.
pub(super) fn apply_difference(current: &Value, wanted: &Value, written: &mut Value) {
    match (current, wanted, written) {
        _ if current == wanted => {}
        (Value::Table(current), Value::Table(wanted), Value::Table(written)) => {
            written.retain(|key, _| wanted.contains_key(key) || !current.contains_key(key));
            for (key, value) in wanted.iter().filter(|(key, value)| current.get(*key) != Some(value)) {
                match current.get(key) {
                    Some(current) => {
                        apply_difference(current, value, written.entry(key).or_insert_with(|| Table::new().into()))
                    }
                    None => drop(written.insert(key.clone(), value.clone())),
                }
            }
        }
        (Value::Array(current), Value::Array(wanted), Value::Array(written))
            if current.len() == wanted.len() && current.len() == written.len() =>
        {
            current
                .iter()
                .zip(wanted)
                .zip(written)
                .for_each(|((current, wanted), written)| apply_difference(current, wanted, written));
        }
        (_, _, written) => *written = wanted.clone(),
    }
}

/// Puts `relative_folder` in front of each relative path of a mesh or a texture.
pub(super) fn move_paths(scene: &mut Value, relative_folder: &Path) {
    let move_path = |path: Option<&mut Value>| {
        if let Some(Value::String(path)) = path
            && Path::new(path).is_relative()
            && !is_built_in(Path::new(path))
        {
            *path = relative_folder.join(&path).to_string_lossy().into_owned();
        }
    };
    for object in scene.get_mut("object").and_then(Value::as_array_mut).into_iter().flatten() {
        move_path(object.get_mut("mesh"));
        move_path(object.get_mut("prefab_mesh"));
    }
    for (_, material) in scene.get_mut("material").and_then(Value::as_table_mut).into_iter().flatten() {
        move_path(material.get_mut("inside").and_then(|inside| inside.get_mut("texture")));
    }
}
