//! Plain components of the bodies that take part in destruction.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{CollisionGroups, Velocity};
use smallvec::SmallVec;

use crate::step::Moment;

/// A body's number in order of creation. Unlike an `Entity` it is the same in every run, so bodies are broken and
/// handed to Rapier in this order. The plugin gives one to each breakable, piece and projectile that has none.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[reflect(Component, Debug, Clone, PartialEq)]
pub struct BodyId(u64);

impl BodyId {
    /// Returns the number. The first body's is 1.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// The source of every [`BodyId`]. Give your own bodies an id too, for a deterministic simulation.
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

/// Marks a body that the [`Limits`](crate::Limits) may remove. Every piece has this component; add it to spent
/// projectiles too.
#[derive(Component, Reflect, Debug, Clone, Copy, Default)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Debris {
    /// The simulated time for which the body has been loose, including the coming step.
    pub(crate) loose_s: f64,
    /// The simulated time since the body last moved.
    pub(crate) still_s: f64,
    /// Whether the body has been found to be too large for the limit on small pieces.
    pub(crate) is_large: bool,
}

/// Marks a piece that the [`Limits`](crate::Limits) have made a fixed body, until something strikes it.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component, Debug, Clone)]
pub struct Frozen {
    /// The collider that the piece rests on. The piece also wakes when that collider moves or is removed.
    #[entities]
    pub(crate) footing: Entity,
    pub(crate) footing_pose: GlobalTransform,
}

/// Marks a small piece that does not collide with other simplified pieces. See
/// [`Limits::simple_size`](crate::Limits::simple_size).
#[derive(Component, Reflect, Debug, Clone, Copy)]
#[reflect(Component, Debug, Clone)]
pub struct Simplified;

/// Marks a small, fast piece whose collision groups let it pass through others like it until it slows down.
#[derive(Component)]
pub(crate) struct Spraying {
    /// The speed in m/s below which the piece collides normally again.
    pub least_speed: f32,
    pub groups: CollisionGroups,
}

/// Marks a chunk, a piece that was knocked out of something that still stands, while it is leaving its hole.
#[derive(Component)]
pub(crate) struct Dislodged {
    pub until: Moment,
    /// The objects whose standing parts the chunk passes through.
    pub objects: SmallVec<[Entity; 2]>,
    /// Whether the chunk slides out on the floor of its hole, and so does not fall yet.
    pub is_sliding: bool,
}

/// Marks the rigid body of the objects and pieces that have come loose from a structure together. They are its
/// children, and have no `RigidBody` of their own until the cluster breaks up.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Cluster {
    /// The centre of mass, in the cluster's own frame.
    pub(crate) centre: Vec3,
    /// The length across the whole cluster, in metres.
    pub(crate) length: f32,
    /// Whether the cluster holds a whole object or a large part of one. The limits never remove such a cluster.
    pub(crate) has_bulk: bool,
    /// The cluster's velocity at the start of the last step.
    pub(crate) previous_motion: Velocity,
    /// The energy that the cluster has lost in contacts, and that has yet to break anything.
    pub(crate) absorbed_j: f32,
}

/// Marks a piece that is not loose debris: the remainder of a partial fracture, or a piece that is still bonded.
#[derive(Component)]
pub(crate) struct Standing;

/// Marks a body whose break is waiting. Nothing else breaks or removes it.
#[derive(Component)]
pub(crate) struct BreakPending;
