use glam::{Vec2, Vec3, Vec4};

/// How a material is drawn, in glTF's metallic-roughness terms. A texture multiplies its factor.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Look {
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
    /// That of the base colour's texture.
    pub uv_transform: UvTransform,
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

impl Look {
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
            uv_transform: UvTransform::default(),
            base_colour_texture: None,
            normal_texture: None,
            metallic_roughness_texture: None,
            occlusion_texture: None,
            emissive_texture: None,
        }
    }

    /// Light grey, for faces with no material.
    pub(crate) fn stand_in(name: &str) -> Self {
        Self { is_default: true, ..Self::plain(name, [0.8, 0.8, 0.8, 1.0], 0.5) }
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Texture {
    /// The index for [`Model::decode_image`](crate::Model::decode_image).
    pub image: usize,
    /// 0 for a surface's `uvs`, 1 for its `second_uvs`.
    pub uv_set: usize,
    /// Along U and along V.
    pub wrap: [Wrap; 2],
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
    /// Counter-clockwise with V down: the matrix is `Affine2::from_angle(-rotation_radians)`.
    pub rotation_radians: f32,
    /// Applied first.
    pub scale: Vec2,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, rotation_radians: 0.0, scale: Vec2::ONE }
    }
}
