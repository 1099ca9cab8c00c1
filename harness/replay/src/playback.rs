//! The scene that is playing, and which entity is which of its objects.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_scene::Scene;

/// One frame of simulated time.
pub(crate) const STEP_S: f32 = (1.0 / shatterbench_scene::FRAMES_PER_SECOND) as f32;
pub(crate) const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

pub(crate) fn to_vec3(values: [f64; 3]) -> Vec3 {
    DVec3::from(values).as_vec3()
}

#[derive(Resource)]
pub(crate) struct Playback {
    pub scene: Scene,
    pub frame: u32,
}

/// Each object's entity as it was spawned. That of a broken object is gone, and its pieces still name it.
#[derive(Resource)]
pub(crate) struct Objects {
    /// In the scene's order.
    pub entities: Vec<Entity>,
    indices: EntityHashMap<usize>,
}

impl Objects {
    pub(crate) fn new(entities: Vec<Entity>) -> Self {
        Self { indices: entities.iter().copied().zip(0..).collect(), entities }
    }

    /// `None` for what a method has spawned of its own.
    pub(crate) fn index_of(&self, entity: Entity) -> Option<usize> {
        self.indices.get(&entity).copied()
    }

    pub(crate) fn named(&self, scene: &Scene, name: &str) -> Option<Entity> {
        Some(self.entities[scene.index_of(name)?])
    }
}

/// A shot's ball has left.
#[derive(Event)]
pub(crate) struct Fired {
    /// Its index in the scene.
    pub shot: usize,
    pub from: Vec3,
}
