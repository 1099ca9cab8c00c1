//! run.json: what was measured, on what, and which runs finished.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::ResultsError;
use crate::folder::write_json;

/// The contents of run.json.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The folder format's version.
    pub format: u32,
    /// The version of shatterbench that measured.
    pub version: String,
    /// Whether the runs are captures that another tool made. If so, `renderer`, `build` and `seed` say
    /// nothing, and `started`, `host` and `adapter` hold only what the captures tell.
    #[serde(default)]
    pub imported: bool,
    /// Whether a game recorded its own frames. They are one run of no scene file, and `seed` says nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_game: bool,
    /// The machine's name in reports.
    pub label: String,
    /// When measuring began, in RFC 3339.
    #[serde(default)]
    pub started: String,
    /// The machine.
    pub host: Host,
    /// What drew the timed frames.
    #[serde(default)]
    pub renderer: Renderer,
    /// Its device; absent until a run has loaded.
    pub adapter: Option<Adapter>,
    /// How the binary was compiled.
    #[serde(default)]
    pub build: Build,
    /// Whether the runs took turns with another side's, which inflates their times.
    #[serde(default)]
    pub lockstep: bool,
    /// The seed of every pattern.
    #[serde(default)]
    pub seed: u64,
    /// The scenes as they ran.
    pub scenes: Vec<SceneRecord>,
    /// The methods.
    pub methods: Vec<MethodRecord>,
    /// The profiles as they ran.
    pub profiles: Vec<ProfileRecord>,
    /// The runs whose rows are in the CSV files, in the order that they ran.
    pub runs: Vec<FinishedRun>,
    /// The runs that were planned and gave no result.
    pub missing: Vec<MissingRun>,
    /// What was emulated, not measured, or disturbed.
    pub warnings: Vec<String>,
}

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
    /// Whether it ran on battery; absent if the system would not say.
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
    /// Its name.
    pub name: String,
    /// Vulkan, Metal, DX12 or the no-op backend.
    pub backend: String,
    /// The driver and its version.
    pub driver: String,
    /// How much of mesh preprocessing Bevy leaves to the device.
    pub gpu_preprocessing: String,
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
}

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

/// One scene, with one method, under one profile.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseId {
    /// The scene's name.
    pub scene: String,
    /// The method's name.
    pub method: String,
    /// The profile's name.
    pub profile: String,
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} / {} / {}", self.scene, self.method, self.profile)
    }
}

/// One run of a case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RunId {
    /// Its case.
    #[serde(flatten)]
    pub case: CaseId,
    /// Its number, from 0.
    pub run: u32,
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} run {}", self.case, self.run)
    }
}

/// What a run measures besides its frames.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunFacts {
    /// The name of the file that it was imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capture: Option<String>,
    /// A hash of every body's last pose and velocity.
    pub state_hash: String,
    /// From the start of loading until frame 0 could run. Never slowed.
    pub load_ms: f64,
    /// The part of that which the method spent on preparing objects.
    pub prepare_ms: f64,
    /// The size of the meshes that the method made at load.
    pub prepared_mesh_kb: f64,
    /// The longest time from a hit to its break, in simulated time, if the scene's limits put breaks off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub break_delay_ms: Option<f64>,
    /// The time that fracture took on the background thread, if any ran there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background_ms: Option<f64>,
    /// The process's highest resident memory.
    pub peak_memory_mb: Option<f64>,
    /// Cores' worth of work that other processes did during the run.
    pub background_cores: Option<f64>,
    /// Under an emulated profile, how many times as long the same drawing took after the pauses as
    /// without them, before any slowdown is counted. Caches cool in a pause.
    pub pause_inflation: Option<f64>,
}

/// A run whose rows are in the CSV files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FinishedRun {
    /// Which run.
    #[serde(flatten)]
    pub id: RunId,
    /// Its rows in frames.csv.
    pub frames: usize,
    /// Its rows in events.csv.
    pub events: usize,
    /// What else it measured.
    #[serde(flatten)]
    pub facts: RunFacts,
}

impl FinishedRun {
    pub(crate) fn of(id: &RunId, run: &crate::Run) -> Self {
        Self { id: id.clone(), frames: run.frames.len(), events: run.events.len(), facts: run.facts.clone() }
    }
}

/// A run that gave no result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MissingRun {
    /// Which run.
    #[serde(flatten)]
    pub id: RunId,
    /// Why not.
    pub reason: String,
}

impl Manifest {
    /// Adds a warning, and says whether it is new.
    pub fn warn(&mut self, warning: &str) -> bool {
        let is_new = !self.warnings.iter().any(|known| known == warning);
        if is_new {
            self.warnings.push(warning.into());
        }
        is_new
    }

    /// Writes run.json. An import leaves out the keys whose zeros would pass for measurements.
    pub(crate) fn write(&self, path: &Path) -> Result<(), ResultsError> {
        if !self.imported {
            return write_json(path, self);
        }
        let remove = |object: &mut Value, keys: &[&str]| {
            if let Some(object) = object.as_object_mut() {
                object.retain(|key, _| !keys.contains(&key.as_str()));
            }
        };
        let mut json = serde_json::to_value(self).map_err(|error| ResultsError::io("write", path)(error.into()))?;
        remove(&mut json, &["renderer", "build", "seed"]);
        remove(&mut json["host"], &["cores"]);
        for run in json["runs"].as_array_mut().into_iter().flatten() {
            remove(run, &["state_hash", "load_ms", "prepare_ms", "prepared_mesh_kb"]);
        }
        write_json(path, &json)
    }

    /// One line for each case and reason, naming the runs that are missing.
    pub fn missing_lines(&self) -> Vec<String> {
        let mut groups: Vec<(&MissingRun, Vec<u32>)> = Vec::new();
        for missing in &self.missing {
            match groups
                .iter_mut()
                .find(|(first, _)| first.id.case == missing.id.case && first.reason == missing.reason)
            {
                Some((_, runs)) => runs.push(missing.id.run),
                None => groups.push((missing, vec![missing.id.run])),
            }
        }
        let line = |(first, mut runs): (&MissingRun, Vec<u32>)| {
            runs.sort_unstable();
            let span = |runs: &[u32]| match runs {
                [first, .., last] => format!("{first} to {last}"),
                _ => runs[0].to_string(),
            };
            let spans: Vec<String> = runs.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(span).collect();
            let noun = if runs.len() == 1 { "run" } else { "runs" };
            format!("Missing: {}, {noun} {}: {}", first.id.case, spans.join(", "), first.reason)
        };
        groups.into_iter().map(line).collect()
    }
}
