//! What was measured: scenes, methods and profiles, as they ran.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Phase;

/// The most nodes of one file whose repairs are listed. The manifest has them all.
const MAX_REPAIRS_LINES_A_FILE: usize = 10;

/// A scene with its defaults and overrides filled in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneRecord {
    /// The scene's name.
    pub name: String,
    /// The scene's other keys, as they were stored. Read them through this type's methods.
    #[serde(flatten)]
    pub keys: Map<String, Value>,
}

/// The size of one of a scene's mesh files, and how it was mended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MeshRecord {
    /// The scene's name.
    pub scene: String,
    /// The file's path, as the scene gives it.
    pub file: String,
    /// The one node that was read, if the scene names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The number of triangles in the file, before any mending.
    pub triangles: u32,
    /// The longest side of the mesh's bounds, in the file's units. It is `None` in folders from earlier versions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub longest_side: Option<f64>,
    /// The number of pieces, if the file is pre-fractured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces: Option<u32>,
    /// The routine repairs, each as a clause. Earlier versions have them among the job's warnings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<String>,
}

impl MeshRecord {
    /// Returns one line for each distinct mesh that had routine repairs. A file of many nodes gets a few lines, and a
    /// count of the rest.
    pub fn repairs_lines<'a>(meshes: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        let (mut lines, mut seen, mut counts) = (Vec::new(), HashSet::new(), BTreeMap::<&str, usize>::new());
        for mesh in meshes.into_iter().filter(|mesh| !mesh.repairs.is_empty()) {
            let node = mesh.node.as_ref().map(|node| format!(", node {node}")).unwrap_or_default();
            let line = format!("{}{node}: {}", mesh.file, mesh.repairs.join("; "));
            if seen.insert(line.clone()) {
                let count = counts.entry(&mesh.file).or_default();
                *count += 1;
                lines.extend((*count <= MAX_REPAIRS_LINES_A_FILE).then_some(line));
            }
        }
        let over = counts.into_iter().filter(|(_, count)| *count > MAX_REPAIRS_LINES_A_FILE);
        lines.extend(
            over.map(|(file, count)| format!("{file}: {} more of its nodes", count - MAX_REPAIRS_LINES_A_FILE)),
        );
        lines
    }
}

/// A method, and what a report has to know of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MethodRecord {
    /// The method's name.
    pub name: String,
    /// One line on what the method does.
    pub description: String,
    /// Whether the method computes its pieces after the hit. If not, it is a baseline for ratios.
    pub fractures_at_hit: bool,
    /// Whether the method's pieces are only drawn, and cannot collide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub makes_no_bodies: bool,
    /// Whether the method's cost lies on the GPU.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub works_on_gpu: bool,
}

/// A profile with its defaults and overrides filled in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProfileRecord {
    /// The profile's name.
    pub name: String,
    /// The frame rate to hold.
    pub target_fps: f64,
    /// The most time that destruction may add to a frame.
    pub headroom_ms: Option<f64>,
    /// The emulated slowdown.
    pub slowdown: SlowdownRecord,
    /// The calibration that gave the slowdown, if it was fitted to a device.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<CalibrationRecord>,
    /// The profile's other keys, as they were stored. Read them through this type's methods.
    #[serde(flatten)]
    pub keys: Map<String, Value>,
}

impl ProfileRecord {
    /// Returns the time that one frame may take.
    pub fn budget_ms(&self) -> f64 {
        1000.0 / self.target_fps
    }

    /// Returns whether the profile's times are an estimate of another machine's.
    pub fn is_emulated(&self) -> bool {
        self.slowdown.changes_times() || self.calibration.is_some()
    }
}

/// The factors by which each phase's recorded time is multiplied.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SlowdownRecord {
    /// The factor from measured to emulated time for the script phase and the background thread.
    pub script: f64,
    /// The factor from measured to emulated time for the physics phase.
    pub physics: f64,
    /// The factor from measured to emulated time for the CPU's side of drawing.
    pub render: f64,
    /// The factor from measured to emulated time for the GPU phase. The default is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gpu: Option<f64>,
    /// The factor from measured to emulated time for the rest of the frame. The default is the script's factor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<f64>,
}

impl Default for SlowdownRecord {
    fn default() -> Self {
        Self { script: 1.0, physics: 1.0, render: 1.0, gpu: None, other: None }
    }
}

impl SlowdownRecord {
    /// Returns the factor of one phase.
    pub fn of(&self, phase: Phase) -> f64 {
        match phase {
            Phase::Script => self.script,
            Phase::Physics => self.physics,
            Phase::Render => self.render,
            Phase::Gpu => self.gpu.unwrap_or(1.0),
            Phase::Other => self.other.unwrap_or(self.script),
        }
    }

    /// Returns whether any factor is not 1.
    pub fn changes_times(&self) -> bool {
        Phase::ALL.into_iter().any(|phase| self.of(phase) != 1.0)
    }
}

impl fmt::Display for SlowdownRecord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "script ×{}, physics ×{}", self.script, self.physics)?;
        for (phase, factor) in [("gpu", self.gpu), ("other", self.other)] {
            factor.map_or(Ok(()), |factor| write!(f, ", {phase} ×{factor}"))?;
        }
        write!(f, " and render ×{}", self.render)
    }
}

/// The device that a profile's factors were fitted to, and their cross-validated error.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CalibrationRecord {
    /// The device's label.
    pub device: String,
    /// The processor of the machine whose times the factors scale.
    pub host: String,
    /// The renderer that was used on the `host` machine.
    pub renderer: String,
    /// The `host` machine's adapter, or `None` if nothing was drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adapter: Option<String>,
    /// What each cross-validation fold left out: `scenes` or `frames`.
    pub left_out: String,
    /// The median absolute error of a frame's estimated time.
    pub typical_error_percent: f64,
    /// The largest error in the worst frame of any held-out part. It is negative if the estimate was too short.
    pub worst_frame_error_percent: f64,
    /// The GPU's share of the device's worst frame, if the factors leave the GPU out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unmodelled_gpu_percent: Option<f64>,
}
