use bevy::prelude::*;

/// The number of triangles that are drawn for an entity that is not breakable. They cannot be counted from its meshes
/// once the data has moved to the render world.
#[derive(Component, Debug, Clone, Copy)]
pub(crate) struct Triangles(pub u32);
