//! Reads each material in two forms: as PBR parameters to draw, and as JSON to write again with nothing lost.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::document::{Document, fetch, index, list};
use crate::error::quoted;
use crate::files::Files;
use crate::images::Image;
use crate::material_json::{retain_textures, uv_set};
use crate::model::Model;
use crate::pbr::{AlphaMode, PbrMaterial, Texture, Transmission, UvTransform, Wrap};

/// Adds all the file's materials to the model, at the indices that they have in the file.
pub(super) fn read(document: &Document, files: &mut Files, model: &mut Model) {
    let mut images = Images { document, files, numbers: HashMap::new() };
    for (number, material) in list(&document.json["materials"]).iter().enumerate() {
        let mut material = if material.is_object() { material.clone() } else { json!({}) };
        retain_textures(&mut material, &mut |reference| {
            let resolved = images.resolve(reference, model);
            resolved.map_err(|cause| model.warn(format!("a texture was left out: {cause}"))).is_ok()
        });
        model.materials.push(pbr(&material, number));
        model.gltf_materials.push(material);
    }
}

/// Scales a material's volume thickness. glTF gives it in the mesh's own space, so it has to follow the vertices into
/// world space.
pub(super) fn scale_thickness(model: &mut Model, material: usize, scale: f32) {
    let json = model.gltf_materials.get_mut(material);
    let Some(json) = json.and_then(|json| json.pointer_mut("/extensions/KHR_materials_volume/thicknessFactor")) else {
        return;
    };
    let thickness = Some(float(json, 0.0) * scale).filter(|thickness| thickness.is_finite()).unwrap_or(0.0).max(0.0);
    *json = thickness.into();
    if let Some(transmission) = &mut model.materials[material].transmission {
        transmission.thickness = thickness;
    }
}

struct Images<'a> {
    document: &'a Document,
    files: &'a mut Files,
    /// The model's index for each of the file's images that has been tried, or why that image cannot be used.
    numbers: HashMap<u64, Result<usize, String>>,
}

impl Images<'_> {
    /// Rewrites a texture reference to hold the model's image index and the sampler itself.
    fn resolve(&mut self, reference: &mut Value, model: &mut Model) -> Result<(), String> {
        if uv_set(reference) > 1 {
            return Err(format!("it uses TEXCOORD_{}, and only two UV sets are kept", uv_set(reference)));
        }
        let json = &self.document.json;
        let texture = entry(json, "textures", &reference["index"]);
        // Extensions offer the image in other formats, such as WebP.
        let alternatives = texture["extensions"].as_object().into_iter().flat_map(|extensions| extensions.values());
        let mut image = Err(format!("textures[{}] has no image", reference["index"]));
        for source in [texture].into_iter().chain(alternatives).filter_map(|alternative| alternative["source"].as_u64())
        {
            image = image.or_else(|_| self.image(source, model));
        }
        reference["index"] = image?.into();
        reference["sampler"] = entry(json, "samplers", &texture["sampler"]).clone();
        Ok(())
    }

    fn image(&mut self, source: u64, model: &mut Model) -> Result<usize, String> {
        let load = || {
            let json = entry(&self.document.json, "images", &source.into());
            let uri = json["uri"].as_str();
            let file_name = uri.filter(|uri| !uri.starts_with("data:")).and_then(|uri| uri.rsplit(['/', '\\']).next());
            let name = file_name.or(json["name"].as_str()).map_or_else(|| format!("image {source}"), String::from);
            let image = match (uri, index(&json["bufferView"])) {
                (Some(uri), _) => Image::new(&name, &fetch(uri, self.files).map_err(|error| error.cause)?),
                (None, Some(view)) => Image::new(&name, self.document.view_bytes(view).map_err(|error| error.cause)?),
                (None, None) => Err("it has no data".into()),
            };
            model.images.push(image.map_err(|cause| format!("{}: {cause}", quoted(&name)))?);
            Ok(model.images.len() - 1)
        };
        self.numbers.entry(source).or_insert_with(load).clone()
    }
}

/// Returns the entry of a top-level array at the index `number`, or JSON null if there is none.
fn entry<'a>(json: &'a Value, section: &str, number: &Value) -> &'a Value {
    &json[section][index::<()>(number).map_or(usize::MAX, |index| index.value())]
}

/// Converts a material's JSON. A value that is absent or of the wrong type gets glTF's default.
fn pbr(material: &Value, number: usize) -> PbrMaterial {
    let (pbr, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
    let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
    let (colour, colour_texture, metallic, roughness) = if glossy.is_object() {
        (&glossy["diffuseFactor"], &glossy["diffuseTexture"], 0.0, 1.0 - float(&glossy["glossinessFactor"], 1.0))
    } else {
        let (metallic, roughness) = (float(&pbr["metallicFactor"], 1.0), float(&pbr["roughnessFactor"], 1.0));
        (&pbr["baseColorFactor"], &pbr["baseColorTexture"], metallic, roughness)
    };
    let emissive_strength = float(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
    PbrMaterial {
        name: material["name"].as_str().map_or_else(|| format!("material {number}"), String::from),
        is_default: false,
        base_colour: floats(colour, 1.0).into(),
        metallic: metallic.clamp(0.0, 1.0),
        roughness: roughness.clamp(0.0, 1.0),
        emissive: Vec3::from(floats(&material["emissiveFactor"], 0.0)) * emissive_strength,
        alpha_mode: match material["alphaMode"].as_str() {
            Some("MASK") => AlphaMode::Mask(float(&material["alphaCutoff"], 0.5)),
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: material["doubleSided"] == true,
        is_unlit: extensions["KHR_materials_unlit"].is_object(),
        transmission: transmission(extensions),
        base_colour_texture: texture(colour_texture),
        normal_texture: texture(&material["normalTexture"]),
        metallic_roughness_texture: texture(&pbr["metallicRoughnessTexture"]),
        occlusion_texture: texture(&material["occlusionTexture"]),
        emissive_texture: texture(&material["emissiveTexture"]),
    }
}

fn transmission(extensions: &Value) -> Option<Transmission> {
    let factor = float(&extensions["KHR_materials_transmission"]["transmissionFactor"], 0.0).min(1.0);
    let (plain, volume) = (Transmission::thin_walled(factor), &extensions["KHR_materials_volume"]);
    let distance = float(&volume["attenuationDistance"], 0.0);
    (factor > 0.0).then(|| Transmission {
        factor,
        ior: float(&extensions["KHR_materials_ior"]["ior"], plain.ior).max(1.0),
        thickness: float(&volume["thicknessFactor"], plain.thickness).max(0.0),
        attenuation_colour: Vec3::from(floats(&volume["attenuationColor"], 1.0)).clamp(Vec3::ZERO, Vec3::ONE),
        attenuation_distance: if distance > 0.0 { distance } else { plain.attenuation_distance },
    })
}

fn texture(reference: &Value) -> Option<Texture> {
    let wrap = ["wrapS", "wrapT"].map(|axis| {
        let is_meant = |wrap: &Wrap| reference["sampler"][axis] == wrap.gl_number();
        [Wrap::Clamp, Wrap::Mirror].into_iter().find(is_meant).unwrap_or(Wrap::Repeat)
    });
    let transform = &reference["extensions"]["KHR_texture_transform"];
    let transform = UvTransform {
        offset: Vec2::from(floats(&transform["offset"], 0.0)),
        rotation_radians: float(&transform["rotation"], 0.0),
        scale: Vec2::from(floats(&transform["scale"], 1.0)),
    };
    Some(Texture { image: reference["index"].as_u64()? as usize, uv_set: uv_set(reference), wrap, transform })
}

fn float(value: &Value, default: f32) -> f32 {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
}

fn floats<const N: usize>(value: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|at| float(&value[at], default))
}
