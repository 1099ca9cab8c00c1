//! Plain components of the bodies that take part in destruction.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{CollisionGroups, Velocity};
use smallvec::SmallVec;

use crate::step::Moment;

/// A body's number in order of creation. Unlike its `Entity` it is the same in every run, so bodies are broken and
/// handed to Rapier in this order. Breakables, pieces and projectiles get one unless they have one.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[reflect(Component, Debug, Clone, PartialEq)]
pub struct BodyId(u64);

impl BodyId {
    /// Returns its number. The first is 1.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// The source of every [`BodyId`]. Give one to your own bodies too, for a deterministic simulation.
#[derive(Resource, Default)]
pub struct BodyIds {
    last: u64,
}

impl BodyIds {
    /// Returns the next id.
    pub fn take(&mut self) -> BodyId {
        self.last += 1;
        BodyId(self.last)
    }

    pub(crate) fn give_unless_there(world: &mut World, body: Entity) {
        if world.get::<BodyId>(body).is_none() {
            let id = world.resource_mut::<Self>().take();
            world.entity_mut(body).insert(id);
        }
    }
}

/// A body that the [`Limits`](crate::Limits) may remove. Every piece has it; add it to spent projectiles too.
#[derive(Component, Reflect, Debug, Clone, Copy, Default)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Debris {
    /// The simulated time for which it has been loose, with the coming step.
    pub(crate) loose_s: f64,
    /// The part of that time since it last moved.
    pub(crate) still_s: f64,
    /// Whether it has outlived the limit on small pieces.
    pub(crate) is_large: bool,
}

/// Marks a piece that the [`Limits`](crate::Limits) have made a fixed body, until something strikes it.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component, Debug, Clone)]
pub struct Frozen {
    /// The collider that it rests on. The piece also wakes when that goes or moves.
    #[entities]
    pub(crate) footing: Entity,
    pub(crate) footing_pose: GlobalTransform,
}

/// Marks a piece that the [`Limits`](crate::Limits) keep from colliding with others that have it.
#[derive(Component, Reflect, Debug, Clone, Copy)]
#[reflect(Component, Debug, Clone)]
pub struct Simplified;

/// A grain that passes through others like it, by these groups, while it is fast.
#[derive(Component)]
pub(crate) struct Spraying {
    /// The speed, in m/s, below which it collides again.
    pub least_speed: f32,
    pub groups: CollisionGroups,
}

/// A chunk that is on its way out of its hole.
#[derive(Component)]
pub(crate) struct Dislodged {
    pub until: Moment,
    /// The objects whose standing parts the chunk passes through.
    pub objects: SmallVec<[Entity; 2]>,
    /// Whether it slides out on the floor of its hole, and so does not fall yet.
    pub is_sliding: bool,
}

/// The rigid body of the objects and pieces that have come loose from a structure together. They are its children,
/// and have no `RigidBody` of their own until it breaks up.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Cluster {
    /// The centre of mass, in its own frame.
    pub(crate) centre: Vec3,
    /// The length across the whole cluster.
    pub(crate) length: f32,
    /// Whether it holds a whole object or the bulk of one, which the limits never remove.
    pub(crate) has_bulk: bool,
    /// The motion with which it entered the last step.
    pub(crate) previous_motion: Velocity,
    /// The energy that it has lost in contacts, and that has yet to break anything.
    pub(crate) absorbed_j: f32,
}

/// Marks a piece that is no loose debris: the rest of a partial fracture, or a piece that is still bonded.
#[derive(Component)]
pub(crate) struct Standing;

/// Marks a body whose break is waiting. Nothing else breaks or removes it.
#[derive(Component)]
pub(crate) struct BreakPending;
