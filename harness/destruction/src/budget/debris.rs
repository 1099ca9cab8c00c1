//! Removes loose pieces and spent projectiles, as the limits say.

use std::cmp::Reverse;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::body::{Doomed, Standing};
use crate::{BodyId, Breakable, Cleared, Debris, Limits};

/// A body slower than this, in m/s, is at rest. One in a pile may never sleep, as its neighbours wake it.
const RESTING_SPEED: f32 = 0.05;

type Loose = (Entity, &'static BodyId, &'static mut Debris, &'static Velocity, Option<&'static Breakable>);

pub(crate) fn remove_debris(
    mut commands: Commands,
    limits: Res<Limits>,
    states: Query<(&Transform, &Velocity)>,
    mut debris: Query<Loose, (Without<Standing>, Without<Doomed>)>,
) {
    let (mut spent, mut pieces) = (Vec::new(), Vec::new());
    for (entity, &id, mut age, velocity, piece) in &mut debris {
        let loose = age.loose_frames;
        let still = if velocity.linear.length() > RESTING_SPEED { 0 } else { age.still_frames };
        *age = Debris { loose_frames: loose.saturating_add(1), still_frames: still.saturating_add(1) };
        let is_small = |size| piece.is_some_and(|piece| piece.shape.length() < size);
        let is_spent = limits.life_frames.is_some_and(|life| loose >= life)
            || limits.rest_frames.is_some_and(|rest| still >= rest)
            || (loose == limits.small_life_frames && limits.small_size.is_some_and(is_small));
        if is_spent {
            spent.push((id, entity));
        } else if piece.is_some() && limits.live_pieces.is_some() {
            pieces.push((Reverse(loose), id, entity));
        }
    }
    let excess = pieces.len().saturating_sub(limits.live_pieces.unwrap_or(0) as usize);
    if excess > 0 {
        pieces.select_nth_unstable(excess - 1);
        spent.extend(pieces[..excess].iter().map(|&(_, id, entity)| (id, entity)));
    }
    // Rapier reuses handles in the order that they are freed.
    spent.sort_unstable();
    for (id, body) in spent {
        if let Ok((&pose, &velocity)) = states.get(body) {
            commands.trigger(Cleared { body: Some(body), id, pose, velocity });
        }
        commands.entity(body).try_despawn();
    }
}
