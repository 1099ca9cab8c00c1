//! What a method makes before any hit.

use std::any::Any;

use bevy::prelude::*;

use super::piece::Piece;
use crate::Breakable;
use crate::render::Layer;

/// What [`Method::prepare`](crate::Method::prepare) has made for the objects of one kind.
#[derive(Default)]
#[non_exhaustive]
pub struct Prepared {
    /// Sets of pre-fractured pieces. The plugin uploads their meshes at load.
    pub sets: Vec<Vec<Piece>>,
    data: Option<Box<dyn Any + Send + Sync>>,
}

impl Prepared {
    /// Adds a value of the method's own.
    pub fn with_data(self, data: impl Any + Send + Sync) -> Self {
        Self { data: Some(Box::new(data)), ..self }
    }

    /// Returns the method's own value, if it has this type.
    pub fn data<Data: Any>(&self) -> Option<&Data> {
        self.data.as_ref()?.downcast_ref()
    }

    /// Returns the memory of its pieces' shapes and colliders.
    pub fn heap_bytes(&self) -> usize {
        self.sets.iter().flatten().map(Piece::heap_bytes).sum()
    }

    /// Returns the size of its pieces' meshes that are yet to be uploaded.
    pub fn mesh_bytes(&self) -> usize {
        self.layers().map(Layer::bytes).sum()
    }

    pub(crate) fn upload(&self, world: &mut World) {
        self.layers().for_each(|layer| _ = layer.handle(world));
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.sets.iter().flat_map(|set| Piece::layers(set))
    }
}

impl Breakable {
    /// Returns what its method has prepared for its kind, which is nothing while the method is still at it.
    pub fn prepared(&self) -> &Prepared {
        static NOTHING: Prepared = Prepared { sets: Vec::new(), data: None };
        self.kind.prepared.get().and_then(|prepared| prepared.downcast_ref()).unwrap_or(&NOTHING)
    }
}
