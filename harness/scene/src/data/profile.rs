//! Profiles of target machines.

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::lists::exactly;

/// The keys that only a profile has, and a scene does not.
pub(crate) const OWN_KEYS: [&str; 9] =
    ["target_fps", "threads", "paced", "slowdown", "resolution", "msaa", "shadows", "headroom_ms", "calibration"];

/// The machine that a run stands for, and the frame rate that it has to hold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The file format's version.
    #[serde(default = "first_format")]
    pub format: u32,
    /// The profile's name in results.
    #[serde(default)]
    pub name: String,
    /// A one-line description, which `list` prints.
    #[serde(default)]
    pub description: String,
    /// The frame rate to hold.
    pub target_fps: f64,
    /// The time that the rest of the game leaves free in each frame, in milliseconds.
    pub headroom_ms: Option<f64>,
    /// The number of threads that the engine may use.
    #[serde(default)]
    pub threads: Threads,
    /// Whether frames start 1/60 s apart instead of back to back. If the key is absent, a job is paced when it has work
    /// on another thread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paced: Option<bool>,
    /// The emulated slowdown of each phase.
    #[serde(default)]
    pub slowdown: Slowdown,
    /// The picture's width and height, in pixels.
    #[serde(default = "full_hd", deserialize_with = "exactly")]
    pub resolution: [u32; 2],
    /// The number of MSAA samples for each pixel.
    #[serde(default = "four_samples")]
    pub msaa: u32,
    /// Whether the light casts shadows.
    #[serde(default = "on")]
    pub shadows: bool,
    /// The limits that `gate` and `compare` hold a candidate to.
    #[serde(default, skip_serializing_if = "Budget::is_empty")]
    pub budget: Budget,
    /// The source and the error of the slowdown, if `calibrate` fitted it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
}

/// Where a profile's factors come from, and their error. docs/calibrate.md describes the keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    device: String,
    host: String,
    renderer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    left_out: String,
    pub(crate) typical_error_percent: f64,
    pub(crate) worst_frame_error_percent: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unmodelled_gpu_percent: Option<f64>,
}

fn first_format() -> u32 {
    1
}

fn full_hd() -> [u32; 2] {
    [1920, 1080]
}

fn four_samples() -> u32 {
    4
}

fn on() -> bool {
    true
}

/// A number of threads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "expected a number of threads, or \"all\"")]
pub enum Threads {
    /// One thread for each logical core.
    #[default]
    All,
    /// A fixed number of threads.
    #[serde(untagged)]
    Count(u32),
}

impl Threads {
    /// Returns the number of threads that this setting means on the current machine.
    pub fn on_host(self) -> usize {
        match self {
            Self::All => std::thread::available_parallelism().map_or(1, usize::from),
            Self::Count(count) => count as usize,
        }
    }
}

/// The factor by which each phase's recorded time is multiplied. A factor below 1 means that the target is faster than
/// the measuring machine.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Slowdown {
    /// The factor from measured to emulated time for shots, hits and fracture, including fracture on the background
    /// thread.
    pub script: f64,
    /// The factor from measured to emulated time for Rapier's physics step.
    pub physics: f64,
    /// The factor from measured to emulated time for the CPU's side of drawing.
    pub render: f64,
    /// The factor from the GPU time that was measured to the GPU time of the emulated machine. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpu: Option<f64>,
    /// The factor from measured to emulated time for the rest of the frame. The default is the factor of `script`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<f64>,
}

impl Default for Slowdown {
    fn default() -> Self {
        Self { script: 1.0, physics: 1.0, render: 1.0, gpu: None, other: None }
    }
}

impl Profile {
    /// Returns whether frames start 1/60 s apart instead of back to back.
    pub fn is_paced(&self) -> bool {
        self.paced == Some(true)
    }

    /// Serialises the profile as the text of a TOML file.
    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        toml::to_string(self)
    }
}
