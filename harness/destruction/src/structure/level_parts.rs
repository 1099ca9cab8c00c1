//! Finds which whole objects of a level bond, from their colliders alone.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::BoundingVolume;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::prelude::Collider;

use crate::Support;
use crate::touching::PosedShape;

/// The widest gap across which an object bonds, as a share of its diagonal, whatever its `gap`.
const MAX_GAP_SHARE: f32 = 0.1;

/// A fixed object of a level, as the input of [`unheld`].
pub struct Part {
    pub(super) entity: Entity,
    pub(super) placed: PosedShape,
    pub(super) support: Option<Support>,
    /// Whether the part's bonds have yet to be found.
    pub(super) is_new: bool,
}

impl Part {
    /// Creates a part with this collider and pose. A part with no `support` is an anchor.
    pub fn new(entity: Entity, collider: &Collider, pose: &Transform, support: Option<Support>) -> Self {
        Self { entity, placed: PosedShape::new(collider, pose), support, is_new: true }
    }

    fn gap(&self) -> f32 {
        self.support.as_ref().map_or(0.0, |it| it.gap.max(0.0).min(MAX_GAP_SHARE * self.placed.diagonal()))
    }

    /// Returns the gap across which this supported part would bond to another.
    fn gap_to(&self, other: &Self) -> Option<f32> {
        let anchors = &self.support.as_ref()?.anchors;
        match other.support {
            Some(_) => Some(self.gap().max(other.gap())),
            None => (anchors.is_empty() || anchors.contains(&other.entity)).then(|| self.gap()),
        }
    }
}

/// Returns the indices of each pair of parts that bond, with their gap. In every pair at least one part is new, and the
/// first is supported.
pub(super) fn bonds_among(parts: &[Part]) -> Vec<([usize; 2], f32)> {
    let reach = |part: &Part| part.placed.bounds.loosened(part.gap());
    let new: Vec<usize> = (0..parts.len()).filter(|index| parts[*index].is_new).collect();
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, new.iter().map(|index| reach(&parts[*index])).enumerate());
    let mut bonds = Vec::new();
    for (one, part) in parts.iter().enumerate() {
        let region = reach(part);
        for other in tree.intersect_aabb(&region).map(|leaf| new[leaf as usize]) {
            let ends = if part.support.is_some() { [one, other] } else { [other, one] };
            if (other > one || !part.is_new)
                && let Some(gap) = parts[ends[0]].gap_to(&parts[ends[1]])
                && part.placed.is_within(gap, &parts[other].placed)
            {
                bonds.push((ends, gap));
            }
        }
    }
    bonds.sort_unstable_by_key(|(ends, _)| *ends);
    bonds
}

/// Returns the supported parts that have no path of bonds to an anchor. Each stays in the air until something breaks
/// it or one of its neighbours, and then falls.
pub fn unheld(parts: &[Part]) -> Vec<Entity> {
    let mut neighbours = vec![Vec::new(); parts.len()];
    for ([first, second], _) in bonds_among(parts) {
        neighbours[first].push(second);
        neighbours[second].push(first);
    }
    let mut is_held: Vec<bool> = parts.iter().map(|part| part.support.is_none()).collect();
    let mut waiting: Vec<usize> = (0..parts.len()).filter(|part| is_held[*part]).collect();
    while let Some(part) = waiting.pop() {
        waiting.extend(neighbours[part].iter().filter(|other| !std::mem::replace(&mut is_held[**other], true)));
    }
    parts.iter().zip(is_held).filter(|(_, is_held)| !is_held).map(|(part, _)| part.entity).collect()
}
