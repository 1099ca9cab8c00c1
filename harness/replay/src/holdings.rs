use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::mesh::RenderMesh;
use bevy::render::render_asset::RenderAssets;

use crate::Replay;

/// What would grow if removed pieces left their meshes behind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Holdings {
    /// In the main world.
    pub mesh_assets: usize,
    /// In the render world.
    pub uploaded_meshes: usize,
}

impl Replay {
    /// What it holds now.
    pub fn holdings(&self) -> Holdings {
        Holdings {
            mesh_assets: self.app.world().resource::<Assets<Mesh>>().len(),
            uploaded_meshes: self.app.sub_app(RenderApp).world().resource::<RenderAssets<RenderMesh>>().iter().count(),
        }
    }
}
