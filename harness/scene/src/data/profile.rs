//! Profiles of target machines.

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::lists::exactly;

/// The keys that a profile has and a scene has not.
pub(crate) const OWN_KEYS: [&str; 9] =
    ["target_fps", "threads", "paced", "slowdown", "resolution", "msaa", "shadows", "headroom_ms", "calibration"];

/// The machine that a run stands for, and the frame rate that it has to hold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The file format's version.
    #[serde(default = "first_format")]
    pub format: u32,
    /// Its name in results.
    #[serde(default)]
    pub name: String,
    /// One line for `list`.
    #[serde(default)]
    pub description: String,
    /// The frame rate to hold.
    pub target_fps: f64,
    /// What the rest of the game leaves free of each frame.
    pub headroom_ms: Option<f64>,
    /// How many threads the engine may use.
    #[serde(default)]
    pub threads: Threads,
    /// Whether each frame starts on its tick. If absent, a job is paced when it has work on another thread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paced: Option<bool>,
    /// The emulated slowdown of each phase.
    #[serde(default)]
    pub slowdown: Slowdown,
    /// Width and height in pixels.
    #[serde(default = "full_hd", deserialize_with = "exactly")]
    pub resolution: [u32; 2],
    /// Samples for each pixel.
    #[serde(default = "four_samples")]
    pub msaa: u32,
    /// Whether the light casts shadows.
    #[serde(default = "on")]
    pub shadows: bool,
    /// What a candidate must stay within.
    #[serde(default, skip_serializing_if = "Budget::is_empty")]
    pub budget: Budget,
    /// What `calibrate` fitted the slowdown to.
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
    /// One for each logical core.
    #[default]
    All,
    /// This many.
    #[serde(untagged)]
    Count(u32),
}

impl Threads {
    /// The number on this machine.
    pub fn on_host(self) -> usize {
        match self {
            Self::All => std::thread::available_parallelism().map_or(1, usize::from),
            Self::Count(count) => count as usize,
        }
    }
}

/// What each phase's recorded time is multiplied by. Below 1, the target is the faster machine.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Slowdown {
    /// Shots, hits and fracture, on the background thread too.
    pub script: f64,
    /// Rapier's work.
    pub physics: f64,
    /// The CPU's side of drawing.
    pub render: f64,
    /// 1 if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpu: Option<f64>,
    /// That of script if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<f64>,
}

impl Default for Slowdown {
    fn default() -> Self {
        Self { script: 1.0, physics: 1.0, render: 1.0, gpu: None, other: None }
    }
}

impl Profile {
    /// Whether each frame starts on its tick, and not as soon as the last has ended.
    pub fn is_paced(&self) -> bool {
        self.paced == Some(true)
    }

    /// The text of a file that holds it.
    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        toml::to_string(self)
    }
}
