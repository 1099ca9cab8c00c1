//! Breaks a whole object at a set time, at a key press, or when something enters a volume.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{Shatter, Strike};
use shatterbench_scene::{Cause, Scene, StepKind};

use crate::playback::{Objects, Playback, Poses, STEP_S, StepBegan, to_vec3};

enum Condition {
    Frame(u32),
    /// A body enters the box with these corners. If an object's index is given, only that object counts.
    Entry([Vec3; 2], Option<usize>),
}

struct PendingTrigger {
    index: usize,
    object: usize,
    condition: Condition,
    point: Option<Vec3>,
    speed: f32,
    sites: Vec<Vec3>,
}

#[derive(Resource)]
pub(super) struct PendingTriggers(Vec<PendingTrigger>);

impl PendingTriggers {
    pub(super) fn of(scene: &Scene) -> Self {
        let triggers = scene.triggers.iter().enumerate().filter_map(|(index, trigger)| {
            let condition = match trigger.cause(scene) {
                Cause::Frame(frame) => Condition::Frame(frame),
                Cause::Entry(volume, by) => {
                    let corners = [-0.5, 0.5].map(|side| to_vec3(volume.position) + to_vec3(volume.size) * side);
                    Condition::Entry(corners, by.and_then(|by| scene.index_of(by)))
                }
                Cause::Collision | Cause::Never => return None,
            };
            let (point, speed) = (trigger.point().map(to_vec3), trigger.speed as f32);
            let sites = trigger.sites().map(to_vec3).collect();
            Some(PendingTrigger { index, object: scene.index_of(&trigger.object)?, condition, point, speed, sites })
        });
        Self(triggers.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub(super) fn fire_triggers(
    mut commands: Commands,
    mut pending: ResMut<PendingTriggers>,
    playback: Res<Playback>,
    objects: Res<Objects>,
    bodies: Query<(Entity, &RigidBody, &Transform, &Velocity)>,
    poses: Poses,
) {
    pending.0.retain(|trigger| {
        let prompted_by = match trigger.condition {
            Condition::Frame(due) if due == playback.frame => None,
            Condition::Frame(_) => return true,
            Condition::Entry(corners, by) => {
                let entering = bodies.iter().find(|(body, body_type, pose, velocity)| {
                    let counts = **body_type == RigidBody::Dynamic && by.is_none_or(|by| objects.entities[by] == *body);
                    counts && enters(corners, pose.translation, velocity.linear * STEP_S)
                });
                let Some((body, ..)) = entering else { return true };
                Some(body)
            }
        };
        let agent = StepBegan::request(&mut commands, StepKind::Trigger.at(trigger.index), prompted_by);
        // The object may already have broken by another cause.
        let body = objects.entities[trigger.object];
        if let Some(pose) = poses.of(body) {
            let strike = Strike::new(body, trigger.point.unwrap_or(pose.translation), trigger.speed).by(agent);
            match &trigger.sites[..] {
                [] => commands.trigger(strike),
                sites => commands.trigger(Shatter::new(strike, sites.into())),
            }
        }
        false
    });
}

/// Returns whether a point touches a box anywhere along its travel in the coming step. A ball can cross a small volume
/// within one step.
fn enters([low, high]: [Vec3; 2], from: Vec3, travel: Vec3) -> bool {
    let (to_low, to_high) = ((low - from) / travel, (high - from) / travel);
    to_low.min(to_high).max_element().max(0.0) <= to_low.max(to_high).min_element().min(1.0)
}
