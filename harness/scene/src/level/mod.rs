//! Turns each `[[object]]` that has `nodes` into an ordinary object for each node that it takes.
//!
//! Each such object names its triangles by `instance_of`, and all instances of one shape name the first instance. Later
//! code therefore sees only plain objects, and instances share prepared data because their keys are equal.

mod entry;
pub(crate) mod files;
mod inheritance;
pub(crate) mod origins;
mod ownership;
mod placement;
mod properties;
mod property_keys;
mod warnings;

use std::collections::HashMap;
use std::path::Path;

use shatterbench_assets::{Instances, Level};

use crate::data::lists::Names;
use crate::data::object::Object;
use crate::data::scene::Scene;
use crate::error::Violation;
use crate::ranges::MAX_OBJECTS;
use files::LevelFiles;
use origins::{Origin, Origins};
use ownership::ObjectNodes;
use properties::Properties;

/// Replaces the scene's `nodes` entries by their objects, and returns where each object of the scene came from.
pub(crate) fn expand_levels(scene: &mut Scene, files: &mut LevelFiles) -> Result<Origins, Violation> {
    let entries = std::mem::take(&mut scene.objects);
    let mut made: HashMap<usize, Vec<(Object, Origin)>> = HashMap::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, it)| it.nodes.is_some()) {
        entry::validate(&format!("object.{index}"), entry)?;
    }
    for (level, entry_indices) in files.read_each(&entries)? {
        let file = entries[entry_indices[0]].mesh.as_deref().unwrap_or(Path::new("")).display().to_string();
        let ownership = ownership::take_nodes(&level, &file, &entries, &entry_indices)?;
        let properties = Properties::of(&level);
        scene.warnings.extend(warnings::of_level(&level, &file, &entries, &ownership, &properties));
        let mut shared = Instances::default();
        for shapes in ownership.objects.chunk_by(|one, next| one.entry == next.entry) {
            let index = shapes[0].entry;
            // The pieces of a `prefab_mesh` are positioned at the entry's first node, so such an entry does not share
            // instances with other entries.
            let mut own = Instances::default();
            let instances = if entries[index].prefab_mesh.is_some() { &mut own } else { &mut shared };
            let object_of = |shape| {
                let object = instance(&entries[index], &level, shape, instances);
                properties.apply(object, shape, entries[index].extras != Some(false), &file)
            };
            let mut objects: Vec<_> = shapes.iter().map(object_of).collect::<Result<_, _>>()?;
            inheritance::drop_unsuited_keys(&mut objects);
            made.insert(index, objects);
        }
    }

    let mut origins = Vec::new();
    for (index, entry) in entries.into_iter().enumerate() {
        let is_level = entry.nodes.is_some();
        let objects =
            if is_level { made.remove(&index).unwrap_or_default() } else { vec![(entry, Origin::written(index))] };
        for (object, origin) in objects {
            scene.objects.push(object);
            origins.push(origin);
        }
        if is_level && scene.objects.len() > MAX_OBJECTS {
            let cause = format!("with these nodes, there would be {} objects", scene.objects.len());
            return Err(Violation::new(format!("object.{index}.nodes"), cause, format!("keep it to {MAX_OBJECTS}")));
        }
    }
    Ok(Origins(origins))
}

/// Returns the object that an entry makes of some nodes, before their custom properties are applied.
fn instance(entry: &Object, level: &Level, shape: &ObjectNodes, instances: &mut Instances) -> Object {
    let name_of = |node: usize| level.nodes[node].name.clone();
    let (position, rotation_deg) = placement::in_scene(entry, level.pose_of(&shape.nodes));
    Object {
        name: name_of(shape.nodes[0]),
        instance_of: Some(Names(instances.original_of(level, &shape.nodes).into_iter().map(name_of).collect())),
        nodes: None,
        extras: None,
        origin: None,
        position,
        rotation_deg,
        ..entry.clone()
    }
}
