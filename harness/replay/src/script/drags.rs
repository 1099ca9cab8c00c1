//! Plays the scene's drags. A hand steers a body by setting its velocity, so the body still collides, and flies on when
//! released.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BodyId, Breakable, Frozen};
use shatterbench_scene::StepKind;

use crate::playback::{GRAVITY, Objects, Playback, Poses, STEP_S, StepBegan, to_vec3};

/// A body's speed towards the hand, in m/s for each metre between them. Closing the gap in one step would smash a plate
/// that is only pressed on a table.
const CATCH_UP_PER_S: f32 = 10.0;
/// The greatest speed of a dragged body, in m/s.
const MAX_SPEED: f32 = 50.0;
/// The number of steps ahead for which contacts are predicted. Without prediction, a thrown plate would pass through
/// another.
const LOOK_AHEAD_STEPS: f32 = 2.0;

struct Hold {
    drag: usize,
    body: Entity,
    /// The offset from the hand to the body's origin.
    offset: Vec3,
}

#[derive(Resource, Default)]
pub(super) struct Holds(Vec<Hold>);

type Candidate<'a> = (Entity, &'a BodyId, &'a Collider, Option<&'a Breakable>, Option<&'a ChildOf>);

pub(super) fn move_hands(
    mut commands: Commands,
    playback: Res<Playback>,
    objects: Res<Objects>,
    mut holds: ResMut<Holds>,
    (candidates, poses): (Query<Candidate>, Poses),
    mut bodies: Query<(&Transform, &mut Velocity, &RigidBody)>,
    frozen: Query<(), With<Frozen>>,
) {
    let Playback { scene, frame, .. } = &*playback;
    for (index, drag) in scene.drags.iter().enumerate().filter(|(_, drag)| drag.frames().start == *frame) {
        let (hand, Some(object)) = (to_vec3(drag.hand_at(*frame)), objects.named(&drag.object)) else {
            continue;
        };
        let own = candidates.iter().filter(|(it, .., piece, _)| piece.map_or(*it, Breakable::object) == object);
        let loose = own.filter_map(|(part, id, collider, _, cluster)| {
            // The pieces of a cluster are its children, and have no body of their own.
            let body = cluster.map_or(part, ChildOf::parent);
            let ((body_pose, _, kind), pose) = (bodies.get(body).ok()?, poses.of(part)?);
            (*kind == RigidBody::Dynamic || frozen.contains(body)).then(|| {
                let gap = collider.distance_to_point(pose.translation, pose.rotation, hand, true);
                (gap, *id, Hold { drag: index, body, offset: body_pose.translation - hand })
            })
        });
        if let Some((.., hold)) = loose.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) {
            holds.0.push(hold);
            commands.trigger(StepBegan { step: StepKind::Drag.at(index), agent: None, prompted_by: None });
        }
    }

    // A body that breaks, or is cleared as debris, leaves the hand empty.
    holds.0.retain(|hold| scene.drags[hold.drag].frames().contains(frame) && bodies.contains(hold.body));
    for &Hold { drag, body, offset } in &holds.0 {
        let Ok((pose, mut velocity, _)) = bodies.get_mut(body) else { continue };
        if frozen.contains(body) {
            commands.entity(body).try_remove::<Frozen>().try_insert(RigidBody::Dynamic);
        }
        let [now, next] = [*frame, frame + 1].map(|frame| to_vec3(scene.drags[drag].hand_at(frame)));
        let wanted = (next - now) / STEP_S + (now + offset - pose.translation) * CATCH_UP_PER_S;
        *velocity = Velocity::linear(wanted.clamp_length_max(MAX_SPEED) - GRAVITY * STEP_S / 2.0);
        commands.entity(body).try_insert(SoftCcd { prediction: LOOK_AHEAD_STEPS * STEP_S * velocity.linear.length() });
    }
}
