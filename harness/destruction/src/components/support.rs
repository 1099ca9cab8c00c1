use bevy::prelude::*;

/// Makes a fixed [`Fragile`](crate::Fragile) entity a part of a structure, whole or in pieces.
///
/// The entity bonds to the fixed colliders and the supported entities that it touches, and its pieces bond to one
/// another. A bonded body stays in place until it is knocked out, or the stress in its bonds exceeds its `strength`.
/// The plugin removes this component when the entity becomes breakable.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// The only fixed colliders that may hold the entity up. If the list is empty, any may.
    #[entities]
    pub anchors: Vec<Entity>,
    /// The distance in metres from a hit's path within which pieces are knocked out; 0.1 by default.
    pub reach: f32,
    /// The widest gap in metres across which the entity bonds to other objects; 0.05 by default. It is capped at a
    /// tenth of the entity's diagonal.
    pub gap: f32,
}

impl Default for Support {
    fn default() -> Self {
        Self { anchors: Vec::new(), reach: 0.1, gap: 0.05 }
    }
}

impl Support {
    /// Creates a support that bonds to no fixed colliders but these anchors.
    pub fn new(anchors: impl IntoIterator<Item = Entity>) -> Self {
        Self { anchors: anchors.into_iter().collect(), ..default() }
    }

    /// Sets [`reach`](Self::reach).
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Sets [`gap`](Self::gap).
    pub fn with_gap(self, gap: f32) -> Self {
        Self { gap, ..self }
    }
}
