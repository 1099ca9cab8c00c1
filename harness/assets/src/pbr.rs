//! PBR materials and their textures, whatever format they came from.

use glam::{Affine2, Vec2, Vec3, Vec4};

/// How a material is drawn, in glTF's metallic-roughness terms. A texture multiplies its factor.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PbrMaterial {
    /// The material's name in the file.
    pub name: String,
    /// Whether this is a default for a material that the file does not give.
    pub is_default: bool,
    /// The base colour, as linear RGBA.
    pub base_colour: Vec4,
    /// The metallic factor, from 0 to 1.
    pub metallic: f32,
    /// Perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// The emitted colour as linear RGB, multiplied by its strength.
    pub emissive: Vec3,
    /// What the alpha of the base colour does.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is drawn as it is, without lighting.
    pub is_unlit: bool,
    /// How light passes through the material, for glass and the like.
    pub transmission: Option<Transmission>,
    /// The texture of the base colour, in sRGB.
    pub base_colour_texture: Option<Texture>,
    /// The normal map, in tangent space with green up.
    pub normal_texture: Option<Texture>,
    /// The texture with roughness in its green channel, and metallic in its blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// The texture with ambient occlusion in its red channel.
    pub occlusion_texture: Option<Texture>,
    /// The texture of the emitted colour, in sRGB.
    pub emissive_texture: Option<Texture>,
}

impl PbrMaterial {
    /// Returns a non-metallic material of one colour. It blends if its alpha is under 1.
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

    /// Returns the material's textures, starting with that of the base colour.
    pub fn textures(&self) -> impl Iterator<Item = Texture> + use<> {
        let Self { base_colour_texture: base, normal_texture: normal, .. } = *self;
        [base, normal, self.metallic_roughness_texture, self.occlusion_texture, self.emissive_texture]
            .into_iter()
            .flatten()
    }

    /// Returns the light grey default for faces with no material.
    pub(crate) fn default_grey(name: &str) -> Self {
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
    /// The thickness of the volume, in the model's units. A thin wall, which bends no light, has 0.
    pub thickness: f32,
    /// The linear RGB that white light has become after `attenuation_distance`.
    pub attenuation_colour: Vec3,
    /// The distance over which light takes on `attenuation_colour`, in the model's units. Infinite if none is absorbed.
    pub attenuation_distance: f32,
}

impl Transmission {
    /// Returns clear glass with no thickness, which is glTF's default.
    pub fn thin_walled(factor: f32) -> Self {
        Self { factor, ior: 1.5, thickness: 0.0, attenuation_colour: Vec3::ONE, attenuation_distance: f32::INFINITY }
    }
}

/// What the alpha of a base colour does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    Opaque,
    /// Pixels with less alpha than this cutoff are not drawn.
    Mask(f32),
    /// The surface blends with what is behind it.
    Blend,
}

/// An image, and how it is laid on a surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Texture {
    /// The index for [`Model::decode_image`](crate::Model::decode_image).
    pub image: usize,
    /// The set of UVs to use: 0 for a surface's `uvs`, 1 for its `second_uvs`.
    pub uv_set: usize,
    /// The wrapping along U and along V.
    pub wrap: [Wrap; 2],
    /// The transform from the surface's UVs to the image.
    pub transform: UvTransform,
}

/// What lies past the edge of a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image repeats.
    Repeat,
    /// The image repeats, mirrored each time.
    Mirror,
    /// The pixels at the edge extend outward.
    Clamp,
}

impl Wrap {
    /// Returns the OpenGL constant for this mode, as a glTF sampler holds it.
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
    /// The translation, which is applied last.
    pub offset: Vec2,
    /// The rotation, counter-clockwise with V down.
    pub rotation_radians: f32,
    /// The scale, which is applied first.
    pub scale: Vec2,
}

impl UvTransform {
    /// Returns the scale, rotation and translation as one matrix.
    pub fn matrix(self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, -self.rotation_radians, self.offset)
    }
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, rotation_radians: 0.0, scale: Vec2::ONE }
    }
}
