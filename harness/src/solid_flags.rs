use serde::{Deserialize, Serialize};
use shatterbench_assets::LoadOptions;

use crate::flag_values::positive;

/// The options that `run --mesh`, `bake` and `check` take for making a solid of a file. Each needs the argument `mesh`.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
pub(crate) struct SolidFlags {
    /// Read only this node of the file, with those under it
    #[arg(long, value_name = "NAME", requires = "mesh")]
    node: Option<String>,
    /// Turn each open surface into a wall this thick, in the mesh's units [default: close the holes, and thicken a
    /// sheet by 1% of its width]
    #[arg(long, value_name = "LENGTH", requires = "mesh", value_parser = positive)]
    thickness: Option<f64>,
    /// Hollow the mesh out, leaving walls this thick, in the mesh's units
    #[arg(long, value_name = "LENGTH", requires = "mesh", value_parser = positive)]
    hollow: Option<f64>,
}

impl SolidFlags {
    pub(crate) fn choices(&self) -> LoadOptions<'_> {
        LoadOptions { node: self.node.as_deref(), thickness: self.thickness, hollow: self.hollow }
    }
}
