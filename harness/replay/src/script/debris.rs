//! Removes loose pieces and balls, as the scene's limits say.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::Playback;
use super::breaking::Standing;
use super::queue::Doomed;
use crate::Breakable;
use crate::recorder::{BodyId, Departed};

/// A body slower than this, in m/s, is at rest. One in a pile may never sleep, as its neighbours wake it.
const RESTING_SPEED: f32 = 0.05;

/// In frames. Whole objects have none, and are never removed.
#[derive(Component, Clone, Copy)]
pub(super) struct Age {
    loose_since: u32,
    still_since: u32,
}

impl From<u32> for Age {
    fn from(frame: u32) -> Self {
        Self { loose_since: frame, still_since: frame }
    }
}

type Debris = (Entity, &'static BodyId, &'static mut Age, &'static Velocity, Option<&'static Breakable>);

pub(super) fn remove_debris(
    mut commands: Commands,
    playback: Res<Playback>,
    mut departed: ResMut<Departed>,
    states: Query<(&Transform, &Velocity)>,
    mut debris: Query<Debris, (Without<Standing>, Without<Doomed>)>,
) {
    let (frame, limits) = (playback.frame, &playback.scene.limits);
    let (mut spent, mut pieces) = (Vec::new(), Vec::new());
    for (entity, &id, mut age, velocity, piece) in &mut debris {
        if velocity.linear.length() > RESTING_SPEED {
            age.still_since = frame;
        }
        let (loose, still) = (frame - age.loose_since, frame - age.still_since);
        let is_small = |size| piece.is_some_and(|piece| piece.shape.length() < size);
        let is_spent = limits.life_frames().is_some_and(|life| loose >= life)
            || limits.rest_frames().is_some_and(|rest| still >= rest)
            || (loose == limits.small_life_frames() && limits.small_size.is_some_and(is_small));
        if is_spent {
            spent.push((id, entity));
        } else if piece.is_some() && limits.live_pieces.is_some() {
            pieces.push((age.loose_since, id, entity));
        }
    }
    let excess = pieces.len().saturating_sub(limits.live_pieces.unwrap_or(0) as usize);
    if excess > 0 {
        pieces.select_nth_unstable(excess - 1);
        spent.extend(pieces[..excess].iter().map(|&(_, id, entity)| (id, entity)));
    }
    // Rapier reuses handles in the order that they are freed.
    spent.sort_unstable();
    for (id, entity) in spent {
        if let Ok((pose, velocity)) = states.get(entity) {
            departed.add(id, pose, velocity);
        }
        commands.entity(entity).despawn();
    }
}
