//! A self-contained form of a glTF material's JSON: in each texture reference, `index` is an image of the model and
//! `sampler` is the sampler itself.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use crate::pbr::{AlphaMode, PbrMaterial, Texture, Transmission, UvTransform};

/// Visits each texture reference, and removes those for which `keep` is false. By glTF's convention
/// their keys end in `Texture`, so those of unknown extensions are found too.
pub(crate) fn retain_textures(value: &mut Value, keep: &mut impl FnMut(&mut Value) -> bool) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| retain_textures(entry, keep)),
        Value::Object(fields) => fields.retain(|key, field| {
            if key.ends_with("Texture") && field.get("index").is_some() {
                return keep(field);
            }
            if key != "extras" {
                retain_textures(field, keep);
            }
            true
        }),
        _ => {}
    }
}

pub(crate) fn uv_set(reference: &Value) -> usize {
    let overridden = reference["extensions"]["KHR_texture_transform"]["texCoord"].as_u64();
    overridden.or(reference["texCoord"].as_u64()).map_or(0, |set| usize::try_from(set).unwrap_or(usize::MAX))
}

pub(crate) fn from_pbr(pbr: &PbrMaterial) -> Value {
    let mut material = json!({
        "name": pbr.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": pbr.base_colour.clamp(Vec4::ZERO, Vec4::ONE).to_array(),
            "metallicFactor": pbr.metallic.clamp(0.0, 1.0),
            "roughnessFactor": pbr.roughness.clamp(0.0, 1.0),
        },
    });
    let strength = pbr.emissive.max_element();
    if strength > 0.0 {
        material["emissiveFactor"] = json!((pbr.emissive / strength.max(1.0)).max(Vec3::ZERO).to_array());
    }
    if strength > 1.0 {
        material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = strength.into();
    }
    match pbr.alpha_mode {
        AlphaMode::Opaque => {}
        AlphaMode::Mask(cutoff) => (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
        AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
    }
    if pbr.double_sided {
        material["doubleSided"] = true.into();
    }
    if pbr.is_unlit {
        material["extensions"]["KHR_materials_unlit"] = json!({});
    }
    if let Some(transmission) = pbr.transmission {
        add_transmission(&mut material["extensions"], transmission);
    }
    let textures = [
        (&["pbrMetallicRoughness", "baseColorTexture"][..], pbr.base_colour_texture),
        (&["pbrMetallicRoughness", "metallicRoughnessTexture"], pbr.metallic_roughness_texture),
        (&["normalTexture"], pbr.normal_texture),
        (&["occlusionTexture"], pbr.occlusion_texture),
        (&["emissiveTexture"], pbr.emissive_texture),
    ];
    for (keys, texture) in textures {
        if let Some(texture) = texture {
            *keys.iter().fold(&mut material, |value, key| &mut value[key]) = reference(texture);
        }
    }
    material
}

fn add_transmission(extensions: &mut Value, transmission: Transmission) {
    let Transmission { factor, ior, thickness, attenuation_colour, attenuation_distance } = transmission;
    extensions["KHR_materials_transmission"] = json!({ "transmissionFactor": factor });
    extensions["KHR_materials_ior"] = json!({ "ior": ior });
    if thickness > 0.0 {
        let volume = &mut extensions["KHR_materials_volume"];
        *volume = json!({ "thicknessFactor": thickness, "attenuationColor": attenuation_colour.to_array() });
        if attenuation_distance.is_finite() {
            volume["attenuationDistance"] = attenuation_distance.into();
        }
    }
}

fn reference(texture: Texture) -> Value {
    let transform = texture.transform;
    let [wrap_s, wrap_t] = texture.wrap.map(|wrap| wrap.gl_number());
    let sampler = json!({ "wrapS": wrap_s, "wrapT": wrap_t });
    let mut reference = json!({ "index": texture.image, "texCoord": texture.uv_set, "sampler": sampler });
    if transform != UvTransform::default() {
        reference["extensions"]["KHR_texture_transform"] = json!({
            "offset": transform.offset.to_array(),
            "rotation": transform.rotation_radians,
            "scale": transform.scale.to_array(),
        });
    }
    reference
}
