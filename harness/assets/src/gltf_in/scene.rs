//! The tree of nodes: which are shown, and where each stands.

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::accessor::Type;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::document::{Document, index, list};
use crate::error::AssetError;
use crate::limits::check_triangles;
use crate::model::Model;

pub(super) struct Scene {
    /// For every node of the file: a skin's joints may lie outside the scene.
    world: Vec<DMat4>,
    /// The nodes of the default scene, in the file's order.
    pub shown: Vec<usize>,
}

impl Scene {
    pub(super) fn new(document: &Document, model: &mut Model) -> Result<Self, AssetError> {
        let nodes = &document.nodes;
        let mut has_parent = vec![false; nodes.len()];
        for &child in nodes.iter().flat_map(children) {
            document.get("nodes", nodes, child)?;
            if std::mem::replace(&mut has_parent[child.value()], true) {
                return Err(document.damaged(&format!("nodes[{child}]"), "it has two parents, or is its own ancestor"));
            }
        }
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| !has_parent[node]).collect();
        let mut is_shown = vec![false; nodes.len()];
        for root in shown_roots(document, model)?.unwrap_or_else(|| roots.clone()) {
            is_shown[root] = true;
        }

        let mut world = vec![None; nodes.len()];
        let mut waiting: Vec<_> = roots.into_iter().map(|root| (root, DMat4::IDENTITY)).collect();
        while let Some((node, parent)) = waiting.pop() {
            let matrix = *world[node].insert(parent * local_matrix(&nodes[node]));
            for child in children(&nodes[node]) {
                is_shown[child.value()] |= is_shown[node];
                waiting.push((child.value(), matrix));
            }
        }
        let unreached = |node| document.damaged(&format!("nodes[{node}]"), "it or an ancestor is its own ancestor");
        let world = world.into_iter().enumerate().map(|(node, matrix)| matrix.ok_or_else(|| unreached(node)));
        let shown = (0..nodes.len()).filter(|&node| is_shown[node]).collect();
        Ok(Self { world: world.collect::<Result<_, _>>()?, shown })
    }

    /// Where a node's mesh stands: once, or once for each entry of `EXT_mesh_gpu_instancing`.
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

    /// For each joint, the matrix that takes a vertex bound to it into the world.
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

/// `None` if the file has no scene with nodes; then all its nodes are read.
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
