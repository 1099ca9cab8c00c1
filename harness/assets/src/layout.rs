//! What the reader of a format finds out about a level: its tree, and where each mesh stands.

use glam::DAffine3;
use serde_json::{Map, Value};

use crate::model::Model;
use crate::selection::Entry;

/// The nodes of a file whose meshes have been read once each, as the nodes of a model.
pub(crate) struct Layout {
    /// Every node of the file.
    pub entries: Vec<Entry>,
    /// Each entry's transform into the world, and its custom properties.
    pub details: Vec<(DAffine3, Map<String, Value>)>,
    /// The instances that a player sees.
    pub placements: Vec<Placement>,
}

/// One instance of a mesh.
pub(crate) struct Placement {
    pub entry: usize,
    /// An index of the model's nodes.
    pub mesh: usize,
    pub world: DAffine3,
}

impl Layout {
    /// The layout of a model whose nodes are in the world already.
    pub(crate) fn flat(model: &Model) -> Self {
        let placement = |number| Placement { entry: number, mesh: number, world: DAffine3::IDENTITY };
        Self {
            entries: model.nodes.iter().map(|node| Entry { name: node.name.clone(), ..Entry::default() }).collect(),
            details: vec![Default::default(); model.nodes.len()],
            placements: (0..model.nodes.len()).map(placement).collect(),
        }
    }
}
