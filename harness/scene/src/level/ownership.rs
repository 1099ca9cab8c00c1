//! Decides which entry takes each node of a level, and which object each mesh belongs to.

use std::collections::HashMap;

use shatterbench_assets::Level;

use crate::data::object::Object;
use crate::error::Violation;
use crate::pattern::{NamePattern, is_named_or_matches};

/// The pattern that stands for whatever is left, and so takes no part of another object.
const THE_REST: &str = "*";

/// The nodes of one object.
pub(super) struct Taken {
    /// The index of the entry that makes it.
    pub entry: usize,
    /// The node that matched, and then the meshes under it that belong to no other object.
    pub nodes: Vec<usize>,
}

/// What has become of a level's meshes. Each is in at most one object.
pub(super) struct Ownership {
    /// In the order of the entries, and then of the file.
    pub objects: Vec<Taken>,
    /// The nodes with a mesh that no entry takes.
    pub left_out: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// An entry names it with `node`, and so reads everything under it.
    Node(usize),
    Pattern(usize),
    Rest(usize),
}

impl Claim {
    fn entry(self) -> usize {
        let (Self::Node(entry) | Self::Pattern(entry) | Self::Rest(entry)) = self;
        entry
    }
}

/// `of_file` has the indices of the entries with `nodes` or a `node` in this level's file.
pub(super) fn take_nodes(
    level: &Level,
    file: &str,
    entries: &[Object],
    of_file: &[usize],
) -> Result<Ownership, Violation> {
    let claims = claims(level, file, entries, of_file)?;
    let (mut heads, mut left_out) = (Vec::<Option<usize>>::new(), Vec::new());
    let mut members = vec![Vec::new(); level.nodes.len()];
    for (index, node) in level.nodes.iter().enumerate() {
        let above = node.parent.and_then(|parent| heads[parent]);
        let head = match (above.and_then(|head| claims[head]), claims[index]) {
            (Some(Claim::Node(_)), _) | (Some(Claim::Pattern(_)), Some(Claim::Rest(_))) | (_, None) => above,
            _ => Some(index),
        };
        heads.push(head);
        match head {
            _ if !node.has_mesh() => {}
            Some(head) => members[head].push(index),
            None => left_out.push(index),
        }
    }
    let object_of = |(head, mut nodes): (usize, Vec<usize>)| {
        let claim = claims[head].filter(|claim| !matches!(claim, Claim::Node(_)))?;
        if *nodes.first()? != head {
            nodes.insert(0, head);
        }
        Some(Taken { entry: claim.entry(), nodes })
    };
    let mut objects: Vec<Taken> = members.into_iter().enumerate().filter_map(object_of).collect();
    objects.sort_by_key(|taken| taken.entry);
    Ok(Ownership { objects, left_out })
}

/// The first entry that matches each node.
fn claims(level: &Level, file: &str, entries: &[Object], of_file: &[usize]) -> Result<Vec<Option<Claim>>, Violation> {
    let (finder, mut claims) = (NodeFinder::new(level), vec![None; level.nodes.len()]);
    let (with_patterns, with_node): (Vec<usize>, Vec<usize>) =
        of_file.iter().partition(|&&it| entries[it].nodes.is_some());
    // An entry that puts its `node` anywhere else uses the file as a kit, and leaves the level's own node there.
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
            let missing = || format!("no visible node of {file} {} `{text}`", is_named_or_matches(text));
            let nodes = finder.find(text).map_err(|help| refuse(missing(), help))?;
            let Some(&first) = nodes.first() else {
                return Err(refuse(missing(), format!("its nodes, nearest first: {}", level.names_nearest_to(text))));
            };
            let claim = if text == THE_REST { Claim::Rest(index) } else { Claim::Pattern(index) };
            let takers: Vec<usize> = nodes.iter().map(|&node| claims[node].get_or_insert(claim).entry()).collect();
            if text != THE_REST && !takers.contains(&index) {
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

    /// The nodes of exactly this name, or else those that it matches as a pattern.
    fn find(&self, text: &str) -> Result<Vec<usize>, String> {
        if let Some(nodes) = self.by_name.get(text) {
            return Ok(nodes.clone());
        }
        let (pattern, nodes) = (NamePattern::new(text)?, &self.level.nodes);
        let matches = |&node: &usize| pattern.matches(&nodes[node].name) || pattern.matches(&nodes[node].name_in_file);
        Ok((0..nodes.len()).filter(matches).collect())
    }
}
