use serde::{Deserialize, Serialize};
use shatterbench_assets::LoadOptions;

use crate::flag_values::positive;

/// What `run --mesh`, `bake` and `check` are told of the solid in a file. Each needs the argument `mesh`.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
pub(crate) struct SolidFlags {
    /// Read only this node of the file, with those under it
    #[arg(long, value_name = "NAME", requires = "mesh")]
    node: Option<String>,
    /// Make each open surface a wall this thick, in the mesh's units [default: cap rims, and give sheets 1% of their width]
    #[arg(long, value_name = "LENGTH", requires = "mesh", value_parser = positive)]
    thickness: Option<f64>,
    /// Make the mesh a shell with walls this thick, in its own units
    #[arg(long, value_name = "LENGTH", requires = "mesh", value_parser = positive)]
    hollow: Option<f64>,
}

impl SolidFlags {
    pub(crate) fn choices(&self) -> LoadOptions<'_> {
        LoadOptions { node: self.node.as_deref(), thickness: self.thickness, hollow: self.hollow }
    }
}
