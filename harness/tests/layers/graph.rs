//! The graph of imports between sibling modules, and its cycles.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::sources::{Modules, Segments};

type Graph = BTreeMap<String, BTreeSet<String>>;

/// Returns the shortest cycle through each module that is in one, unless an earlier cycle has named that module.
pub(crate) fn cycles(modules: &Modules) -> Vec<String> {
    let mut graph = Graph::new();
    for (from, module) in modules {
        for to in module.paths.iter().filter_map(|path| defining_module(modules, from, path)) {
            // A parent and its child may use each other's own items.
            if let Some(level) = from.iter().zip(&to).position(|(one, other)| one != other) {
                graph.entry(from[..=level].join("::")).or_default().insert(to[..=level].join("::"));
            }
        }
    }
    let mut cycles: Vec<Vec<&str>> = Vec::new();
    for start in graph.keys() {
        if !cycles.iter().flatten().any(|named| named == start) {
            cycles.extend(shortest_cycle(&graph, start));
        }
    }
    cycles.iter().map(|cycle| cycle.join(" -> ")).collect()
}

/// Returns the module that defines a path, following re-exports. Returns `None` for a path into another crate.
fn defining_module(modules: &Modules, from: &[String], path: &[String]) -> Option<Segments> {
    let mut module = from.to_vec();
    for (place, segment) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(segment)].concat();
        match segment.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if modules.contains_key(&child) => module = child,
            _ if place == 0 => return None,
            "*" => {
                let is_leaf = !modules.keys().any(|other| other.len() > module.len() && other.starts_with(&module));
                assert!(is_leaf, "{} hides what it imports behind {}", from.join("::"), path.join("::"));
            }
            _ => {
                let import = modules[&module].imports.get(segment);
                return import.map_or(Some(module.clone()), |import| defining_module(modules, &module, import));
            }
        }
    }
    Some(module)
}

/// Finds the shortest cycle through `start`, by a breadth-first search.
fn shortest_cycle<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(route) = routes.pop_front() {
        for next in graph.get(*route.last()?).into_iter().flatten().filter(|next| seen.insert(next.as_str())) {
            let longer = [&route[..], &[next.as_str()]].concat();
            if next == start {
                return Some(longer);
            }
            routes.push_back(longer);
        }
    }
    None
}
