//! The tree of nodes: which are shown, and their world transforms.

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::accessor::Type;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::document::{Document, index, list};
use crate::error::AssetError;
use crate::limits::check_triangles;
use crate::model::Model;
use crate::selection::Entry;

pub(super) struct SceneGraph {
    /// The world transform of every node of the file, since a skin's joints may lie outside the scene.
    pub world: Vec<DMat4>,
    /// The name, parent and visibility of every node of the file.
    pub entries: Vec<Entry>,
}

impl SceneGraph {
    pub(super) fn new(document: &Document, wanted: Option<&str>, model: &mut Model) -> Result<Self, AssetError> {
        let nodes = &document.nodes;
        let mut entries = (0..nodes.len()).map(|node| entry(document, node)).collect::<Vec<_>>();
        for (parent, node) in nodes.iter().enumerate() {
            for &child in children(node) {
                document.get("nodes", nodes, child)?;
                if entries[child.value()].parent.replace(parent).is_some() {
                    return Err(
                        document.damaged(&format!("nodes[{child}]"), "it has two parents, or is its own ancestor")
                    );
                }
            }
        }
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| entries[node].parent.is_none()).collect();
        // A node that is asked for may be in any scene.
        let shown = if wanted.is_none() { shown_roots(document, model)? } else { None };
        for &root in shown.as_ref().unwrap_or(&roots) {
            entries[root].is_outside_scene = false;
        }

        let mut world = vec![None; nodes.len()];
        let mut waiting: Vec<_> = roots.into_iter().map(|root| (root, DMat4::IDENTITY)).collect();
        while let Some((node, parent)) = waiting.pop() {
            let matrix = *world[node].insert(parent * local_matrix(&nodes[node]));
            for child in children(&nodes[node]) {
                entries[child.value()].is_outside_scene &= entries[node].is_outside_scene;
                waiting.push((child.value(), matrix));
            }
        }
        let unreached = |node| document.damaged(&format!("nodes[{node}]"), "it or an ancestor is its own ancestor");
        let world = world.into_iter().enumerate().map(|(node, matrix)| matrix.ok_or_else(|| unreached(node)));
        mark_lower_levels(document, &mut entries);
        Ok(Self { world: world.collect::<Result<_, _>>()?, entries })
    }

    /// Returns the world transform of a node's mesh, or one for each entry of `EXT_mesh_gpu_instancing`.
    pub(super) fn instances(&self, document: &Document, node: usize) -> Result<Vec<DMat4>, AssetError> {
        let attributes = &document.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        let open = |name, kind| index(&attributes[name]).map(|at| Accessor::open(document, at, &[kind])).transpose();
        let (translations, scales) = (open("TRANSLATION", Type::Vec3)?, open("SCALE", Type::Vec3)?);
        let rotations = open("ROTATION", Type::Vec4)?.map(Accessor::into_fractions);
        let counts: Vec<_> = [&translations, &rotations, &scales].into_iter().flatten().map(|all| all.count).collect();
        let count = counts.first().copied().unwrap_or(1);
        let entry = format!("nodes[{node}]");
        if counts.iter().any(|&other| other != count) {
            return Err(document.damaged(&entry, "the lists of its instances differ in length"));
        }
        check_triangles(count, document.place(&entry))?;
        let instance = |at| {
            compose(
                scales.as_ref().map(|all| all.vec3(at)),
                rotations.as_ref().map(|all| DQuat::from_vec4(all.vec4(at))),
                translations.as_ref().map(|all| all.vec3(at)),
            )
        };
        Ok((0..count).map(|at| self.world[node] * instance(at)).collect())
    }

    /// Returns, for each joint of a skin, the matrix that takes a vertex bound to it into world space.
    pub(super) fn joints(&self, document: &Document, index: Index<json::Skin>) -> Result<Vec<DMat4>, AssetError> {
        let skin = document.get("skins", &document.skins, index)?;
        let inverses = skin.inverse_bind_matrices.map(|at| Accessor::open(document, at, &[Type::Mat4])).transpose()?;
        if inverses.as_ref().is_some_and(|inverses| inverses.count < skin.joints.len()) {
            return Err(document.damaged(&format!("skins[{index}]"), "it has fewer inverse bind matrices than joints"));
        }
        let joint = |(at, &node)| {
            let inverse = inverses.as_ref().map_or(DMat4::IDENTITY, |inverses| inverses.matrix(at));
            Ok(*document.get("nodes", &self.world, node)? * inverse)
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }
}

/// Returns a node's entry. The caller fills in its parent, and whether it is in the scene.
fn entry(document: &Document, number: usize) -> Entry {
    let node = &document.nodes[number];
    let mesh_name = || document.meshes.get(node.mesh?.value())?.name.clone();
    Entry {
        name: node.name.clone().or_else(mesh_name).unwrap_or_else(|| format!("node {number}")),
        has_mesh: node.mesh.is_some(),
        is_hidden: document.json["nodes"][number]["extensions"]["KHR_node_visibility"]["visible"] == false,
        is_outside_scene: true,
        ..Entry::default()
    }
}

/// Marks the lower levels of detail that `MSFT_lod` lists. They belong to the scene of the first level, though that
/// scene does not list them.
fn mark_lower_levels(document: &Document, entries: &mut [Entry]) {
    for (first, node) in list(&document.json["nodes"]).iter().enumerate() {
        let is_outside_scene = entries[first].is_outside_scene;
        for level in list(&node["extensions"]["MSFT_lod"]["ids"]).iter().filter_map(index::<json::Node>) {
            if let Some(entry) = entries.get_mut(level.value()).filter(|_| level.value() != first) {
                entry.is_lower_detail = true;
                entry.is_outside_scene &= is_outside_scene;
            }
        }
    }
}

/// Returns the root nodes of the default scene, or `None` if no scene has nodes, in which case all nodes are read.
fn shown_roots(document: &Document, model: &mut Model) -> Result<Option<Vec<usize>>, AssetError> {
    let scenes = list(&document.json["scenes"]);
    if scenes.iter().all(|scene| list(&scene["nodes"]).is_empty()) {
        return Ok(None);
    }
    let chosen = index::<json::Scene>(&document.json["scene"]).unwrap_or(Index::new(0));
    if scenes.len() > 1 {
        model.warn(format!("of its {} scenes, only the default one, scenes[{chosen}], was read", scenes.len()));
    }
    let root = |value| {
        let not_an_index = || document.damaged(&format!("scenes[{chosen}]"), "one of its `nodes` is not an index");
        let node = index::<json::Node>(value).ok_or_else(not_an_index)?;
        document.get("nodes", &document.nodes, node).map(|_| node.value())
    };
    list(&document.get("scenes", scenes, chosen)?["nodes"]).iter().map(root).collect::<Result<_, _>>().map(Some)
}

fn children(node: &json::Node) -> &[Index<json::Node>] {
    node.children.as_deref().unwrap_or_default()
}

fn local_matrix(node: &json::Node) -> DMat4 {
    let vector = |xyz: [f32; 3]| Vec3::from(xyz).as_dvec3();
    let rotation = node.rotation.map(|rotation| Quat::from_array(rotation.0).as_dquat());
    match node.matrix.map(|matrix| Mat4::from_cols_array(&matrix)) {
        // Some exporters write an identity matrix beside the translation that they mean.
        Some(matrix) if matrix != Mat4::IDENTITY => matrix.as_dmat4(),
        _ => compose(node.scale.map(vector), rotation, node.translation.map(vector)),
    }
}

fn compose(scale: Option<DVec3>, rotation: Option<DQuat>, translation: Option<DVec3>) -> DMat4 {
    // A rotation that was rounded is not quite of unit length, and would scale the mesh.
    let rotation = rotation.filter(|rotation| rotation.length() != 0.0).map_or(DQuat::IDENTITY, DQuat::normalize);
    DMat4::from_scale_rotation_translation(scale.unwrap_or(DVec3::ONE), rotation, translation.unwrap_or_default())
}
