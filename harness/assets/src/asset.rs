use std::path::Path;

use shatterbench_fracture::{Mending, Repair, Solid};

use crate::error::AssetError;
use crate::model::Model;
use crate::stopping::unless_stopped;
use crate::{cache, repairs};

/// A file's model, and the one solid that all its nodes make.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Asset {
    /// The model as it was read. Its warnings and routine repairs include those of the mending.
    pub model: Model,
    /// The mended solid, in the file's units and coordinates, with the model's material indices.
    pub solid: Solid,
    /// The repairs that closed the solid.
    pub repairs: Vec<Repair>,
}

/// Which part of a file becomes the solid, and how it is mended. Lengths are in the file's units.
#[derive(Debug, Clone, Copy, Default)]
pub struct LoadOptions<'a> {
    /// The node to take, with its descendants. `None` takes the whole file.
    pub node: Option<&'a str>,
    /// The thickness for open surfaces: see [`Mending::thickness`].
    pub thickness: Option<f64>,
    /// The wall thickness to which the solid is hollowed: see [`Mending::hollow`].
    pub hollow: Option<f64>,
}

impl Asset {
    /// Reads a file and mends its mesh.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, or its mesh has no area.
    pub fn load(path: impl AsRef<Path>, choices: LoadOptions) -> Result<Self, AssetError> {
        let mut model = Model::read_node(path, choices.node)?;
        let key = format!("{} {choices:?}", model.sha256);
        let (solid, repairs) = cache::get_or_mend(&key, || mend(&model, choices, &model.file))?;
        repairs::note(&mut model, &repairs);
        Ok(Self { model, solid, repairs })
    }
}

/// Makes one solid of all a model's surfaces. `place` names the model in an error.
pub(crate) fn mend(model: &Model, choices: LoadOptions, place: &str) -> Result<(Solid, Vec<Repair>), AssetError> {
    let mut mending = Mending::default();
    (mending.thickness, mending.hollow) = (choices.thickness, choices.hollow);
    let surfaces = model.nodes.iter().flat_map(|node| node.surfaces.iter().cloned()).collect();
    unless_stopped(place, move || Solid::new(surfaces, &mending))?
        .map_err(|error| AssetError::new(place, &error, error.help()))
}
