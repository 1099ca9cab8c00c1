//! run.json: what was measured, on what, and which runs finished.

mod machine;
mod runs;
mod source;
mod subjects;
mod view;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use machine::{Adapter, Build, Host, Renderer};
pub use runs::{CaseId, FinishedRun, MissingRun, RunId};
pub use source::FrameSource;
pub use subjects::{CalibrationRecord, MeshRecord, MethodRecord, ProfileRecord, SceneRecord, SlowdownRecord};
pub use view::{BreakableRecord, LimitsRecord};

use crate::format::folder::write_json;
use crate::{Damage, ResultsError};

/// The contents of run.json.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The folder format's version.
    pub format: u32,
    /// The version of shatterbench that measured.
    pub version: String,
    /// Whether the runs are captures that another tool made. If so, `renderer`, `build` and `seed` are meaningless, and
    /// `started`, `host` and `adapter` hold only what the captures recorded.
    #[serde(default)]
    pub imported: bool,
    /// Whether a game recorded its own frames. If so, there is no scene file, and `seed` is meaningless.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_game: bool,
    /// The size and date of the game's executable, which tell one build from the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// The machine's name in reports.
    pub label: String,
    /// The time when measuring began, in RFC 3339.
    #[serde(default)]
    pub started: String,
    /// The machine.
    pub host: Host,
    /// The renderer of the timed frames.
    #[serde(default)]
    pub renderer: Renderer,
    /// The graphics adapter, or `None` until a run has loaded.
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
    /// The scenes' mesh files. The list is empty in folders from earlier versions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meshes: Vec<MeshRecord>,
    /// The methods.
    pub methods: Vec<MethodRecord>,
    /// The profiles as they ran.
    pub profiles: Vec<ProfileRecord>,
    /// The runs whose rows are in the CSV files, in the order that they ran.
    pub runs: Vec<FinishedRun>,
    /// The runs that were planned and gave no result.
    pub missing: Vec<MissingRun>,
    /// The warnings about what was emulated, not measured, or disturbed. They are stored as sentences, because users'
    /// scripts read them.
    pub warnings: Vec<String>,
    /// The parts of the folder that could not be read when it was opened.
    #[serde(skip)]
    pub damage: Vec<Damage>,
}

impl Manifest {
    /// Returns the source of the frames.
    pub fn source(&self) -> FrameSource {
        match self {
            Self { imported: true, .. } => FrameSource::Capture,
            Self { in_game: true, .. } => FrameSource::Game,
            Self { lockstep: true, .. } => FrameSource::Lockstep,
            _ => FrameSource::Replay,
        }
    }

    /// Adds the sentence of a warning, and returns whether it is new.
    pub fn warn(&mut self, warning: &str) -> bool {
        let is_new = !self.warnings.iter().any(|known| known == warning);
        if is_new {
            self.warnings.push(warning.into());
        }
        is_new
    }

    /// Writes run.json. For an import, it leaves out the keys whose zeros would be mistaken for measurements.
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

    /// Returns whether a profile's slowdown was made by spinning between phases, as the first release did, and not by
    /// scaling.
    pub fn has_pauses(&self, profile: &str) -> bool {
        self.runs.iter().any(|run| run.id.case.profile == profile && run.facts.pause_inflation.is_some())
    }
}
