//! Lets a renderer with two UV channels, and one transform for a material, draw each texture with its own.

use glam::{Affine2, IVec2, Vec2, Vec4};
use image::{Rgba, RgbaImage};
use shatterbench_fracture::Surface;

use crate::error::AssetError;
use crate::model::Model;
use crate::pbr::{Texture, Wrap};

/// The longest side of a resampled image, in pixels. A square of that size takes 64 MB as RGBA.
const MAX_RESAMPLED_SIDE: f32 = 4096.0;

/// The two sets of UVs to draw a material with, when its textures differ in their transforms.
///
/// The transforms move into the vertices, which is exact for two of them. With more, some textures have to share
/// a channel. That channel then spans the UVs that the model uses, and their images are resampled to lie on it.
#[derive(Debug, Clone, PartialEq)]
pub struct UvChannels([Channel; 2]);

#[derive(Debug, Clone, PartialEq)]
struct Channel {
    textures: Vec<Texture>,
    uv_set: usize,
    from_uv_set: Affine2,
    is_resampled: bool,
}

impl UvChannels {
    /// Returns the channels for a material, or `None` if the model has no such material or all its textures share one
    /// transform.
    pub fn of(model: &Model, material: usize) -> Option<Self> {
        let textures: Vec<_> = model.materials.get(material)?.textures().collect();
        let first = *textures.first()?;
        if textures.iter().all(|texture| texture.transform == first.transform) {
            return None;
        }
        let has_one_set = textures.iter().all(|texture| texture.uv_set == first.uv_set);
        let goes_with_first = |texture: &Texture| match has_one_set {
            true => texture.transform == first.transform,
            false => texture.uv_set == first.uv_set,
        };
        let groups: [Vec<_>; 2] = textures.into_iter().partition(goes_with_first).into();
        Some(Self(groups.map(|textures| Channel::new(textures, model, material))))
    }

    /// Gives a surface of that material these channels in place of its two sets of UVs.
    pub fn apply(&self, surface: &mut Surface) {
        [surface.uvs, surface.second_uvs] = self
            .0
            .each_ref()
            .map(|channel| uvs(surface, channel.uv_set).map(|uv| channel.from_uv_set.transform_point2(uv)).collect());
    }

    /// Returns the channel, 0 or 1, that a texture of the material uses.
    pub fn channel(&self, texture: Texture) -> usize {
        usize::from(self.0[1].textures.contains(&texture))
    }

    /// Returns the image to draw, clamped at its edges, in place of the texture's own, or `None` if that needs no
    /// resampling.
    ///
    /// # Errors
    ///
    /// Fails if the texture's image cannot be decoded.
    pub fn resampled(&self, model: &Model, texture: Texture) -> Result<Option<RgbaImage>, AssetError> {
        let channel = &self.0[self.channel(texture)];
        if !channel.is_resampled {
            return Ok(None);
        }
        let source = model.decode_image(texture.image)?;
        let source_size = Vec2::new(source.width() as f32, source.height() as f32);
        let to_texels = Affine2::from_scale(source_size) * texture.transform.matrix() * channel.from_uv_set.inverse();
        let spans = Vec2::new(to_texels.x_axis.length(), to_texels.y_axis.length());
        let size = spans.round().max(Vec2::ONE).min(Vec2::splat(MAX_RESAMPLED_SIDE));
        let pixel = |x, y| {
            let centre = (Vec2::new(x as f32, y as f32) + 0.5) / size;
            bilinear(&source, to_texels.transform_point2(centre), texture.wrap)
        };
        Ok(Some(RgbaImage::from_fn(size.x as u32, size.y as u32, pixel)))
    }
}

impl Channel {
    /// Makes the channel for `textures`, of which there is at least one, and which all use the same set of UVs.
    fn new(textures: Vec<Texture>, model: &Model, material: usize) -> Self {
        /// The least extent of a channel in UV units, which keeps the matrix invertible where all UVs lie on a line.
        const MIN_SPAN: Vec2 = Vec2::splat(1e-4);
        let Texture { uv_set, transform, .. } = textures[0];
        if textures.iter().all(|texture| texture.transform == transform) {
            return Self { textures, uv_set, from_uv_set: transform.matrix(), is_resampled: false };
        }
        let surfaces = model.nodes.iter().flat_map(|node| &node.surfaces);
        let used =
            surfaces.filter(|surface| surface.material == Some(material)).flat_map(|surface| uvs(surface, uv_set));
        let bounds = used.map(|uv| (uv, uv)).reduce(|(low, high), (uv, _)| (low.min(uv), high.max(uv)));
        let (low, high) = bounds.unwrap_or_default();
        let from_uv_set = Affine2::from_scale((high - low).max(MIN_SPAN).recip()) * Affine2::from_translation(-low);
        Self { textures, uv_set, from_uv_set, is_resampled: true }
    }
}

/// Returns each vertex's UV in one set, or zeros if the surface lacks that set.
fn uvs(surface: &Surface, uv_set: usize) -> impl Iterator<Item = Vec2> {
    let stored = if uv_set == 0 { &surface.uvs } else { &surface.second_uvs };
    (0..surface.positions.len()).map(|vertex| stored.get(vertex).copied().unwrap_or_default())
}

/// Samples an image with bilinear filtering. `at` is in texels, from the image's corner.
fn bilinear(image: &RgbaImage, at: Vec2, [wrap_u, wrap_v]: [Wrap; 2]) -> Rgba<u8> {
    let (first, share) = ((at - 0.5).floor().as_ivec2(), (at - 0.5).fract_gl());
    let texel = |right, down| {
        let IVec2 { x, y } = first.saturating_add(IVec2::new(right, down));
        Vec4::from(image[(wrapped(x, image.width(), wrap_u), wrapped(y, image.height(), wrap_v))].0.map(f32::from))
    };
    let [upper, lower] = [0, 1].map(|down| texel(0, down).lerp(texel(1, down), share.x));
    Rgba(upper.lerp(lower, share.y).to_array().map(|channel| channel.round() as u8))
}

fn wrapped(texel: i32, side: u32, wrap: Wrap) -> u32 {
    let side = side.cast_signed();
    let inside = match wrap {
        Wrap::Repeat => texel.rem_euclid(side),
        Wrap::Mirror => texel.rem_euclid(2 * side).min(2 * side - 1 - texel.rem_euclid(2 * side)),
        Wrap::Clamp => texel.clamp(0, side - 1),
    };
    inside.cast_unsigned()
}
