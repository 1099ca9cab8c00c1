//! FBX materials in glTF's terms. ufbx maps each tool's own shaders to one set of properties.

use std::collections::HashMap;

use glam::{Vec3, dvec3};
use ufbx::{Material, MaterialMap, ShaderType};

use super::textures::{Textures, uv_set_of};
use crate::error::quoted;
use crate::files::Files;
use crate::model::Model;
use crate::pbr::{AlphaMode, PbrMaterial, Transmission};

#[derive(Default)]
pub(super) struct Materials {
    /// The model's index for each of the file's material IDs, with the UV set of each of its textures. Two meshes can
    /// hold the sets in different orders. `None` stands for faces with no material.
    numbers: HashMap<Option<(u32, Vec<usize>)>, usize>,
    textures: Textures,
}

impl Materials {
    /// Returns a material's index in the model, and adds it on first use. `mesh` has the UV sets that its textures
    /// name.
    pub(super) fn index_of(
        &mut self,
        material: Option<&Material>,
        mesh: &ufbx::Mesh,
        files: &mut Files,
        model: &mut Model,
    ) -> usize {
        let key = material.map(|material| {
            let textures = material.textures.iter().flat_map(|used| &used.texture.file_textures);
            (material.element.typed_id, textures.map(|texture| uv_set_of(texture, mesh)).collect())
        });
        *self.numbers.entry(key).or_insert_with(|| {
            let converted = match material {
                Some(material) => textured(material, &mut self.textures, mesh, files, model),
                None => PbrMaterial::default_grey("default"),
            };
            model.materials.push(converted);
            model.materials.len() - 1
        })
    }
}

fn untextured(material: &Material) -> PbrMaterial {
    let Material { pbr, features, .. } = material;
    let base = colour(&pbr.base_color, 0.8) * fraction(&pbr.base_factor, 1.0);
    let roughness = match features.roughness_as_glossiness.enabled {
        true => 1.0 - fraction(&pbr.glossiness, 0.5),
        false => fraction(&pbr.roughness, 0.5),
    };
    let mut converted = PbrMaterial::plain(&*material.element.name, base.extend(opacity(material)), roughness);
    converted.metallic = fraction(&pbr.metalness, 0.0);
    converted.emissive = colour(&pbr.emission_color, 0.0) * number(&pbr.emission_factor, 1.0).max(0.0);
    converted.double_sided = features.double_sided.enabled;
    converted.is_unlit = features.unlit.enabled;
    // In a Phong or Lambert material, this factor is only a part of the opacity.
    let factor = if features.pbr.enabled { fraction(&pbr.transmission_factor, 0.0) } else { 0.0 };
    let glass = Transmission::thin_walled(factor);
    converted.transmission =
        (factor > 0.0).then(|| Transmission { ior: number(&pbr.specular_ior, glass.ior).max(1.0), ..glass });
    converted
}

fn textured(
    material: &Material,
    textures: &mut Textures,
    mesh: &ufbx::Mesh,
    files: &mut Files,
    model: &mut Model,
) -> PbrMaterial {
    let Material { pbr, fbx, features, .. } = material;
    let mut converted = untextured(material);
    let mut load = |map: &MaterialMap| textures.load(source(map)?, mesh, files, model);
    converted.base_colour_texture = load(&pbr.base_color);
    converted.emissive_texture = load(&pbr.emission_color);
    converted.occlusion_texture = load(&pbr.ambient_occlusion);
    converted.normal_texture = load(&pbr.normal_map);
    let bump = converted.normal_texture.is_none().then(|| load(&fbx.bump)).flatten();
    // Phong materials other than Blender's hold a shininess map in the roughness slot.
    let has_roughness = features.pbr.enabled || material.shader_type == ShaderType::BlenderPhong;
    // ufbx moves the roughness of 3ds Max's inverted materials, with its texture, to `glossiness`.
    let is_glossiness = features.roughness_as_glossiness.enabled;
    let finish = if is_glossiness { &pbr.glossiness } else { &pbr.roughness };
    let [roughness, metallic] = [finish, &pbr.metalness].map(|map| has_roughness.then(|| load(map)).flatten());

    // In FBX a texture replaces its colour or factor. glTF multiplies the two, so the factor becomes 1.
    if converted.base_colour_texture.is_some() {
        converted.base_colour = Vec3::ONE.extend(converted.base_colour.w);
        let file = |map| source(map).map(|texture| texture.file_index);
        let opacities = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        if converted.alpha_mode == AlphaMode::Opaque && opacities.map(file).contains(&file(&pbr.base_color)) {
            converted.alpha_mode = AlphaMode::Mask(0.5);
        }
    }
    if converted.emissive_texture.is_some() {
        converted.emissive = Vec3::splat(number(&pbr.emission_factor, 1.0).max(0.0));
    }
    converted.metallic_roughness_texture = textures.pack(roughness, is_glossiness, metallic, model);
    if converted.metallic_roughness_texture.is_some() {
        converted.roughness = roughness.map_or(converted.roughness, |_| 1.0);
        converted.metallic = metallic.map_or(converted.metallic, |_| 1.0);
    }
    match bump {
        Some(bump) if model.images[bump.image].is_grey() => {
            model.warn(format!(
                "the bump map of {} holds heights, not normals, and was left out",
                quoted(&converted.name)
            ));
        }
        _ => converted.normal_texture = converted.normal_texture.or(bump),
    }
    converted
}

/// Returns the file texture of a material property. For a layered texture, that is the first layer.
fn source(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first().map(AsRef::as_ref)
}

fn opacity(material: &Material) -> f32 {
    let Material { pbr, fbx, features, element, .. } = material;
    let opacity = if pbr.opacity.has_value || features.pbr.enabled {
        fraction(&pbr.opacity, 1.0)
    } else if let Some(stated) = ufbx::find_prop(&element.props, "Opacity") {
        stated.value_vec4.x as f32
    } else {
        1.0 - fraction(&fbx.transparency_factor, 0.0) * colour(&fbx.transparency_color, 1.0).element_sum() / 3.0
    };
    // Exporters disagree on whether 0 is clear or opaque, and no artist means a wholly invisible material.
    if opacity > 0.0 { opacity.min(1.0) } else { 1.0 }
}

fn number(map: &MaterialMap, default: f32) -> f32 {
    Some(map.value_vec4.x as f32).filter(|number| map.has_value && number.is_finite()).unwrap_or(default)
}

fn fraction(map: &MaterialMap, default: f32) -> f32 {
    number(map, default).clamp(0.0, 1.0)
}

fn colour(map: &MaterialMap, default_grey: f32) -> Vec3 {
    let rgb = dvec3(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z).as_vec3();
    if map.has_value && rgb.is_finite() { rgb.clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::splat(default_grey) }
}
