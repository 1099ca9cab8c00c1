//! Breaks a whole object at a time, at a key, or when something enters a volume.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_scene::{Cause, Scene};

use super::Playback;
use super::breaking::strike;
use super::push::Force;
use super::queue::Doomed;
use crate::error::Fault;
use crate::stage::{WholeBodies, to_vec3};

enum Condition {
    Frame(u32),
    /// A box's corners, and the index of the only object that counts.
    Entry([Vec3; 2], Option<usize>),
}

struct Trigger {
    object: usize,
    condition: Condition,
    point: Option<Vec3>,
    speed: f32,
}

/// The triggers that have yet to fire.
#[derive(Resource)]
pub(super) struct Armed(Vec<Trigger>);

impl Armed {
    pub(super) fn of(scene: &Scene) -> Option<Self> {
        let triggers = scene.triggers.iter().filter_map(|trigger| {
            let condition = match trigger.cause(scene) {
                Cause::Frame(frame) => Condition::Frame(frame),
                Cause::Entry(volume, by) => {
                    let corners = [-0.5, 0.5].map(|side| to_vec3(volume.position) + to_vec3(volume.size) * side);
                    Condition::Entry(corners, by.and_then(|by| scene.index_of(by)))
                }
                Cause::Collision | Cause::Never => return None,
            };
            let (point, speed) = (trigger.point().map(to_vec3), trigger.speed as f32);
            Some(Trigger { object: scene.index_of(&trigger.object)?, condition, point, speed })
        });
        Some(Self(triggers.collect())).filter(|armed| !armed.0.is_empty())
    }
}

type Bodies = QueryState<(Entity, &'static RigidBody, &'static Transform, &'static Velocity)>;

pub(super) fn fire_triggers(world: &mut World, bodies: &mut Bodies) {
    world.resource_scope(|world, mut armed: Mut<Armed>| {
        let (frame, wholes) = (world.resource::<Playback>().frame, &world.resource::<WholeBodies>().0);
        let is_met = |trigger: &mut Trigger| match trigger.condition {
            Condition::Frame(due) => due == frame,
            Condition::Entry(corners, by) => bodies.iter(world).any(|(body, kind, pose, velocity)| {
                let counts = *kind == RigidBody::Dynamic && by.is_none_or(|by| wholes[by] == body);
                counts && enters(corners, pose.translation, velocity.linear * crate::STEP_S)
            }),
        };
        let fired: Vec<(Entity, Trigger)> =
            armed.0.extract_if(.., is_met).map(|trigger| (wholes[trigger.object], trigger)).collect();
        for (body, Trigger { point, speed, .. }) in fired {
            // Something else may have broken it first.
            let Some(pose) = world.get::<Transform>(body).filter(|_| world.get::<Doomed>(body).is_none()) else {
                continue;
            };
            if let Err(error) = strike(world, body, point.unwrap_or(pose.translation), Force::Burst(speed)) {
                return Fault::raise(world, error);
            }
        }
    });
}

/// Along the whole of the coming step, in which a ball can cross a small volume.
fn enters([low, high]: [Vec3; 2], from: Vec3, travel: Vec3) -> bool {
    let (to_low, to_high) = ((low - from) / travel, (high - from) / travel);
    to_low.min(to_high).max_element().max(0.0) <= to_low.max(to_high).min_element().min(1.0)
}
