//! The graph of members, anchors and bonds. A member is a supported object or piece, and an anchor is any other fixed
//! collider.
//!
//! Poses in the graph are those of the level as it was modelled. A piece's pose is derived from its parent's, so it
//! finds its neighbours here even while they all fall.

use std::collections::BTreeSet;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use shatterbench_fracture::structure::Patch;
use slotmap::{SecondaryMap, SlotMap, new_key_type};

use crate::Breakable;
use crate::touching::PosedShape;

new_key_type! {
    pub(super) struct NodeKey;
    pub(super) struct BondKey;
}

pub(super) struct Node {
    pub body: Entity,
    pub placed: PosedShape,
    /// The member of the structure that this node stands for, or `None` for an anchor.
    pub member: Option<Member>,
    pub bonds: Vec<BondKey>,
}

/// A whole object or a piece that bonds hold.
pub(super) struct Member {
    pub breakable: Breakable,
    /// The pose of the member's centroid, as the level was modelled.
    pub pose: Transform,
    pub cluster: Option<Entity>,
    /// The factor on the member's strength in bending, which lets it bear its load as modelled. It is `None` until that
    /// load is known.
    pub strength_factor: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Bond {
    /// The two nodes that the bond joins. The first is always a member.
    pub ends: [NodeKey; 2],
    /// The widest gap that the bond reaches across, in metres.
    pub gap: f32,
    /// The contact area. It is `None` until it has been measured.
    pub patch: Option<Patch>,
    /// The factor on the bond's strength, which lets it bear its load as modelled. It is `None` until that load is
    /// known.
    pub strength_factor: Option<f64>,
    pub is_cracked: bool,
}

impl Bond {
    pub(super) fn new(ends: [NodeKey; 2], gap: f32, strength_factor: Option<f64>) -> Self {
        Self { ends, gap, patch: None, strength_factor, is_cracked: false }
    }

    pub(super) fn other_end(&self, node: NodeKey) -> NodeKey {
        self.ends[usize::from(self.ends[0] == node)]
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: SlotMap<NodeKey, Node>,
    pub bonds: SlotMap<BondKey, Bond>,
    by_body: EntityHashMap<NodeKey>,
    by_object: EntityHashMap<BTreeSet<NodeKey>>,
    /// The members that have lost a bond, and may have no path to an anchor.
    pub disturbed: Vec<NodeKey>,
    /// The members whose structures' loads have changed.
    pub unsolved: Vec<NodeKey>,
    /// The members that have bonded to a new object since the last solve began.
    pub joined: Vec<NodeKey>,
}

/// A connected component of members.
pub(super) struct Island {
    pub members: Vec<NodeKey>,
    pub is_anchored: bool,
}

impl Graph {
    pub(super) fn key_of(&self, body: Entity) -> Option<NodeKey> {
        self.by_body.get(&body).copied()
    }

    pub(super) fn member(&self, node: NodeKey) -> Option<&Member> {
        self.nodes.get(node)?.member.as_ref()
    }

    pub(super) fn member_mut(&mut self, node: NodeKey) -> Option<&mut Member> {
        self.nodes.get_mut(node)?.member.as_mut()
    }

    pub(super) fn members_of(&self, object: Entity) -> impl Iterator<Item = NodeKey> {
        self.by_object.get(&object).into_iter().flatten().copied()
    }

    pub(super) fn neighbours(&self, node: NodeKey) -> impl Iterator<Item = NodeKey> {
        self.nodes[node].bonds.iter().map(move |bond| self.bonds[*bond].other_end(node))
    }

    pub(super) fn add(&mut self, body: Entity, placed: PosedShape, member: Option<Member>) -> NodeKey {
        let object = member.as_ref().map(|member| member.breakable.object());
        let key = self.nodes.insert(Node { body, placed, member, bonds: Vec::new() });
        self.by_body.insert(body, key);
        object.into_iter().for_each(|object| _ = self.by_object.entry(object).or_default().insert(key));
        key
    }

    pub(super) fn add_bond(&mut self, bond: Bond) {
        let ends = bond.ends;
        let key = self.bonds.insert(bond);
        ends.into_iter().for_each(|end| self.nodes[end].bonds.push(key));
    }

    pub(super) fn remove_bond(&mut self, key: BondKey) {
        for end in self.bonds.remove(key).into_iter().flat_map(|bond| bond.ends) {
            let Some(node) = self.nodes.get_mut(end) else { continue };
            node.bonds.retain(|other| *other != key);
            self.disturbed.extend(node.member.is_some().then_some(end));
        }
    }

    pub(super) fn remove(&mut self, key: NodeKey) -> Option<Node> {
        let node = self.nodes.remove(key)?;
        self.by_body.remove(&node.body);
        if let Some(object) = node.member.as_ref().map(|member| member.breakable.object())
            && let Some(siblings) = self.by_object.get_mut(&object)
            && siblings.remove(&key)
            && siblings.is_empty()
        {
            self.by_object.remove(&object);
        }
        node.bonds.iter().for_each(|bond| self.remove_bond(*bond));
        Some(node)
    }

    /// Returns each island that contains one of these members, once. It finds them by flood fill.
    pub(super) fn islands(&self, seeds: impl IntoIterator<Item = NodeKey>) -> Vec<Island> {
        let (mut met, mut islands) = (SecondaryMap::new(), Vec::new());
        for seed in seeds {
            if self.member(seed).is_none() || met.insert(seed, ()).is_some() {
                continue;
            }
            let (mut island, mut next) = (Island { members: vec![seed], is_anchored: false }, 0);
            while let Some(&node) = island.members.get(next) {
                for neighbour in self.neighbours(node) {
                    if self.nodes[neighbour].member.is_none() {
                        island.is_anchored = true;
                    } else if met.insert(neighbour, ()).is_none() {
                        island.members.push(neighbour);
                    }
                }
                next += 1;
            }
            islands.push(island);
        }
        islands
    }
}
