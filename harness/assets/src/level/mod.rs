//! Reads a file as a level: each mesh once, in its own coordinates, and the nodes that place the meshes.

mod instances;
mod naming;
mod parallel;
mod shape;
mod transforms;

use std::collections::HashMap;
use std::path::Path;

use glam::{DAffine3, DVec3};
use serde_json::{Map, Value};
use shatterbench_fracture::Bounds;

use crate::error::{AssetError, quoted};
use crate::format::Format;
use crate::layout::{Layout, Placement};
use crate::model::{Model, Node};
use crate::names::nearest_names;
use crate::read::{finish, open};
use crate::selection::{parents_first, scale_of, shrunk_among};
use crate::{fbx, gltf_in, shapes};
pub use instances::Instances;
pub use shape::Shape;

/// What a player would see of a file, with its tree of nodes and its instances kept.
///
/// A shape is a list of a level's nodes: a top node first, and then any of the nodes under it.
#[derive(Debug)]
pub struct Level {
    /// The level's meshes, materials, images, hash and warnings. Each of this model's nodes is one mesh, in the mesh's
    /// own coordinates.
    pub meshes: Model,
    /// The nodes that have a visible mesh or a descendant with one, each after its parent.
    pub nodes: Vec<LevelNode>,
    mesh_bounds: Vec<Bounds>,
    by_name: HashMap<String, usize>,
    /// Whether any node is away from the file's origin. If none is, positions were applied to the meshes' vertices.
    has_origins: bool,
}

/// A node of a [`Level`]. Each GPU instance of a glTF node is one.
#[derive(Debug)]
pub struct LevelNode {
    /// A name that is unique in the level, and one line of 1 to 64 characters. It is `name_in_file` if that qualifies.
    pub name: String,
    /// The name that the file gives the node.
    pub name_in_file: String,
    /// The parent's index in [`Level::nodes`].
    pub parent: Option<usize>,
    /// The node's glTF `extras`, or its user-defined FBX properties.
    pub properties: Map<String, Value>,
    mesh: Option<usize>,
    world: DAffine3,
}

impl LevelNode {
    /// Returns whether the node has triangles of its own, and is not only a group.
    pub fn has_mesh(&self) -> bool {
        self.mesh.is_some()
    }
}

impl Level {
    /// Reads a file once. Hidden nodes, collision meshes and lower levels of detail are left out, with one warning.
    ///
    /// # Errors
    ///
    /// Fails where [`Model::read`] does, and if a node's transform is not finite.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, AssetError> {
        let path = path.as_ref();
        let (mut meshes, layout) = read_layout(path)?;
        let mesh_bounds: Vec<Bounds> = meshes.nodes.iter().map(Node::bounds).collect();
        let mut layout = layout.unwrap_or_else(|| Layout::flat(&meshes));
        layout.placements.retain(|placement| !meshes.nodes[placement.mesh].surfaces.is_empty());
        if let Some(placement) = layout.placements.iter().find(|placement| !placement.world.is_finite()) {
            return Err(AssetError::new(
                format!("{}: {}", meshes.file, quoted(&layout.entries[placement.entry].name)),
                "its transform is not finite",
                "reset that object's transform in the modelling tool, and export again",
            ));
        }
        drop_shrunk(&mut layout, &mesh_bounds, &mut meshes);
        let first_copies = instances::first_copies(&meshes.nodes);
        layout.placements.iter_mut().for_each(|placement| placement.mesh = first_copies[placement.mesh]);
        let mut nodes = nodes_of(layout);
        naming::name_uniquely(&mut nodes);
        let by_name = nodes.iter().map(|node| node.name.clone()).zip(0..).collect();
        let has_origins = nodes.iter().any(|node| node.world.translation != DVec3::ZERO);
        Ok(Self { meshes, nodes, mesh_bounds, by_name, has_origins })
    }

    /// Returns the index of the node with this unique name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Lists a few of the nodes' names for a message, starting with the most similar to `text`.
    pub fn names_nearest_to(&self, text: &str) -> String {
        nearest_names(text, self.nodes.iter().map(|node| node.name.as_str()))
    }

    /// Returns the rotation and translation that put a shape where the file has it. Its scale is part of the shape.
    ///
    /// The translation is that of the top node's origin. It is that of the shape's centre if every node is at the
    /// file's origin, or if the top node's origin is further from the shape than the shape is long.
    pub fn pose_of(&self, shape: &[usize]) -> DAffine3 {
        let top = self.nodes[shape[0]].world;
        let pose = DAffine3::from_mat3_translation(transforms::rotation_of(top.matrix3), top.translation);
        let bounds = self.bounds_in(pose, shape);
        // An origin says nothing of the shape's place if the file has none, as in OBJ, or if it is further from the
        // shape's box than that box's diagonal.
        if self.has_origins && DVec3::ZERO.clamp(bounds.min, bounds.max).length() <= bounds.diagonal() {
            return pose;
        }
        pose * DAffine3::from_translation(bounds.centre())
    }

    /// Returns each mesh of a shape: its node, its index, and its transform into the local space of `pose`.
    fn parts_in(&self, pose: DAffine3, shape: &[usize]) -> impl Iterator<Item = (&LevelNode, usize, DAffine3)> {
        let from_world = pose.inverse();
        let nodes = shape.iter().map(|&node| &self.nodes[node]);
        nodes.filter_map(move |node| Some((node, node.mesh?, from_world * node.world)))
    }

    fn bounds_in(&self, pose: DAffine3, shape: &[usize]) -> Bounds {
        let parts = self.parts_in(pose, shape);
        Bounds::of(parts.flat_map(|(_, mesh, transform)| transforms::corners(&self.mesh_bounds[mesh], transform)))
    }
}

/// Reads a file's meshes and layout. A format without transforms has no layout: its meshes are in world space.
fn read_layout(path: &Path) -> Result<(Model, Option<Layout>), AssetError> {
    if let Some(built_in) = shapes::read(path) {
        return Ok((built_in?, None));
    }
    let (mut files, bytes, mut model) = open(path)?;
    let layout = match Format::of(path, &bytes)? {
        Format::Gltf => Some(gltf_in::read_layout(&bytes, &mut files, &mut model)?),
        Format::Fbx => Some(fbx::read_layout(&bytes, &mut files, &mut model)?),
        format => return Model::read_opened(path, format, (files, bytes, model), None).map(|model| (model, None)),
    };
    Ok((finish(model, files, None)?, layout))
}

/// Removes the instances that a tiny scale hides, with a warning.
fn drop_shrunk(layout: &mut Layout, mesh_bounds: &[Bounds], model: &mut Model) {
    let measure = |&Placement { entry, mesh, world }: &Placement| {
        let length = Bounds::of(transforms::corners(&mesh_bounds[mesh], world)).size().max_element();
        (layout.entries[entry].name.as_str(), length, scale_of(world.matrix3))
    };
    let measured: Vec<_> = layout.placements.iter().map(measure).collect();
    let mut is_shrunk = shrunk_among(&measured, None, model).into_iter();
    layout.placements.retain(|_| is_shrunk.next() == Some(false));
}

/// Returns a node for each instance, and for each group above one, parents first. Their unique names are left empty.
fn nodes_of(Layout { mut entries, mut details, placements }: Layout) -> Vec<LevelNode> {
    let mut placed = vec![Vec::new(); entries.len()];
    placements.iter().for_each(|placement| placed[placement.entry].push((Some(placement.mesh), placement.world)));
    entries.iter_mut().zip(&placed).for_each(|(entry, placed)| entry.has_mesh = !placed.is_empty());

    let (mut nodes, mut first_node_of) = (Vec::new(), vec![0; entries.len()]);
    for entry in parents_first(&entries) {
        let (world, properties) = std::mem::take(&mut details[entry]);
        let parent = entries[entry].parent.map(|parent| first_node_of[parent]);
        first_node_of[entry] = nodes.len();
        let as_group = placed[entry].is_empty().then_some((None, world));
        nodes.extend(placed[entry].iter().copied().chain(as_group).map(|(mesh, world)| LevelNode {
            name: String::new(),
            name_in_file: entries[entry].name.clone(),
            parent,
            properties: properties.clone(),
            mesh,
            world,
        }));
    }
    nodes
}
