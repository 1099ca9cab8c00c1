//! The runs of a job: their names, and what became of each.

use std::fmt;

use serde::{Deserialize, Serialize};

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
    /// The part of that spent on convex decomposition, and on the method's own preparing of objects.
    pub prepare_ms: f64,
    /// The size of the meshes that the method made at load.
    pub prepared_mesh_kb: f64,
    /// The memory of what else was prepared at load: convex parts, colliders and pieces' solids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prepared_kb: Option<f64>,
    /// The convex hulls in the colliders of all the pieces that were spawned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hulls: Option<u32>,
    /// The `fracture.collider_fit` of those colliders. Several are joined with commas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collider_fit: Option<String>,
    /// The pieces that were frozen at the run's end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frozen_pieces: Option<u32>,
    /// The pieces that were spawned to pass through each other, though not through larger ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simplified_pieces: Option<u32>,
    /// The bodies that fell out of the world, through a floor or over its edge, if any did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_bodies: Option<u32>,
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
    /// Only in a run that was emulated with pauses: how many times as long the same drawing took with them as
    /// without, before any slowdown was counted.
    pub pause_inflation: Option<f64>,
    /// The frames whose timestamps could not be used, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unstamped_frames: Option<u32>,
    /// The profile whose run of the same number is this very run, under other factors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_with: Option<String>,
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
