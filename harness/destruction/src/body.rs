//! Plain components of the bodies that take part in destruction.

use bevy::prelude::*;
use bevy_rapier3d::prelude::CollisionGroups;

/// A body's number in order of creation. Unlike its `Entity` it is the same in every run, so bodies are broken and
/// handed to Rapier in this order. Breakables, pieces and projectiles get one unless they have one.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BodyId(u64);

impl BodyId {
    /// The first is 1.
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
    /// The next one.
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

/// How many triangles are drawn for a body. Its meshes cannot say, once their data has left for the render world.
#[derive(Component, Debug, Clone, Copy)]
pub struct Triangles(pub u32);

/// A body that the [`Limits`](crate::Limits) may remove. Every piece has it; add it to spent projectiles too.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Debris {
    /// Both count the current frame once the limits have seen it.
    pub(crate) loose_frames: u32,
    pub(crate) still_frames: u32,
}

/// Marks a piece that the [`Limits`](crate::Limits) have made a fixed body, until something strikes it.
#[derive(Component, Debug)]
pub struct Frozen {
    /// It also wakes when this goes or moves.
    pub(crate) rests_on: Entity,
}

/// Marks a piece that the [`Limits`](crate::Limits) keep from colliding with others that have it.
#[derive(Component, Debug, Clone, Copy)]
pub struct Simplified;

/// A grain that passes through others like it, by these groups, while it is fast.
#[derive(Component)]
pub(crate) struct Spraying {
    /// In m/s.
    pub least_speed: f32,
    pub groups: CollisionGroups,
}

/// It is there if something in the level does not collide with the limits' `simple_group`.
#[derive(Resource)]
pub(crate) struct GroupIsFiltered;

/// A piece that is being knocked out of a supported object passes through those that stand, up to this frame.
#[derive(Component)]
pub(crate) struct Dislodged(pub u32);

/// Marks a piece that stands as the object did, which a projectile does not pass through: the rest of a
/// partial fracture, or a piece that is still supported.
#[derive(Component)]
pub(crate) struct Standing;

/// Marks a body whose break is waiting. Nothing else breaks or removes it.
#[derive(Component)]
pub(crate) struct Doomed;

/// The fragile entities that have yet to get their bodies.
#[derive(Resource, Default)]
pub(crate) struct Unprepared(pub Vec<Entity>);

/// What a frame has to look after. A system with nothing to do still costs a microsecond, so these are asked first.
#[derive(Resource, Default)]
pub(crate) struct Chores {
    /// New projectiles, and bodies that may turn out to be.
    pub recruits: Vec<Entity>,
    pub has_spray: bool,
    pub has_frozen: bool,
}
