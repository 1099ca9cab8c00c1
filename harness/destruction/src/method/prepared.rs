//! The data that a method makes before any hit.

use std::any::Any;
use std::sync::Arc;

use bevy::prelude::*;

use super::piece::Piece;
use crate::render::{MeshletMeshes, Submesh};
use crate::{Breakable, Shape};

/// What [`Method::prepare`](crate::Method::prepare) has made for the objects of one kind.
#[derive(Default)]
#[non_exhaustive]
pub struct Prepared {
    /// Sets of pre-fractured pieces. The plugin uploads their meshes at load.
    pub sets: Vec<Vec<Piece>>,
    pub(crate) meshlets: Option<Arc<MeshletMeshes>>,
    data: Option<Box<dyn Any + Send + Sync>>,
}

impl Prepared {
    /// Adds the meshes of a dense object's [meshlets](crate::fracture::Solid::meshlets). [`Piece::of_broken`] then
    /// builds and uploads only the triangles near a cut. This does nothing for an object with few triangles, or with a
    /// custom material type.
    pub fn with_meshlets(self, object: &Breakable) -> Self {
        let meshes = match object.shape() {
            Shape::Solid(solid) if object.palette().allows_batches() => MeshletMeshes::of(object.palette(), solid),
            _ => None,
        };
        Self { meshlets: meshes.map(Arc::new), ..self }
    }

    /// Adds a value of the method's own.
    pub fn with_data(self, data: impl Any + Send + Sync) -> Self {
        Self { data: Some(Box::new(data)), ..self }
    }

    /// Returns the method's own value, if it has this type.
    pub fn data<Data: Any>(&self) -> Option<&Data> {
        self.data.as_ref()?.downcast_ref()
    }

    /// Returns the memory that the pieces' shapes and colliders take, in bytes.
    pub fn heap_bytes(&self) -> usize {
        self.sets.iter().flatten().map(Piece::heap_bytes).sum()
    }

    /// Returns the size in bytes of the meshes that are yet to be uploaded.
    pub fn mesh_bytes(&self) -> usize {
        self.submeshes().map(Submesh::bytes).sum()
    }

    pub(crate) fn upload(&self, world: &mut World) {
        self.submeshes().for_each(|submesh| _ = submesh.handle(world));
    }

    fn submeshes(&self) -> impl Iterator<Item = &Submesh> {
        self.sets.iter().flat_map(|set| Piece::submeshes(set)).chain(self.meshlets.iter().flat_map(|it| &it.submeshes))
    }
}

impl Breakable {
    /// Returns what the method has prepared for this body's kind. That is empty while the method is still preparing.
    pub fn prepared(&self) -> &Prepared {
        static NOTHING: Prepared = Prepared { sets: Vec::new(), meshlets: None, data: None };
        self.kind.prepared.get().and_then(|prepared| prepared.downcast_ref()).unwrap_or(&NOTHING)
    }
}
