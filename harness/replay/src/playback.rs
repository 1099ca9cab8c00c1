//! The state of the playing scene: its frame, its objects' entities and poses, and the event that starts a step.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_destruction::Support;
use shatterbench_scene::{Object, Scene, ScriptStep};

/// The simulated time of one frame, in seconds.
pub(crate) const STEP_S: f32 = (1.0 / shatterbench_scene::FRAMES_PER_SECOND) as f32;
/// The acceleration of gravity, in m/s².
pub(crate) const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

pub(crate) fn to_vec3(values: [f64; 3]) -> Vec3 {
    DVec3::from(values).as_vec3()
}

/// Returns a body's pose in the world. Only a member of a falling cluster has a parent, and a cluster has none.
fn pose_in_world(own: &Transform, cluster: Option<&Transform>) -> Transform {
    cluster.map_or(*own, |cluster| *cluster * *own)
}

#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's>(Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>);

impl Poses<'_, '_> {
    pub(crate) fn of(&self, body: Entity) -> Option<Transform> {
        let (own, parent) = self.0.get(body).ok()?;
        Some(pose_in_world(own, parent.and_then(|parent| Some(self.0.get(parent.parent()).ok()?.0))))
    }

    pub(crate) fn in_world(world: &World, body: Entity) -> Option<Transform> {
        Some(pose_in_world(world.get(body)?, world.get::<ChildOf>(body).and_then(|it| world.get(it.parent()))))
    }
}

#[derive(Resource)]
pub(crate) struct Playback {
    pub scene: Scene,
    pub frame: u32,
    /// The job's seed.
    pub seed: u64,
}

/// The entity with which each object was spawned. A broken object's entity is despawned, but its pieces still refer to
/// it.
#[derive(Resource)]
pub(crate) struct Objects {
    /// The objects' entities, in the scene's order.
    pub entities: Vec<Entity>,
    indices: EntityHashMap<usize>,
    by_name: HashMap<String, usize>,
}

impl Objects {
    pub(crate) fn new(scene: &Scene, entities: Vec<Entity>) -> Self {
        let by_name = scene.objects.iter().map(|object| object.name.clone()).zip(0..).collect();
        Self { indices: entities.iter().copied().zip(0..).collect(), entities, by_name }
    }

    /// Returns the index in the scene of an object's entity, or `None` for any other, such as one that a method
    /// spawned.
    pub(crate) fn index_of(&self, entity: Entity) -> Option<usize> {
        self.indices.get(&entity).copied()
    }

    pub(crate) fn named(&self, name: &str) -> Option<Entity> {
        Some(self.entities[*self.by_name.get(name)?])
    }

    pub(crate) fn support_of(&self, keys: &shatterbench_scene::Support) -> Support {
        let anchors = keys.anchors.iter().filter_map(|name| self.named(name));
        Support::new(anchors).with_reach(keys.reach as f32).with_gap(keys.gap as f32)
    }
}

/// Returns the pose of an object's own coordinates in the world.
pub(crate) fn pose_of(object: &Object) -> Transform {
    let [x, y, z] = object.rotation_deg.map(|degrees| degrees.to_radians() as f32);
    Transform::from_translation(to_vec3(object.position)).with_rotation(Quat::from_euler(EulerRot::XYZEx, x, y, z))
}

/// A step of the script has come due, and is being carried out.
#[derive(Event)]
pub(crate) struct StepBegan {
    /// The step, indexed as in the expanded scene.
    pub step: ScriptStep,
    /// The entity that the destruction crate's events name as their cause: a shot's ball, or an empty entity spawned
    /// for the purpose. A step without one counts as having had its effect.
    pub agent: Option<Entity>,
    /// The body that set the step off by entering a trigger's volume.
    pub prompted_by: Option<Entity>,
}

impl StepBegan {
    /// Announces a step that requests a break, and returns a new entity to name as the request's cause.
    pub(crate) fn request(commands: &mut Commands, step: ScriptStep, prompted_by: Option<Entity>) -> Entity {
        let agent = commands.spawn_empty().id();
        commands.trigger(Self { step, agent: Some(agent), prompted_by });
        agent
    }
}
