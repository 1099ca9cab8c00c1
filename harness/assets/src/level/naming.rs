//! Gives each node of a level a name that an object of a scene can have.

use std::collections::{HashMap, HashSet};

use super::LevelNode;

/// The most characters in the name of a scene's object.
const MAX_CHARS: usize = 64;

/// Gives each node a unique name. The first node with a usable name keeps it. Other names are cut to length and
/// numbered as Blender does: `Wall.001`.
pub(super) fn name_uniquely(nodes: &mut [LevelNode]) {
    // A group often has the name of the mesh in it, and it is the mesh that becomes an object.
    let (with_mesh, groups): (Vec<_>, Vec<_>) = nodes.iter_mut().partition(|node| node.has_mesh());
    let (mut taken, mut waiting) = (HashSet::new(), Vec::new());
    for node in with_mesh.into_iter().chain(groups) {
        node.name = usable(&node.name_in_file, MAX_CHARS);
        if node.name != node.name_in_file || !taken.insert(node.name.clone()) {
            waiting.push(node);
        }
    }
    let mut last_numbers: HashMap<String, u32> = HashMap::new();
    for node in waiting {
        let number = last_numbers.entry(node.name.clone()).or_default();
        while !taken.insert(node.name.clone()) {
            *number += 1;
            let ending = format!(".{number:03}");
            node.name = usable(&node.name_in_file, MAX_CHARS - ending.len()) + &ending;
        }
    }
}

fn usable(name: &str, max_chars: usize) -> String {
    let name: String = name.trim().chars().filter(|c| !c.is_control()).take(max_chars).collect();
    Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("unnamed").into()
}
