use std::path::Path;

use image::RgbaImage;
use serde_json::Value;
use shatterbench_fracture::{Bounds, Surface};

use crate::error::AssetError;
use crate::files::Files;
use crate::images::Image;
use crate::pbr::{PbrMaterial, Texture, UvTransform, Wrap};

/// The meshes and materials of a glTF, GLB, FBX, OBJ or STL file. The meshes need not be closed.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// The nodes, in the file's order. At least one has a triangle.
    pub nodes: Vec<Node>,
    /// The materials. Every surface's `material` is an index into this list.
    pub materials: Vec<PbrMaterial>,
    /// Warnings about what was left out or guessed. Each starts with the file's path.
    pub warnings: Vec<String>,
    /// The repairs that made no change that a player could see, each worded as a clause.
    pub routine_repairs: Vec<String>,
    /// The hexadecimal SHA-256 of every file that was read, in order, and of the name of the node that was asked for.
    /// [`Model::add_texture`] appends the hash of its image.
    pub sha256: String,
    /// Whether lengths are metres, as in glTF and FBX. OBJ and STL name no unit.
    pub has_units: bool,
    pub(crate) file: String,
    pub(crate) images: Vec<Image>,
    /// The JSON of a glTF file's materials, in the form that `material_json` describes.
    pub(crate) gltf_materials: Vec<Value>,
}

/// A glTF or FBX node with a mesh, an OBJ object or group, or an STL solid.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    /// The node's name in the file, or a generated one.
    pub name: String,
    /// The node's surfaces, in the file's world space.
    pub surfaces: Vec<Surface>,
}

impl Node {
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.surfaces.iter().flat_map(|surface| surface.positions.iter().copied()))
    }
}

impl Model {
    /// Returns the bounding box of all the model's vertices.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(
            self.nodes.iter().flat_map(|node| &node.surfaces).flat_map(|surface| surface.positions.iter().copied()),
        )
    }

    /// Counts the model's triangles as they were read, before any mending.
    pub fn triangle_count(&self) -> usize {
        self.nodes.iter().flat_map(|node| &node.surfaces).map(|surface| surface.triangles.len()).sum()
    }

    /// Guesses the length of the model's unit in metres. It is a millimetre if the model would otherwise be too large
    /// for a prop, and else 1. The size limit is higher for a format that specifies metres.
    pub fn likely_unit_m(&self) -> f64 {
        let most_metres = if self.has_units { 100.0 } else { 20.0 };
        if self.bounds().size().max_element() > most_metres { 0.001 } else { 1.0 }
    }

    /// Adds an image file as a texture that repeats over the first set of UVs. Its hash is appended to the model's.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, or is not an image.
    pub fn add_texture(&mut self, path: impl AsRef<Path>) -> Result<Texture, AssetError> {
        let name = path.as_ref().display().to_string();
        let (files, bytes) = Files::open(path.as_ref())?;
        let image = Image::new(&name, &bytes)
            .map_err(|cause| AssetError::new(&name, cause, "save the texture as PNG or JPEG"))?;
        self.images.push(image);
        self.sha256 += &files.sha256(None);
        if self.file.is_empty() {
            self.file = name;
        }
        Ok(Texture {
            image: self.images.len() - 1,
            uv_set: 0,
            wrap: [Wrap::Repeat; 2],
            transform: UvTransform::default(),
        })
    }

    /// Decodes the image with this index, as found in [`Texture::image`].
    ///
    /// # Errors
    ///
    /// Fails if there is no such image, or it is damaged after its header.
    pub fn decode_image(&self, index: usize) -> Result<RgbaImage, AssetError> {
        let image = self.image(index)?;
        image.decode().map_err(|cause| self.image_error(image, cause))
    }

    pub(crate) fn image(&self, index: usize) -> Result<&Image, AssetError> {
        let help = "use the `image` of a texture of this model";
        self.images.get(index).ok_or_else(|| AssetError::new(&self.file, format!("there is no image {index}"), help))
    }

    pub(crate) fn image_error(&self, image: &Image, cause: image::ImageError) -> AssetError {
        let cause = format!("the texture {} cannot be decoded: {cause}", crate::error::quoted(&image.name));
        AssetError::new(&self.file, cause, "save the texture again as PNG or JPEG")
    }

    /// Adds a warning unless it is a repeat. A damaged file can give one for each of its lines, so their number is
    /// capped.
    pub(crate) fn warn(&mut self, warning: impl std::fmt::Display) {
        const MAX_WARNINGS: usize = 50;
        let warning = match self.warnings.len() {
            ..MAX_WARNINGS => format!("{}: {warning}", self.file),
            _ => format!("{}: further warnings are left out", self.file),
        };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
