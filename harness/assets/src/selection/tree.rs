//! The nodes of a file of any format, without their geometry.

/// What a file says of one node.
#[derive(Default)]
pub(crate) struct Entry {
    pub name: String,
    /// The index of the parent's entry. No node is its own ancestor.
    pub parent: Option<usize>,
    pub has_mesh: bool,
    /// Whether the node's own flag hides it, whatever its ancestors' flags say.
    pub is_hidden: bool,
    /// Whether the format marks the node as a lower level of detail, whatever its name says.
    pub is_lower_detail: bool,
    /// Whether the node is outside the default scene. Such a node is read only when it or an ancestor is asked for.
    pub is_outside_scene: bool,
}

pub(super) struct Tree<'a> {
    pub entries: &'a [Entry],
    /// The nodes that have a mesh or a descendant with one, each after its parent.
    pub top_down: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(entries: &'a [Entry]) -> Self {
        let (mut is_listed, mut top_down) = (vec![false; entries.len()], Vec::new());
        for mesh in (0..entries.len()).filter(|&node| entries[node].has_mesh) {
            let first = top_down.len();
            let lineage = std::iter::successors(Some(mesh), |&node| entries[node].parent);
            top_down.extend(lineage.take_while(|&node| !std::mem::replace(&mut is_listed[node], true)));
            top_down[first..].reverse();
        }
        Self { entries, top_down }
    }
}
