//! PBR materials and their textures, whatever format they came from.

use glam::{Affine2, Vec2, Vec3, Vec4};

/// How a material is drawn, in glTF's metallic-roughness terms. A texture multiplies its factor.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PbrMaterial {
    /// The material's name in the file.
    pub name: String,
    /// Whether it stands in for a material that the file does not give.
    pub is_default: bool,
    /// Linear RGBA.
    pub base_colour: Vec4,
    /// From 0 to 1.
    pub metallic: f32,
    /// Perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// Linear RGB, times its strength.
    pub emissive: Vec3,
    /// What the alpha of the base colour does.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether it shows its base colour as it is, whatever the light.
    pub is_unlit: bool,
    /// For glass and the like.
    pub transmission: Option<Transmission>,
    /// sRGB.
    pub base_colour_texture: Option<Texture>,
    /// In tangent space, with green up.
    pub normal_texture: Option<Texture>,
    /// Roughness in green, metallic in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// In red.
    pub occlusion_texture: Option<Texture>,
    /// sRGB.
    pub emissive_texture: Option<Texture>,
}

impl PbrMaterial {
    /// One colour, not metallic. It blends if its alpha is under 1.
    pub fn plain(name: impl Into<String>, linear_rgba: impl Into<Vec4>, roughness: f32) -> Self {
        let base_colour = linear_rgba.into();
        Self {
            name: name.into(),
            is_default: false,
            base_colour,
            metallic: 0.0,
            roughness,
            emissive: Vec3::ZERO,
            alpha_mode: if base_colour.w < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            double_sided: false,
            is_unlit: false,
            transmission: None,
            base_colour_texture: None,
            normal_texture: None,
            metallic_roughness_texture: None,
            occlusion_texture: None,
            emissive_texture: None,
        }
    }

    /// Those that it has, the base colour's first.
    pub fn textures(&self) -> impl Iterator<Item = Texture> + use<> {
        let Self { base_colour_texture: base, normal_texture: normal, .. } = *self;
        [base, normal, self.metallic_roughness_texture, self.occlusion_texture, self.emissive_texture]
            .into_iter()
            .flatten()
    }

    /// Light grey, for faces with no material.
    pub(crate) fn stand_in(name: &str) -> Self {
        Self { is_default: true, ..Self::plain(name, [0.8, 0.8, 0.8, 1.0], 0.5) }
    }
}

/// Light that passes through a material, as in `KHR_materials_transmission`, `_ior` and `_volume`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Transmission {
    /// The share of the light that enters, from 0 to 1. The base colour tints it.
    pub factor: f32,
    /// The index of refraction.
    pub ior: f32,
    /// In the model's units. A thin wall, which bends no light, has 0.
    pub thickness: f32,
    /// The linear RGB that white light has become after `attenuation_distance`.
    pub attenuation_colour: Vec3,
    /// In the model's units. Infinite if no light is absorbed.
    pub attenuation_distance: f32,
}

impl Transmission {
    /// Clear glass with no thickness, which is glTF's default.
    pub fn thin_walled(factor: f32) -> Self {
        Self { factor, ior: 1.5, thickness: 0.0, attenuation_colour: Vec3::ONE, attenuation_distance: f32::INFINITY }
    }
}

/// What the alpha of a base colour does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// What has less alpha than this is not drawn.
    Mask(f32),
    /// It blends with what is behind.
    Blend,
}

/// An image, and how it is laid on a surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Texture {
    /// The index for [`Model::decode_image`](crate::Model::decode_image).
    pub image: usize,
    /// 0 for a surface's `uvs`, 1 for its `second_uvs`.
    pub uv_set: usize,
    /// Along U and along V.
    pub wrap: [Wrap; 2],
    /// From those UVs to the image.
    pub transform: UvTransform,
}

/// What lies past the edge of a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    Mirror,
    /// The pixel at the edge.
    Clamp,
}

impl Wrap {
    /// As a glTF sampler holds it.
    pub(crate) fn gl_number(self) -> u32 {
        match self {
            Self::Repeat => gltf::json::texture::REPEAT,
            Self::Mirror => gltf::json::texture::MIRRORED_REPEAT,
            Self::Clamp => gltf::json::texture::CLAMP_TO_EDGE,
        }
    }
}

/// Texture coordinates are scaled, turned and then moved, as in `KHR_texture_transform`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UvTransform {
    /// Added last.
    pub offset: Vec2,
    /// Counter-clockwise with V down.
    pub rotation_radians: f32,
    /// Applied first.
    pub scale: Vec2,
}

impl UvTransform {
    /// All three steps.
    pub fn matrix(self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, -self.rotation_radians, self.offset)
    }
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, rotation_radians: 0.0, scale: Vec2::ONE }
    }
}
