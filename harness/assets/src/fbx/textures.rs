//! The images of an FBX file, embedded or beside it.

use std::collections::HashMap;

use glam::{DQuat, EulerRot, dvec2};
use image::imageops::{FilterType, resize};
use image::{Rgb, RgbImage, Rgba, RgbaImage};

use crate::error::quoted;
use crate::files::Files;
use crate::images::Image;
use crate::model::Model;
use crate::pbr::{Texture, UvTransform, Wrap};

/// The model's number for each image so far, so that each is made once.
#[derive(Default)]
pub(super) struct Textures {
    by_file: HashMap<(bool, u32), Result<usize, String>>,
    packed: HashMap<[Option<usize>; 2], Result<usize, String>>,
}

impl Textures {
    /// A texture that cannot be used gives a warning.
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
        let uv_set = mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set).unwrap_or(0);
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
        Some(Texture { image: image.ok()?, uv_set, wrap, transform: transform(texture) })
    }

    /// Two grey maps as the one that glTF has, laid as the first. A missing one is white.
    pub(super) fn pack(
        &mut self,
        roughness: Option<Texture>,
        metallic: Option<Texture>,
        model: &mut Model,
    ) -> Option<Texture> {
        let first = roughness.or(metallic)?;
        let sources = [roughness, metallic].map(|texture| texture.map(|texture| texture.image));
        let image = self.packed.entry(sources).or_insert_with(|| {
            let white = || Ok(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
            let [green, blue] = sources.map(|image| image.map_or_else(white, |image| model.decode_image(image)));
            let maps = [green.map_err(|error| error.cause)?, blue.map_err(|error| error.cause)?];
            let (width, height) = maps[usize::from(maps[1].len() > maps[0].len())].dimensions();
            let [green, blue] = maps.map(|map| resize(&map, width, height, FilterType::Triangle));
            let pixels = RgbImage::from_fn(width, height, |x, y| Rgb([u8::MAX, green[(x, y)][1], blue[(x, y)][2]]));
            model.images.push(Image::encode("metallic and roughness", &pixels)?);
            Ok(model.images.len() - 1)
        });
        let image = image.clone().map_err(|cause| model.warn(format!("a texture was left out: {cause}")));
        Some(Texture { image: image.ok()?, ..first })
    }
}

/// The file's transform acts on a V that runs up the image.
fn transform(texture: &ufbx::Texture) -> UvTransform {
    let (ufbx::Transform { rotation, scale, .. }, matrix) = (&texture.uv_transform, &texture.texture_to_uv);
    let offset = dvec2(matrix.m01 + matrix.m03, 1.0 - matrix.m11 - matrix.m13).as_vec2();
    let rotation_radians =
        DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).to_euler(EulerRot::ZYX).0 as f32;
    let scale = dvec2(scale.x, scale.y).as_vec2();
    let is_sound = offset.is_finite() && rotation_radians.is_finite() && scale.is_finite();
    if is_sound { UvTransform { offset, rotation_radians, scale } } else { UvTransform::default() }
}
