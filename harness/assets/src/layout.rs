//! What the reader of a format finds out about a level: its tree of nodes, and the instances of its meshes.

use glam::DAffine3;
use serde_json::{Map, Value};

use crate::model::Model;
use crate::selection::Entry;

/// A file's tree of nodes and its instances. The meshes themselves are read once each, as the nodes of a [`Model`].
pub(crate) struct Layout {
    /// Every node of the file.
    pub entries: Vec<Entry>,
    /// Each entry's world transform, and its custom properties.
    pub details: Vec<(DAffine3, Map<String, Value>)>,
    /// The instances that a player sees.
    pub placements: Vec<Placement>,
}

pub(crate) struct Placement {
    /// The index of the instance's node in [`Layout::entries`].
    pub entry: usize,
    /// The index of the instance's mesh in [`Model::nodes`].
    pub mesh: usize,
    pub world: DAffine3,
}

impl Layout {
    /// Returns the layout of a model whose nodes are already in world space.
    pub(crate) fn flat(model: &Model) -> Self {
        let placement = |number| Placement { entry: number, mesh: number, world: DAffine3::IDENTITY };
        Self {
            entries: model.nodes.iter().map(|node| Entry { name: node.name.clone(), ..Entry::default() }).collect(),
            details: vec![Default::default(); model.nodes.len()],
            placements: (0..model.nodes.len()).map(placement).collect(),
        }
    }
}
