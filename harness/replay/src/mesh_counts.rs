//! Counts a replay's meshes, to detect leaks.

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_asset::RenderAssets;

use crate::Replay;

/// The numbers of meshes that a replay holds. They would grow if removed pieces leaked their meshes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MeshCounts {
    /// The number of mesh assets in the main world.
    pub mesh_assets: usize,
    /// The number of meshes in the render world.
    pub uploaded_meshes: usize,
}

impl Replay {
    /// Counts the meshes that the replay currently holds.
    pub fn mesh_counts(&self) -> MeshCounts {
        MeshCounts {
            mesh_assets: self.app.world().resource::<Assets<Mesh>>().len(),
            uploaded_meshes: self.app.sub_app(RenderApp).world().resource::<RenderAssets<RenderMesh>>().iter().count(),
        }
    }
}
