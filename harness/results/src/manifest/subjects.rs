//! What was measured: scenes, methods and profiles, as they ran.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Renderer;

/// A scene with its defaults and overrides filled in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneRecord {
    /// Its name.
    pub name: String,
    /// Its other keys.
    #[serde(flatten)]
    pub keys: Map<String, Value>,
}

/// A method, and what a report has to know of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MethodRecord {
    /// Its name.
    pub name: String,
    /// One line on what it does.
    pub description: String,
    /// Whether it computes its pieces after the hit. If not, it is a baseline for ratios.
    pub fractures_at_hit: bool,
    /// Whether its pieces are only drawn, and cannot collide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub makes_no_bodies: bool,
    /// Whether its cost lies on the GPU.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub works_on_gpu: bool,
}

impl MethodRecord {
    /// What a reader of its figures has to know.
    pub fn caveats(&self, renderer: Renderer) -> impl Iterator<Item = String> {
        let name = &self.name;
        let unmeasured = (self.works_on_gpu && renderer == Renderer::None).then(|| {
            format!(
                "The cost of {name} lies on the GPU and was not measured: its times are only the CPU's side, and \
                 cannot be set against another method's. Run it with --renderer gpu."
            )
        });
        let bodiless = self.makes_no_bodies.then(|| {
            format!("The pieces of {name} cannot collide: they are only drawn, so nothing can hit them and they cost no physics.")
        });
        unmeasured.into_iter().chain(bodiless)
    }
}

/// A profile with its defaults and overrides filled in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProfileRecord {
    /// Its name.
    pub name: String,
    /// The frame rate to hold.
    pub target_fps: f64,
    /// The most time that destruction may add to a frame.
    pub headroom_ms: Option<f64>,
    /// Its emulated slowdown.
    pub slowdown: SlowdownRecord,
    /// Its other keys.
    #[serde(flatten)]
    pub keys: Map<String, Value>,
}

impl ProfileRecord {
    /// The time that one frame may take.
    pub fn budget_ms(&self) -> f64 {
        1000.0 / self.target_fps
    }

    /// The number of threads that it names; absent if it takes all.
    pub fn stated_threads(&self) -> Option<u64> {
        self.keys.get("threads")?.as_u64()
    }

    /// Whether its times are an estimate of another machine's.
    pub fn is_emulated(&self) -> bool {
        let SlowdownRecord { script, physics, render } = self.slowdown;
        script.max(physics).max(render) > 1.0
    }
}

/// How many times as long each phase was made to take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SlowdownRecord {
    /// Script, and `other`.
    pub script: f64,
    /// Physics.
    pub physics: f64,
    /// The CPU's side of drawing.
    pub render: f64,
}
