//! The materials that the pieces use, with their textures, samplers and images.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::error::AssetError;
use crate::material_json::{from_pbr, retain_textures, uv_set};
use crate::model::Model;
use crate::pbr::PbrMaterial;

#[derive(Clone, Copy)]
pub(super) struct WrittenMaterial {
    pub index: usize,
    /// How many sets of texture coordinates its primitives must have.
    pub uv_sets: usize,
}

#[derive(Default)]
pub(super) struct WrittenMaterials {
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    /// The source model's index of each image that is to be embedded.
    images: Vec<usize>,
    written: HashMap<Option<usize>, WrittenMaterial>,
}

impl WrittenMaterials {
    /// Adds a surface's material unless it is there already. Returns `None` if the source has no such material.
    pub(super) fn add(
        &mut self,
        material: Option<usize>,
        source: &Model,
        inside: &PbrMaterial,
    ) -> Option<WrittenMaterial> {
        if let Some(&written) = self.written.get(&material) {
            return Some(written);
        }
        let pbr = material.map_or(Some(inside), |index| source.materials.get(index))?;
        let original = material.and_then(|index| source.gltf_materials.get(index));
        let mut json = original.cloned().unwrap_or_else(|| from_pbr(pbr));
        let mut uv_sets = 0;
        retain_textures(&mut json, &mut |reference| {
            uv_sets = uv_sets.max(uv_set(reference) + 1);
            let Some(image) = reference["index"].as_u64() else { return false };
            let mut texture = json!({ "source": find_or_push(&mut self.images, image as usize) });
            if let Some(sampler @ Value::Object(_)) = reference.as_object_mut().and_then(|all| all.remove("sampler")) {
                texture["sampler"] = find_or_push(&mut self.samplers, sampler).into();
            }
            reference["index"] = find_or_push(&mut self.textures, texture).into();
            true
        });
        let written = WrittenMaterial { index: self.materials.len(), uv_sets };
        self.materials.push(json);
        self.written.insert(material, written);
        Some(written)
    }

    pub(super) fn embed_images(&self, source: &Model, buffer: &mut Buffer) -> Result<Vec<Value>, AssetError> {
        let embed = |&index: &usize| {
            let image = source.image(index)?;
            let (bytes, media_type) = image.for_gltf().map_err(|cause| source.image_error(image, cause))?;
            let view = buffer.add_view(bytes.iter().copied());
            Ok(json!({ "name": image.name, "mimeType": media_type, "bufferView": view }))
        };
        self.images.iter().map(embed).collect()
    }

    pub(super) fn extensions_used(&self) -> Vec<Value> {
        let mut names = BTreeSet::new();
        self.materials.iter().chain(&self.samplers).for_each(|entry| find_extensions(entry, &mut names));
        names.into_iter().map(Value::from).collect()
    }
}

fn find_or_push<T: PartialEq>(list: &mut Vec<T>, entry: T) -> usize {
    list.iter().position(|other| *other == entry).unwrap_or_else(|| {
        list.push(entry);
        list.len() - 1
    })
}

fn find_extensions<'a>(value: &'a Value, names: &mut BTreeSet<&'a str>) {
    for (key, field) in value.as_object().into_iter().flatten().filter(|&(key, _)| key != "extras") {
        if key == "extensions" {
            names.extend(field.as_object().into_iter().flatten().map(|(name, _)| name.as_str()));
        }
        find_extensions(field, names);
    }
}
