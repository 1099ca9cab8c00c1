//! Converts a mesh file's material to Bevy's `StandardMaterial`.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use image::RgbaImage;
use shatterbench_assets::{self as assets, AssetError, Model, PbrMaterial, Texture, UvChannels, Wrap};

/// A cache of decoded images, by the model's hash, the image's index, the wrap modes, and whether the image is sRGB.
#[derive(Default)]
pub(super) struct ImageCache(HashMap<(String, usize, [Wrap; 2], bool), Handle<Image>>);

impl ImageCache {
    pub(super) fn of(
        &mut self,
        world: &mut World,
        model: &Model,
        texture: Texture,
        is_srgb: bool,
    ) -> Result<Handle<Image>, AssetError> {
        let key = (model.sha256.clone(), texture.image, texture.wrap, is_srgb);
        if !self.0.contains_key(&key) {
            self.0.insert(key.clone(), add_image(world, model.decode_image(texture.image)?, texture.wrap, is_srgb));
        }
        Ok(self.0[&key].clone())
    }
}

/// Converts a file's material. If `channels` is given, the result is for surfaces whose UVs were remapped by it.
/// `unit_m` is the metres in one of the model's units.
pub(super) fn to_standard_material(
    world: &mut World,
    images: &mut ImageCache,
    (model, unit_m): (&Model, f32),
    pbr: &PbrMaterial,
    channels: Option<&UvChannels>,
) -> Result<StandardMaterial, AssetError> {
    let mut image = |texture: Option<Texture>, is_srgb| {
        let of_texture = |texture| match channels.map_or(Ok(None), |channels| channels.resampled(model, texture))? {
            Some(pixels) => Ok(add_image(world, pixels, [Wrap::Clamp; 2], is_srgb)),
            None => images.of(world, model, texture, is_srgb),
        };
        texture.map(of_texture).transpose()
    };
    let channel = |texture: Option<Texture>| match texture
        .map(|texture| channels.map_or(texture.uv_set, |channels| channels.channel(texture)))
    {
        Some(1) => UvChannel::Uv1,
        _ => UvChannel::Uv0,
    };
    let shared_transform = pbr.textures().next().filter(|_| channels.is_none()).map(|texture| texture.transform);
    let mut material = StandardMaterial {
        base_color: LinearRgba::from_vec4(pbr.base_colour).into(),
        base_color_texture: image(pbr.base_colour_texture, true)?,
        base_color_channel: channel(pbr.base_colour_texture),
        emissive: LinearRgba::from_vec3(pbr.emissive),
        emissive_texture: image(pbr.emissive_texture, true)?,
        emissive_channel: channel(pbr.emissive_texture),
        metallic: pbr.metallic,
        perceptual_roughness: pbr.roughness,
        metallic_roughness_texture: image(pbr.metallic_roughness_texture, false)?,
        metallic_roughness_channel: channel(pbr.metallic_roughness_texture),
        normal_map_texture: image(pbr.normal_texture, false)?,
        normal_map_channel: channel(pbr.normal_texture),
        occlusion_texture: image(pbr.occlusion_texture, false)?,
        occlusion_channel: channel(pbr.occlusion_texture),
        alpha_mode: match pbr.alpha_mode {
            assets::AlphaMode::Opaque => AlphaMode::Opaque,
            assets::AlphaMode::Mask(cutoff) => AlphaMode::Mask(cutoff),
            assets::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: pbr.double_sided,
        cull_mode: (!pbr.double_sided).then_some(Face::Back),
        unlit: pbr.is_unlit,
        uv_transform: shared_transform.map_or(Affine2::IDENTITY, assets::UvTransform::matrix),
        ..default()
    };
    // Bevy runs its transmissive pass, with a copy of the frame, only while such a material is in view.
    if let Some(transmission) = pbr.transmission.filter(|_| !pbr.is_unlit) {
        // In glTF a metal lets no light through, and in Bevy it does.
        let dielectric = if pbr.metallic_roughness_texture.is_some() { 1.0 } else { 1.0 - pbr.metallic };
        material.specular_transmission = transmission.factor * dielectric;
        // Bevy gives a blended material no copy of the frame to refract, so its alpha becomes more transmission.
        if material.alpha_mode == AlphaMode::Blend {
            material.alpha_mode = AlphaMode::Opaque;
            material.specular_transmission = 1.0 - pbr.base_colour.w * (1.0 - material.specular_transmission);
        }
        material.ior = transmission.ior;
        material.thickness = transmission.thickness * unit_m;
        material.attenuation_color = LinearRgba::from_vec3(transmission.attenuation_colour).into();
        material.attenuation_distance = transmission.attenuation_distance * unit_m;
    }
    Ok(material)
}

fn add_image(world: &mut World, pixels: RgbaImage, wrap: [Wrap; 2], is_srgb: bool) -> Handle<Image> {
    let mut image = Image::from_dynamic(pixels.into(), is_srgb, RenderAssetUsages::RENDER_WORLD);
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    let sampler = ImageSamplerDescriptor { address_mode_u, address_mode_v, ..ImageSamplerDescriptor::linear() };
    image.sampler = ImageSampler::Descriptor(sampler);
    world.resource_mut::<Assets<Image>>().add(image)
}
