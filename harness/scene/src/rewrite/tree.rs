//! Changes to the keys of a scene as TOML values.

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

/// Makes in `written` the changes that lead from `now` to `wanted`, two trees that also hold every default.
pub(super) fn carry_over(now: &Value, wanted: &Value, written: &mut Value) {
    match (now, wanted, written) {
        _ if now == wanted => {}
        (Value::Table(now), Value::Table(wanted), Value::Table(written)) => {
            written.retain(|key, _| wanted.contains_key(key) || !now.contains_key(key));
            for (key, value) in wanted.iter().filter(|(key, value)| now.get(*key) != Some(value)) {
                match now.get(key) {
                    Some(now) => carry_over(now, value, written.entry(key).or_insert_with(|| Table::new().into())),
                    None => drop(written.insert(key.clone(), value.clone())),
                }
            }
        }
        (Value::Array(now), Value::Array(wanted), Value::Array(written))
            if now.len() == wanted.len() && now.len() == written.len() =>
        {
            now.iter().zip(wanted).zip(written).for_each(|((now, wanted), written)| carry_over(now, wanted, written));
        }
        (_, _, written) => *written = wanted.clone(),
    }
}

/// Puts `way` in front of each relative path of a mesh or a texture.
pub(super) fn move_paths(scene: &mut Value, way: &Path) {
    let move_path = |path: Option<&mut Value>| {
        if let Some(Value::String(path)) = path
            && Path::new(path).is_relative()
            && !is_built_in(Path::new(path))
        {
            *path = way.join(&path).to_string_lossy().into_owned();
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
