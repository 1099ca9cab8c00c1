use bevy::prelude::*;

/// Says what broke, what hit it and which pieces came of it. It is triggered in the script phase, once
/// the pieces are spawned, so an observer can add components to them before their first step.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct Broke {
    /// The name of the object that it was, or was a piece of: in the scene, or in a game its `Name`.
    pub object: String,
    /// The body that broke, which is despawned by now.
    pub body: Entity,
    /// 0 for a whole object, 1 for a piece of one, and so on.
    pub depth: u32,
    /// The ball or the body that hit it. A cut has none, and nor has a trigger other than a collision.
    pub by: Option<Entity>,
    /// Where it was struck, in the world.
    pub point: Vec3,
    /// The bodies that have taken its place, with any that still stand.
    pub pieces: Vec<Entity>,
}
