//! A mesh that is made on any thread, and becomes an asset when it is first needed.

use std::sync::{Mutex, OnceLock};

use bevy::prelude::*;

use crate::AnyMaterial;

/// The triangles that have one material.
#[derive(Debug)]
pub(crate) struct Layer {
    /// The mesh, until it is an asset.
    mesh: Mutex<Option<Mesh>>,
    handle: OnceLock<Handle<Mesh>>,
    pub material: AnyMaterial,
}

impl Layer {
    pub(super) fn new(mesh: Mesh, material: &AnyMaterial) -> Self {
        Self { mesh: Some(mesh).into(), handle: OnceLock::new(), material: material.clone() }
    }

    /// Returns its asset. Bevy uploads that in the frame in which it is first asked for.
    pub(crate) fn handle(&self, world: &mut World) -> Handle<Mesh> {
        let take = || self.mesh.lock().ok()?.take();
        let add = || take().map(|mesh| world.resource_mut::<Assets<Mesh>>().add(mesh)).unwrap_or_default();
        self.handle.get_or_init(add).clone()
    }

    /// Returns the size of its vertices and indices, if it is no asset yet.
    pub(crate) fn bytes(&self) -> usize {
        let size = |mesh: &Mesh| mesh.get_vertex_buffer_size() + mesh.get_index_buffer_bytes().map_or(0, <[u8]>::len);
        self.mesh.lock().map_or(0, |mesh| mesh.as_ref().map_or(0, size))
    }
}
