use std::path::Path;

use shatterbench_fracture::{Mending, Repair, Solid};

use crate::error::AssetError;
use crate::model::Model;

/// A file's model, and the one solid that all its nodes make.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Asset {
    /// As it was read. Its warnings include the repairs.
    pub model: Model,
    /// In the file's units and place, with the model's numbers for materials.
    pub solid: Solid,
    /// What had to be done to close it.
    pub repairs: Vec<Repair>,
}

impl Asset {
    /// Reads a file and mends its mesh. Open sheets are given `thickness`, in the file's units.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or its mesh encloses no solid.
    pub fn load(path: impl AsRef<Path>, thickness: Option<f64>) -> Result<Self, AssetError> {
        let mut model = Model::read(path)?;
        let mut mending = Mending::default();
        mending.thickness = thickness;
        let surfaces = model.nodes.iter().flat_map(|node| node.surfaces.iter().cloned()).collect();
        let (solid, repairs) =
            Solid::new(surfaces, &mending).map_err(|error| AssetError::new(&model.file, &error, error.help()))?;
        model.warnings.extend(repairs.iter().map(|repair| format!("{}: {repair}", model.file)));
        Ok(Self { model, solid, repairs })
    }
}
