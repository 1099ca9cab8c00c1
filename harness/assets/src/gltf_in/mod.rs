//! Reads glTF 2.0, as JSON or as GLB.

mod accessor;
mod document;
mod draco;
mod extensions;
mod materials;
mod meshopt;
mod primitive;
mod scene;

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat3, DMat4};
use gltf::json::{self, Index};
use shatterbench_fracture::Surface;

use crate::error::AssetError;
use crate::files::Files;
use crate::layout::{Layout, Placement};
use crate::limits::{check_level_instances, check_level_triangles, check_triangles};
use crate::model::{Model, Node};
use crate::pbr::PbrMaterial;
use crate::selection::{drop_shrunk, scale_of, select};
use document::Document;
use primitive::{Pose, Primitive};
use scene::SceneGraph;

/// Reads each chosen node's mesh where the node puts it.
pub(crate) fn read(bytes: &[u8], wanted: Option<&str>, files: &mut Files, model: &mut Model) -> Result<(), AssetError> {
    let (document, scene, chosen) = open(bytes, wanted, files, model)?;
    let meshes = open_meshes(&document, &chosen, model)?;
    // All triangles are counted before any is read.
    let mut triangles = 0_usize;
    for &number in &chosen {
        if let each @ 1.. = count_triangles(meshes.of(&document.nodes[number])) {
            triangles = triangles.saturating_add(each.saturating_mul(scene.instances(&document, number)?.len()));
            check_triangles(triangles, &model.file)?;
        }
    }
    materials::read(&document, files, model);

    let (mut used, mut scales) = (HashSet::new(), Vec::new());
    for number in chosen {
        let (node, name) = (&document.nodes[number], scene.entries[number].name.clone());
        let primitives = meshes.of(node);
        if primitives.is_empty() {
            model.nodes.push(Node { name, surfaces: Vec::new() });
            scales.push(1.0);
            continue;
        }
        let joints = node.skin.map(|skin| scene.joints(&document, skin)).transpose()?.unwrap_or_default();
        let instances = scene.instances(&document, number)?;
        for (instance, &world) in instances.iter().enumerate() {
            let pose = Pose { world, joints: &joints, morph_weights: morph_weights(&document, node) };
            let surfaces = surfaces(&document, primitives, &pose, model)?;
            scale_new_materials(&surfaces, world, &mut used, model);
            let name = if instances.len() == 1 { name.clone() } else { format!("{name} {instance}") };
            model.nodes.push(Node { name, surfaces });
            // A skinned mesh follows its skin joints, whatever its own node's transform is.
            let transforms = if joints.is_empty() { &[world] } else { &joints[..] };
            scales.push(transforms.iter().map(|&it| scale_of(DMat3::from_mat4(it))).fold(0.0, f64::max));
        }
    }
    drop_shrunk(model, &scales, wanted);
    Ok(())
}

/// Reads each visible mesh once, in its own coordinates. A skinned mesh is read for each of its nodes, in world space.
pub(crate) fn read_layout(bytes: &[u8], files: &mut Files, model: &mut Model) -> Result<Layout, AssetError> {
    let (document, scene, chosen) = open(bytes, None, files, model)?;
    let meshes = open_meshes(&document, &chosen, model)?;
    materials::read(&document, files, model);

    let (mut used, mut known, mut placements, mut triangles) = (HashSet::new(), HashMap::new(), Vec::new(), 0_usize);
    for entry in chosen {
        let node = &document.nodes[entry];
        let (primitives, morph_weights) = (meshes.of(node), morph_weights(&document, node));
        let joints = node.skin.map(|skin| scene.joints(&document, skin)).transpose()?.unwrap_or_default();
        let weights: Vec<u32> = morph_weights.iter().map(|weight| weight.to_bits()).collect();
        let key = (node.mesh.map(|mesh| mesh.value()), weights, (!joints.is_empty()).then_some(entry));
        let mesh = *known.entry(key).or_insert(model.nodes.len());
        let instances = if joints.is_empty() { scene.instances(&document, entry)? } else { vec![DMat4::IDENTITY] };
        if mesh == model.nodes.len() {
            triangles = triangles.saturating_add(count_triangles(primitives));
            check_level_triangles(triangles, &model.file)?;
            let world = if joints.is_empty() { DMat4::IDENTITY } else { scene.world[entry] };
            let surfaces = surfaces(&document, primitives, &Pose { world, joints: &joints, morph_weights }, model)?;
            scale_new_materials(&surfaces, scene.world[entry], &mut used, model);
            model.nodes.push(Node { name: scene.entries[entry].name.clone(), surfaces });
        }
        check_level_instances(placements.len() + instances.len(), &model.file)?;
        placements.extend(instances.into_iter().map(|it| Placement { entry, mesh, world: DAffine3::from_mat4(it) }));
    }
    let extras = |entry: usize| document.json["nodes"][entry]["extras"].as_object().cloned().unwrap_or_default();
    let details = scene.world.iter().enumerate().map(|(entry, world)| (DAffine3::from_mat4(*world), extras(entry)));
    Ok(Layout { details: details.collect(), entries: scene.entries, placements })
}

/// Parses the file, chooses its nodes, and decompresses their meshes.
fn open(
    bytes: &[u8],
    wanted: Option<&str>,
    files: &mut Files,
    model: &mut Model,
) -> Result<(Document, SceneGraph, Vec<usize>), AssetError> {
    let mut document = Document::new(bytes, &model.file, files)?;
    if document.nodes.is_empty() {
        // The file is a library of meshes with no nodes, so give each mesh one.
        let node = |mesh| json::Node { mesh: Some(Index::new(mesh)), ..Default::default() };
        document.nodes = (0..document.meshes.len() as u32).map(node).collect();
    }
    let scene = SceneGraph::new(&document, wanted, model)?;
    let chosen = select(&scene.entries, wanted, model)?;
    draco::expand(&mut document, &chosen)?;
    model.has_units = true;
    Ok((document, scene, chosen))
}

/// The primitives of each mesh that a chosen node has, by the mesh's index.
struct OpenMeshes<'a>(Vec<Option<Vec<Primitive<'a>>>>);

impl<'a> OpenMeshes<'a> {
    fn of(&self, node: &json::Node) -> &[Primitive<'a>] {
        node.mesh.and_then(|mesh| self.0[mesh.value()].as_deref()).unwrap_or_default()
    }
}

fn open_meshes<'a>(document: &'a Document, chosen: &[usize], model: &mut Model) -> Result<OpenMeshes<'a>, AssetError> {
    let mut meshes: Vec<_> = document.meshes.iter().map(|_| None).collect();
    for index in chosen.iter().filter_map(|&node| document.nodes[node].mesh) {
        let mesh = document.get("meshes", &document.meshes, index)?;
        if meshes[index.value()].is_none() {
            let mut primitives = Vec::new();
            for (number, json) in mesh.primitives.iter().enumerate() {
                match Primitive::open(document, json, format!("meshes[{index}].primitives[{number}]"))? {
                    Some(primitive) => primitives.extend(Some(primitive).filter(|open| open.triangle_count() > 0)),
                    None => model.warn("points and lines were left out"),
                }
            }
            meshes[index.value()] = Some(primitives);
        }
    }
    Ok(OpenMeshes(meshes))
}

fn count_triangles(primitives: &[Primitive]) -> usize {
    primitives.iter().map(Primitive::triangle_count).fold(0, usize::saturating_add)
}

fn morph_weights<'a>(document: &'a Document, node: &'a json::Node) -> &'a [f32] {
    let of_mesh = || document.meshes.get(node.mesh?.value())?.weights.as_deref();
    node.weights.as_deref().or_else(of_mesh).unwrap_or_default()
}

fn surfaces(
    document: &Document,
    primitives: &[Primitive],
    pose: &Pose,
    model: &mut Model,
) -> Result<Vec<Surface>, AssetError> {
    let mut surfaces = Vec::new();
    for primitive in primitives {
        let mut surface = primitive.surface(pose)?;
        surface.material = Some(material(document, primitive, model)?);
        surfaces.extend(Some(surface).filter(|surface| !surface.triangles.is_empty()));
    }
    Ok(surfaces)
}

/// Scales the thickness of each material that is not yet in `used`. A thickness is in its mesh's units, so it takes the
/// scale of the first node that uses the material.
fn scale_new_materials(surfaces: &[Surface], world: DMat4, used: &mut HashSet<usize>, model: &mut Model) {
    for material in surfaces.iter().filter_map(|surface| surface.material).filter(|material| used.insert(*material)) {
        materials::scale_thickness(model, material, world.determinant().abs().cbrt() as f32);
    }
}

/// Returns the model's index of a primitive's material. Primitives with none share a default material, which is added
/// after the file's own.
fn material(document: &Document, primitive: &Primitive, model: &mut Model) -> Result<usize, AssetError> {
    let given = model.gltf_materials.len();
    match primitive.material() {
        Some(index) => document.get("materials", &model.gltf_materials, index).map(|_| index.value()),
        None => {
            model.materials.resize_with(given + 1, || PbrMaterial::default_grey("default"));
            Ok(given)
        }
    }
}
