//! Hands a file to the reader of its format.

use std::path::Path;

use crate::error::{AssetError, quoted};
use crate::files::Files;
use crate::format::Format;
use crate::model::Model;
use crate::names::has_lost_letters;
use crate::{completion, fbx, gltf_in, obj, selection, shapes, stl};

impl Model {
    /// Reads what a player would see of a file, with the buffers, materials and textures that it names.
    /// Hidden nodes, collision meshes and lower levels of detail are left out, with one warning.
    ///
    /// # Errors
    ///
    /// Fails if the geometry cannot be read in full. A missing texture or material library is only a warning.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, AssetError> {
        Self::read_node(path, None)
    }

    /// Reads as [`Model::read`] does, but only the node of this name and its descendants, where the file puts them.
    /// That node is read even if it would be left out.
    ///
    /// # Errors
    ///
    /// Fails where [`Model::read`] does, and if no node of that name holds a mesh. That error lists the nearest names.
    pub fn read_node(path: impl AsRef<Path>, node: Option<&str>) -> Result<Self, AssetError> {
        let path = path.as_ref();
        if let Some(built_in) = shapes::read(path) {
            let mut model = built_in?;
            return selection::retain(&mut model, node).map(|()| model);
        }
        let (files, bytes, model) = open(path)?;
        Self::read_opened(path, Format::of(path, &bytes)?, (files, bytes, model), node)
    }

    pub(crate) fn read_opened(
        path: &Path,
        format: Format,
        (mut files, bytes, mut model): (Files, Vec<u8>, Self),
        node: Option<&str>,
    ) -> Result<Self, AssetError> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        match format {
            Format::Gltf => gltf_in::read(&bytes, node, &mut files, &mut model)?,
            Format::Fbx => fbx::read(&bytes, node, &mut files, &mut model)?,
            Format::Obj => {
                obj::read(&bytes, &stem, &mut files, &mut model)?;
                selection::retain(&mut model, node)?;
            }
            Format::Stl => {
                stl::read(bytes, &stem, &mut model)?;
                selection::retain(&mut model, node)?;
            }
        }
        finish(model, files, node)
    }
}

/// Reads a model's main file, and starts a model for it.
pub(crate) fn open(path: &Path) -> Result<(Files, Vec<u8>, Model), AssetError> {
    let (files, bytes) = Files::open(path)?;
    Ok((files, bytes, Model { file: path.display().to_string(), ..Model::default() }))
}

/// Checks the model that a format's reader has made, and makes its surfaces fit to draw.
pub(crate) fn finish(mut model: Model, files: Files, node: Option<&str>) -> Result<Model, AssetError> {
    if model.nodes.iter().all(|node| node.surfaces.is_empty()) {
        let help = "export a mesh with faces; points, lines and curves enclose nothing";
        return Err(AssetError::new(&model.file, "the file has no triangles", help));
    }
    let mut names = model.nodes.iter().map(|node| &node.name).chain(model.materials.iter().map(|it| &it.name));
    if let Some(name) = names.find(|name| has_lost_letters(name)).map(|name| quoted(name)) {
        model.warn(format!(
            "the name {name} is not UTF-8, and names that differ only in such letters count as one; save the \
                 model's files as UTF-8"
        ));
    }
    completion::complete(&mut model)?;
    model.sha256 = files.sha256(node);
    Ok(model)
}
