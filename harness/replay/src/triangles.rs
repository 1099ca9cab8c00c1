use bevy::prelude::*;

/// How many triangles are drawn for something that is not breakable. Its meshes cannot say, once their data has left
/// for the render world.
#[derive(Component, Debug, Clone, Copy)]
pub(crate) struct Triangles(pub u32);
