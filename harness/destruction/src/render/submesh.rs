//! A mesh that is made on any thread, and becomes an asset when it is first needed.

use std::sync::{Mutex, OnceLock};

use bevy::prelude::*;

use crate::AnyMaterial;

/// The triangles of a body or a batch that share one material.
#[derive(Debug)]
pub(crate) struct Submesh {
    /// The mesh, until it has been made an asset.
    mesh: Mutex<Option<Mesh>>,
    handle: OnceLock<Handle<Mesh>>,
    pub material: AnyMaterial,
}

impl Submesh {
    pub(super) fn new(mesh: Mesh, material: &AnyMaterial) -> Self {
        Self { mesh: Some(mesh).into(), handle: OnceLock::new(), material: material.clone() }
    }

    /// Returns the mesh's handle, and makes the mesh an asset on the first call. Bevy uploads it in that frame.
    pub(crate) fn handle(&self, world: &mut World) -> Handle<Mesh> {
        let take = || self.mesh.lock().ok()?.take();
        let add = || take().map(|mesh| world.resource_mut::<Assets<Mesh>>().add(mesh)).unwrap_or_default();
        self.handle.get_or_init(add).clone()
    }

    /// Returns the size in bytes of the vertices and indices, or 0 once the mesh is an asset.
    pub(crate) fn bytes(&self) -> usize {
        let size = |mesh: &Mesh| mesh.get_vertex_buffer_size() + mesh.get_index_buffer_bytes().map_or(0, <[u8]>::len);
        self.mesh.lock().map_or(0, |mesh| mesh.as_ref().map_or(0, size))
    }
}
