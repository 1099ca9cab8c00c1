//! Reads glTF 2.0, as JSON or as GLB.

mod accessor;
mod document;
mod draco;
mod extensions;
mod materials;
mod meshopt;
mod primitive;
mod scene;

use std::collections::HashSet;

use glam::DMat3;
use gltf::json::{self, Index};

use crate::error::AssetError;
use crate::files::Files;
use crate::limits::check_triangles;
use crate::model::{Model, Node};
use crate::pbr::PbrMaterial;
use crate::selection::{drop_shrunk, scale_of, select};
use document::Document;
use primitive::{Pose, Primitive};
use scene::Scene;

pub(crate) fn read(bytes: &[u8], wanted: Option<&str>, files: &mut Files, model: &mut Model) -> Result<(), AssetError> {
    let mut document = Document::new(bytes, &model.file, files)?;
    if document.nodes.is_empty() {
        // A library of meshes, with nothing placed.
        let node = |mesh| json::Node { mesh: Some(Index::new(mesh)), ..Default::default() };
        document.nodes = (0..document.meshes.len() as u32).map(node).collect();
    }
    let scene = Scene::new(&document, wanted, model)?;
    let chosen = select(&scene.entries, wanted, model)?;
    draco::expand(&mut document, &chosen)?;
    let meshes = open_meshes(&document, &scene, &chosen, model)?;
    model.has_units = true;
    materials::read(&document, files, model);

    let (mut used, mut scales) = (HashSet::new(), Vec::new());
    for number in chosen {
        let node = &document.nodes[number];
        let Some(mesh) = node.mesh else { continue };
        let (primitives, mesh) = (meshes[mesh.value()].as_deref().unwrap_or_default(), &document.meshes[mesh.value()]);
        let name = scene.entries[number].name.clone();
        if primitives.is_empty() {
            model.nodes.push(Node { name, surfaces: Vec::new() });
            scales.push(1.0);
            continue;
        }
        let joints = node.skin.map(|skin| scene.joints(&document, skin)).transpose()?.unwrap_or_default();
        let morph_weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let instances = scene.instances(&document, number)?;
        for (instance, &world) in instances.iter().enumerate() {
            let mut surfaces = Vec::new();
            for primitive in primitives {
                let mut surface = primitive.surface(&Pose { world, joints: &joints, morph_weights })?;
                let material = material(&document, primitive, model)?;
                if used.insert(material) {
                    materials::scale_thickness(model, material, world.determinant().abs().cbrt() as f32);
                }
                surface.material = Some(material);
                surfaces.extend(Some(surface).filter(|surface| !surface.triangles.is_empty()));
            }
            let name = if instances.len() == 1 { name.clone() } else { format!("{name} {instance}") };
            model.nodes.push(Node { name, surfaces });
            // A skinned mesh follows its joints, whatever its own node's transform is.
            let transforms = if joints.is_empty() { &[world] } else { &joints[..] };
            scales.push(transforms.iter().map(|&it| scale_of(DMat3::from_mat4(it))).fold(0.0, f64::max));
        }
    }
    drop_shrunk(model, &scales, wanted);
    Ok(())
}

/// The primitives of the mesh of each chosen node. All triangles are counted before any is read.
fn open_meshes<'a>(
    document: &'a Document,
    scene: &Scene,
    chosen: &[usize],
    model: &mut Model,
) -> Result<Vec<Option<Vec<Primitive<'a>>>>, AssetError> {
    let mut meshes: Vec<_> = document.meshes.iter().map(|_| None).collect();
    let mut triangles = 0_usize;
    for &node in chosen {
        let Some(index) = document.nodes[node].mesh else { continue };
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
        let each = meshes[index.value()].iter().flatten().map(Primitive::triangle_count).fold(0, usize::saturating_add);
        if each > 0 {
            triangles = triangles.saturating_add(each.saturating_mul(scene.instances(document, node)?.len()));
            check_triangles(triangles, &model.file)?;
        }
    }
    Ok(meshes)
}

/// The stand-in for primitives with no material follows the file's own.
fn material(document: &Document, primitive: &Primitive, model: &mut Model) -> Result<usize, AssetError> {
    let given = model.gltf_materials.len();
    match primitive.material() {
        Some(index) => document.get("materials", &model.gltf_materials, index).map(|_| index.value()),
        None => {
            model.materials.resize_with(given + 1, || PbrMaterial::stand_in("default"));
            Ok(given)
        }
    }
}
