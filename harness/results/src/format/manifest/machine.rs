//! The machine, the renderer and the build that the runs were measured with.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The machine that measured.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Host {
    /// The processor's name.
    pub cpu: String,
    /// Logical cores that the process could use.
    #[serde(default)]
    pub cores: usize,
    /// Physical cores.
    pub physical_cores: Option<usize>,
    /// Installed memory.
    pub memory_mb: Option<u64>,
    /// The operating system and its version.
    pub os: String,
    /// Whether the machine ran on battery, or `None` if that is unknown.
    pub on_battery: Option<bool>,
}

/// What draws the frames.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Renderer {
    /// A hardware adapter.
    Gpu,
    /// A rasteriser on the CPU.
    Software,
    /// wgpu's no-op backend: Bevy's CPU work runs, and nothing is drawn.
    #[default]
    None,
}

impl fmt::Display for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Gpu => "gpu",
            Self::Software => "software",
            Self::None => "none",
        })
    }
}

/// A graphics device. Its features and limits decide which path Bevy takes on the CPU.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Adapter {
    /// The adapter's name.
    pub name: String,
    /// Vulkan, Metal, DX12 or the no-op backend.
    pub backend: String,
    /// The driver and its version.
    pub driver: String,
    /// How much of mesh preprocessing Bevy leaves to the GPU.
    pub gpu_preprocessing: String,
    /// Whether the `gpu` phase is read from timestamp queries, and not from the time spent waiting.
    #[serde(default)]
    pub timestamps: bool,
    /// The enabled wgpu features.
    pub features: Vec<String>,
    /// The wgpu limits that Bevy chooses its paths by.
    pub limits: std::collections::BTreeMap<String, u64>,
}

/// How the binary was compiled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// `rustc --version`.
    pub compiler: String,
    /// The target triple.
    pub target: String,
    /// Cargo's `opt-level`.
    pub optimisation: String,
    /// Whether debug assertions were on.
    pub debug_assertions: bool,
    /// A fingerprint of the sources of the crates that a timed frame runs, if the build recorded one. A changed
    /// fingerprint is not a [`Difference`](crate::Difference), since folders are mostly compared across commits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

impl Build {
    /// Returns whether the build is unoptimised, which makes its times far too long.
    pub fn is_unoptimised(&self) -> bool {
        self.debug_assertions || ["0", "1"].contains(&self.optimisation.as_str())
    }
}
