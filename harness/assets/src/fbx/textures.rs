//! The images of an FBX file, embedded or beside it.

use std::collections::HashMap;

use glam::{DAffine2, dvec2};
use image::imageops::{FilterType, invert, resize};
use image::{Rgb, RgbImage, Rgba, RgbaImage};

use crate::error::quoted;
use crate::files::Files;
use crate::images::Image;
use crate::model::Model;
use crate::pbr::{Texture, UvTransform, Wrap};

/// The key of a packed texture: the roughness and metallic images, and whether the first holds glossiness.
type PackedMaps = ([Option<usize>; 2], bool);

/// The model's index of each image that has been read or packed so far, so that each is made once.
#[derive(Default)]
pub(super) struct Textures {
    by_file: HashMap<(bool, u32), Result<usize, String>>,
    packed: HashMap<PackedMaps, Result<usize, String>>,
}

impl Textures {
    /// Converts a texture, and adds its image to the model on first use. An unusable texture gives a warning and
    /// `None`.
    pub(super) fn load(
        &mut self,
        texture: &ufbx::Texture,
        mesh: &ufbx::Mesh,
        files: &mut Files,
        model: &mut Model,
    ) -> Option<Texture> {
        let paths = [&*texture.relative_filename, &*texture.absolute_filename];
        let path = paths.into_iter().find(|path| !path.is_empty()).unwrap_or(&texture.element.name);
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let read = || {
            let image = if texture.content.is_empty() {
                let path = paths.into_iter().find_map(|path| files.find(path)).ok_or("it was not found")?;
                Image::new(name, &files.read(&path).map_err(|error| error.cause)?)
            } else {
                Image::new(name, &texture.content)
            };
            model.images.push(image?);
            Ok(model.images.len() - 1)
        };
        let uv_set = uv_set_of(texture, mesh);
        let file = (texture.has_file, if texture.has_file { texture.file_index } else { texture.element.typed_id });
        let image = match uv_set {
            0 | 1 => self.by_file.entry(file).or_insert_with(read).clone(),
            _ => Err(format!("it uses the UV set {}, and only the first two are kept", quoted(&texture.uv_set))),
        };
        let image = image.map_err(|cause| model.warn(format!("the texture {} was left out: {cause}", quoted(name))));
        let wrap = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
            ufbx::WrapMode::Repeat => Wrap::Repeat,
            ufbx::WrapMode::Clamp => Wrap::Clamp,
        });
        let (image, (transform, is_sheared)) = (image.ok()?, transform(texture));
        if is_sheared {
            model.warn(format!("the texture {} is sheared, and is drawn without its shear", quoted(name)));
        }
        Some(Texture { image, uv_set, wrap, transform })
    }

    /// Packs grey roughness and metallic maps into glTF's single texture, with the UV mapping of the first that exists.
    /// A missing map is white, and a glossiness map is inverted to give roughness.
    pub(super) fn pack(
        &mut self,
        roughness: Option<Texture>,
        is_glossiness: bool,
        metallic: Option<Texture>,
        model: &mut Model,
    ) -> Option<Texture> {
        let first = roughness.or(metallic)?;
        let sources = [roughness, metallic].map(|texture| texture.map(|texture| texture.image));
        let image = self.packed.entry((sources, is_glossiness)).or_insert_with(|| {
            let white = || Ok(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
            let [green, blue] = sources.map(|image| image.map_or_else(white, |image| model.decode_image(image)));
            let maps = [green.map_err(|error| error.cause)?, blue.map_err(|error| error.cause)?];
            let (width, height) = maps[usize::from(maps[1].len() > maps[0].len())].dimensions();
            let [mut green, blue] = maps.map(|map| resize(&map, width, height, FilterType::Triangle));
            if is_glossiness && roughness.is_some() {
                invert(&mut green);
            }
            let pixels = RgbImage::from_fn(width, height, |x, y| Rgb([u8::MAX, green[(x, y)][1], blue[(x, y)][2]]));
            model.images.push(Image::encode("metallic and roughness", &pixels)?);
            Ok(model.images.len() - 1)
        });
        let image = image.clone().map_err(|cause| model.warn(format!("a texture was left out: {cause}")));
        Some(Texture { image: image.ok()?, ..first })
    }
}

/// Returns the index of the mesh's UV set that a texture names. A texture that names none of them uses the first.
pub(super) fn uv_set_of(texture: &ufbx::Texture, mesh: &ufbx::Mesh) -> usize {
    mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set).unwrap_or(0)
}

/// Returns the transform from UVs to the image, and whether it has a shear, which a [`UvTransform`] cannot hold. The
/// file's own scale, rotation and translation place the image among the UVs, so this is their inverse.
fn transform(texture: &ufbx::Texture) -> (UvTransform, bool) {
    /// The largest cosine between the image's axes that counts as rounding and not as shear.
    const MAX_AXIS_COSINE: f64 = 1e-3;
    let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = texture.uv_to_texture;
    // The file's V runs up the image.
    let flip = DAffine2::from_cols(dvec2(1.0, 0.0), dvec2(0.0, -1.0), dvec2(0.0, 1.0));
    let to_image = flip * DAffine2::from_cols_array(&[m00, m10, m01, m11, m03, m13]) * flip;
    let (u, v) = (to_image.matrix2.x_axis, to_image.matrix2.y_axis);
    let (offset, scale) = (to_image.translation.as_vec2(), dvec2(u.length(), u.normalize().perp_dot(v)).as_vec2());
    if !(offset.is_finite() && scale.is_finite()) {
        return (UvTransform::default(), false);
    }
    let is_sheared = u.dot(v).abs() > MAX_AXIS_COSINE * u.length() * v.length();
    (UvTransform { offset, rotation_radians: -u.to_angle() as f32, scale }, is_sheared)
}
