//! Decides which entry takes each node of a level, and which object each mesh belongs to.

use std::collections::HashMap;

use shatterbench_assets::Level;

use crate::data::object::Object;
use crate::error::Violation;
use crate::pattern::{NamePattern, match_verb};

/// The catch-all pattern. It takes the nodes that are left over, and never splits a node off another pattern's object.
const CATCH_ALL: &str = "*";

/// The nodes of one object.
pub(super) struct ObjectNodes {
    /// The index of the entry that makes the object.
    pub entry: usize,
    /// The node that matched, and then the meshes under it that belong to no other object.
    pub nodes: Vec<usize>,
}

/// The assignment of a level's meshes to objects. Each mesh is in at most one object.
pub(super) struct Ownership {
    /// The objects, in the order of their entries and then of their nodes in the file.
    pub objects: Vec<ObjectNodes>,
    /// The nodes with a mesh that no entry takes.
    pub left_out: Vec<usize>,
}

/// The way in which an entry has matched a node, with the index of that entry.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// The entry names the node with `node`, and so reads all its descendants too.
    Node(usize),
    /// The entry's `nodes` match the node by a name, or by a pattern other than the catch-all.
    Pattern(usize),
    /// The entry's `nodes` match the node by the catch-all pattern.
    CatchAll(usize),
}

impl Claim {
    fn entry(self) -> usize {
        let (Self::Node(entry) | Self::Pattern(entry) | Self::CatchAll(entry)) = self;
        entry
    }
}

/// Groups a level's nodes into objects. `entry_indices` are those of the entries with `nodes` or a `node` in this
/// level's file.
pub(super) fn take_nodes(
    level: &Level,
    file: &str,
    entries: &[Object],
    entry_indices: &[usize],
) -> Result<Ownership, Violation> {
    let claims = claims(level, file, entries, entry_indices)?;
    let (mut roots, mut left_out) = (Vec::<Option<usize>>::new(), Vec::new());
    let mut members = vec![Vec::new(); level.nodes.len()];
    for (index, node) in level.nodes.iter().enumerate() {
        let above = node.parent.and_then(|parent| roots[parent]);
        let root = match (above.and_then(|root| claims[root]), claims[index]) {
            (Some(Claim::Node(_)), _) | (Some(Claim::Pattern(_)), Some(Claim::CatchAll(_))) | (_, None) => above,
            _ => Some(index),
        };
        roots.push(root);
        match root {
            _ if !node.has_mesh() => {}
            Some(root) => members[root].push(index),
            None => left_out.push(index),
        }
    }
    let object_of = |(root, mut nodes): (usize, Vec<usize>)| {
        let claim = claims[root].filter(|claim| !matches!(claim, Claim::Node(_)))?;
        if *nodes.first()? != root {
            nodes.insert(0, root);
        }
        Some(ObjectNodes { entry: claim.entry(), nodes })
    };
    let mut objects: Vec<ObjectNodes> = members.into_iter().enumerate().filter_map(object_of).collect();
    objects.sort_by_key(|object| object.entry);
    Ok(Ownership { objects, left_out })
}

/// Returns, for each node, the claim of the first entry that matches it.
fn claims(
    level: &Level,
    file: &str,
    entries: &[Object],
    entry_indices: &[usize],
) -> Result<Vec<Option<Claim>>, Violation> {
    let (finder, mut claims) = (NodeFinder::new(level), vec![None; level.nodes.len()]);
    let (with_patterns, with_node): (Vec<usize>, Vec<usize>) =
        entry_indices.iter().partition(|&&it| entries[it].nodes.is_some());
    // An entry that places its `node` differently from the level is reusing that node as a prop. It makes no claim, so
    // the level keeps its own copy of the node.
    for index in with_node.into_iter().filter(|&it| is_placed_alike(&entries[it], &entries[with_patterns[0]])) {
        let name = entries[index].node.as_deref().unwrap_or_default();
        for &node in finder.by_name.get(name).into_iter().flatten().filter(|&&it| level.nodes[it].name_in_file == name)
        {
            claims[node] = Some(Claim::Node(index));
        }
    }
    for index in with_patterns {
        for (number, text) in entries[index].nodes.iter().flat_map(|patterns| &patterns.0).enumerate() {
            let refuse =
                |cause: String, help: String| Violation::new(format!("object.{index}.nodes.{number}"), cause, help);
            let missing = || format!("no visible node of {file} {} `{text}`", match_verb(text));
            let nodes = finder.find(text).map_err(|help| refuse(missing(), help))?;
            let Some(&first) = nodes.first() else {
                return Err(refuse(missing(), format!("its nodes, nearest first: {}", level.names_nearest_to(text))));
            };
            let claim = if text == CATCH_ALL { Claim::CatchAll(index) } else { Claim::Pattern(index) };
            let takers: Vec<usize> = nodes.iter().map(|&node| claims[node].get_or_insert(claim).entry()).collect();
            if text != CATCH_ALL && !takers.contains(&index) {
                let (name, taker) = (&level.nodes[first].name, takers[0]);
                return Err(refuse(
                    format!("other entries have taken every node that `{text}` matches: `object.{taker}` has `{name}`"),
                    "put this entry before the one with the wider pattern, or remove it".into(),
                ));
            }
        }
    }
    Ok(claims)
}

fn is_placed_alike(one: &Object, other: &Object) -> bool {
    let placement = |it: &Object| (it.position, it.rotation_deg, it.scale.unwrap_or(1.0), it.origin_point());
    placement(one) == placement(other)
}

/// Finds nodes by the names that the file gives them, and by the unique names that their objects get.
struct NodeFinder<'a> {
    level: &'a Level,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> NodeFinder<'a> {
    fn new(level: &'a Level) -> Self {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, node) in level.nodes.iter().enumerate() {
            by_name.entry(&node.name).or_default().push(index);
            if node.name_in_file != node.name {
                by_name.entry(&node.name_in_file).or_default().push(index);
            }
        }
        Self { level, by_name }
    }

    /// Returns the nodes named exactly `text`, or else those that it matches as a pattern.
    fn find(&self, text: &str) -> Result<Vec<usize>, String> {
        if let Some(nodes) = self.by_name.get(text) {
            return Ok(nodes.clone());
        }
        let (pattern, nodes) = (NamePattern::new(text)?, &self.level.nodes);
        let matches = |&node: &usize| pattern.matches(&nodes[node].name) || pattern.matches(&nodes[node].name_in_file);
        Ok((0..nodes.len()).filter(matches).collect())
    }
}
