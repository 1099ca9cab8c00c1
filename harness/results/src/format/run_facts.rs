//! The figures that run.json holds for each run.

use serde::{Deserialize, Serialize};

/// What a run measures besides its frames.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunFacts {
    /// The name of the file that the run was imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capture: Option<String>,
    /// A hash of every body's last pose and velocity.
    pub state_hash: String,
    /// The time from the start of loading until frame 0 could run. Emulation does not scale it.
    pub load_ms: f64,
    /// The part of `load_ms` that was spent on convex decomposition, and on the method's own preparation of objects.
    pub prepare_ms: f64,
    /// The size of the meshes that the method made at load.
    pub prepared_mesh_kb: f64,
    /// The memory of everything else that was prepared at load: convex parts, colliders and pieces' solids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prepared_kb: Option<f64>,
    /// The number of convex hulls in the colliders of all the pieces that were spawned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hulls: Option<u32>,
    /// The `fracture.collider_fit` of the pieces' colliders. Several are joined with commas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collider_fit: Option<String>,
    /// The number of pieces that were frozen at the run's end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frozen_pieces: Option<u32>,
    /// The number of pieces that were spawned to pass through each other, though not through larger ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simplified_pieces: Option<u32>,
    /// The number of bodies that fell out of the world, through a floor or over its edge, if any did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_bodies: Option<u32>,
    /// The longest time from a hit to its break, in simulated time, if the scene's limits delayed breaks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub break_delay_ms: Option<f64>,
    /// The time that fracture took on the background thread, if any ran there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background_ms: Option<f64>,
    /// The counts of breaks whose pieces were computed ahead of their hits, if a method does that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guesses: Option<GuessFacts>,
    /// The process's highest resident memory.
    pub peak_memory_mb: Option<f64>,
    /// Cores' worth of work that other processes did during the run.
    pub background_cores: Option<f64>,
    /// The factor by which pauses made the same drawing take longer, before any slowdown was counted. Only a run that
    /// was emulated with pauses has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause_inflation: Option<f64>,
    /// The number of frames whose GPU timestamps could not be used, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unstamped_frames: Option<u32>,
    /// The name of the profile that this run was measured for, if it is that profile's run scaled by other factors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_with: Option<String>,
}

/// The counts of one run's *guesses*: breaks whose pieces were made before the hit, from a forecast of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GuessFacts {
    /// The number of guesses that became breaks.
    pub used: u32,
    /// The number of guesses that were thrown away.
    pub wasted: u32,
    /// The number of breaks for which there was no guess.
    pub unguessed_breaks: u32,
    /// The frame of the first guess.
    pub first_frame: Option<u32>,
    /// The median time from a used guess to its break, in simulated time.
    pub lead_ms: Option<f64>,
    /// The most memory that guessed pieces held at once, with their meshes.
    pub peak_kb: f64,
}
