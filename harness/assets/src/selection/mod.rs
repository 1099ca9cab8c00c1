//! Chooses the nodes to read: those that a player sees, of the whole scene or under one named node.

mod conventions;
mod shrunk;
mod tree;
mod unseen;

use crate::error::{AssetError, quoted};
use crate::model::{Model, Node};
use crate::names::{listed, nearest_names, only_match};
pub(crate) use shrunk::scale_of;
pub(crate) use tree::Entry;
use tree::Tree;
use unseen::Unseen;

/// The sets of reasons for leaving nodes out, which are tried in order until some mesh remains. A hidden prop is a
/// better guess than its collision mesh.
const ATTEMPTS: [&[Unseen]; 4] =
    [&Unseen::ALL, &[Unseen::Collision, Unseen::Helper, Unseen::LowerDetail], &[Unseen::LowerDetail], &[]];

const LEFT_OUT: &str = "left out, as a player does not see them";
const NODE_HELP: &str = "`--node` or the key `node` picks one by name";

/// Returns the indices of the entries whose meshes are to be read, in the file's order, and warns of those left out.
pub(crate) fn select(entries: &[Entry], wanted: Option<&str>, model: &mut Model) -> Result<Vec<usize>, AssetError> {
    let tree = Tree::new(entries);
    let names = || entries.iter().map(|entry| entry.name.as_str());
    let as_spelt = |name| names().find(|own| *own == name).or_else(|| only_match(name, names()));
    let wanted = wanted.and_then(as_spelt).or(wanted);
    let scope = match wanted {
        Some(name) => subtrees_named(&tree, name, model)?,
        None => tree.top_down.iter().copied().filter(|&node| !entries[node].is_outside_scene).collect(),
    };
    for reasons in ATTEMPTS {
        let excluded = unseen::exclusions(entries, &scope, wanted, reasons);
        let mut chosen: Vec<_> =
            scope.iter().copied().filter(|&node| entries[node].has_mesh && excluded[node].is_none()).collect();
        if chosen.is_empty() {
            continue;
        }
        chosen.sort_unstable();
        let mut clauses = Vec::new();
        if reasons != Unseen::ALL {
            let names = listed(chosen.iter().map(|&node| entries[node].name.as_str()));
            clauses.push(format!("a player would see none of its meshes, so these were read all the same: {names}"));
        }
        let left_out = Unseen::ALL.into_iter().filter(|&reason| excluded.contains(&Some(reason))).map(|reason| {
            let nodes = scope.iter().filter(|&&node| excluded[node] == Some(reason));
            format!("{} ({})", listed(nodes.map(|&node| entries[node].name.as_str())), reason.label())
        });
        let left_out = left_out.collect::<Vec<_>>().join("; ");
        if !left_out.is_empty() {
            clauses.push(format!("{LEFT_OUT}: {left_out}"));
        }
        if !clauses.is_empty() {
            model.warn(format!("{}; {NODE_HELP}", clauses.join("; ")));
        }
        return Ok(chosen);
    }
    Ok(Vec::new())
}

/// Selects among nodes that are read already, for a format that has names and no tree.
pub(crate) fn retain(model: &mut Model, wanted: Option<&str>) -> Result<(), AssetError> {
    let nodes = std::mem::take(&mut model.nodes);
    let entries = nodes.iter().map(|node| Entry { name: node.name.clone(), has_mesh: true, ..Entry::default() });
    let chosen = select(&entries.collect::<Vec<_>>(), wanted, model)?;
    let is_chosen = |(number, _): &(usize, _)| chosen.binary_search(number).is_ok();
    model.nodes = nodes.into_iter().enumerate().filter(is_chosen).map(|(_, node)| node).collect();
    Ok(())
}

/// Leaves out the nodes that a tiny scale hides. `scales` has the result of [`scale_of`] for each of the model's nodes.
pub(crate) fn drop_shrunk(model: &mut Model, scales: &[f64], wanted: Option<&str>) {
    let nodes = std::mem::take(&mut model.nodes);
    let length_of = |node: &Node| node.bounds().size().max_element();
    let measured: Vec<_> =
        nodes.iter().zip(scales).map(|(it, scale)| (it.name.as_str(), length_of(it), *scale)).collect();
    let is_shrunk = shrunk_among(&measured, wanted, model);
    model.nodes = nodes.into_iter().zip(is_shrunk).filter(|(_, is_shrunk)| !is_shrunk).map(|(node, _)| node).collect();
}

/// Returns whether a tiny scale hides each node, given its name, length and scale, and warns of the hidden ones.
pub(crate) fn shrunk_among(nodes: &[(&str, f64, f64)], wanted: Option<&str>, model: &mut Model) -> Vec<bool> {
    let (lengths, scales): (Vec<_>, Vec<_>) = nodes.iter().map(|&(_, length, scale)| (length, scale)).unzip();
    let found = shrunk::find(&lengths, &scales).into_iter().zip(nodes);
    let is_shrunk: Vec<bool> = found.map(|(is_shrunk, (name, ..))| is_shrunk && Some(*name) != wanted).collect();
    if is_shrunk.contains(&true) {
        let hidden = nodes.iter().zip(&is_shrunk).filter(|(_, is_shrunk)| **is_shrunk);
        let names = listed(hidden.map(|((name, ..), _)| *name));
        model.warn(format!("{LEFT_OUT}: {names} (hidden by a tiny scale); {NODE_HELP}"));
    }
    is_shrunk
}

/// Returns the entries that have a mesh or a descendant with one, each after its parent.
pub(crate) fn parents_first(entries: &[Entry]) -> Vec<usize> {
    Tree::new(entries).top_down
}

/// Returns the nodes of this name and their descendants, parents first.
fn subtrees_named(tree: &Tree, name: &str, model: &mut Model) -> Result<Vec<usize>, AssetError> {
    let (mut is_inside, mut count) = (vec![false; tree.entries.len()], 0);
    for &node in &tree.top_down {
        let is_descendant = tree.entries[node].parent.is_some_and(|parent| is_inside[parent]);
        is_inside[node] = is_descendant || tree.entries[node].name == name;
        count += usize::from(is_inside[node] && !is_descendant);
    }
    if count == 0 && !tree.top_down.is_empty() {
        return Err(unknown_name(tree, name, &model.file));
    }
    if count > 1 {
        model.warn(format!("{count} nodes are named {}, and all were read", quoted(name)));
    }
    Ok(tree.top_down.iter().copied().filter(|&node| is_inside[node]).collect())
}

fn unknown_name(tree: &Tree, name: &str, file: &str) -> AssetError {
    let cause = match tree.entries.iter().any(|entry| entry.name == name) {
        true => format!("the node {} holds no mesh", quoted(name)),
        false => format!("there is no node {}", quoted(name)),
    };
    let names = nearest_names(name, tree.top_down.iter().map(|&node| tree.entries[node].name.as_str()));
    AssetError::new(file, cause, format!("name one of its nodes, nearest first: {names}"))
}
