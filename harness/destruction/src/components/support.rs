use bevy::prelude::*;

/// Bonds the pieces of a fixed [`Fragile`](crate::Fragile) entity to those that they touch, and to its anchors. A piece
/// with a path of bonds to an anchor stays in place, and any other falls. It is taken off when the entity becomes
/// breakable.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// Entities with a fixed `Collider`: the ground, or a frame.
    #[entities]
    pub anchors: Vec<Entity>,
    /// A hit frees the pieces that come this near to its way through; 0.1 m by default.
    pub reach: f32,
}

impl Support {
    /// Support from these anchors.
    pub fn new(anchors: impl IntoIterator<Item = Entity>) -> Self {
        Self { anchors: anchors.into_iter().collect(), reach: 0.1 }
    }

    /// Sets [`reach`](Self::reach).
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }
}
