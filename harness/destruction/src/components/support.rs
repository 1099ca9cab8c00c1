use bevy::prelude::*;

/// Makes a fixed [`Fragile`](crate::Fragile) entity a part of a structure, whole or in pieces.
///
/// It bonds to the fixed colliders and the supported entities that it touches, and its pieces bond to one another. What
/// is bonded stays in place until it is knocked out, or its bonds are asked for more than its `strength`. The component
/// is taken off when the entity becomes breakable.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// The only fixed colliders that may hold it. With none listed, any may.
    #[entities]
    pub anchors: Vec<Entity>,
    /// A hit frees the pieces that come this near to its way through; 0.1 m by default.
    pub reach: f32,
    /// It bonds to other objects across a gap this wide, or a tenth of its diagonal if that is less; 0.05 m by default.
    pub gap: f32,
}

impl Default for Support {
    fn default() -> Self {
        Self { anchors: Vec::new(), reach: 0.1, gap: 0.05 }
    }
}

impl Support {
    /// Support from these anchors alone.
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
