//! Removes loose pieces and spent projectiles, as the limits say.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::components::body::{BreakPending, Standing};
use crate::contexts::{Contexts, rapier_body};
use crate::step::{Clocks, has_lasted};
use crate::{BodyId, Breakable, Cleared, Cluster, Debris, Limits};

/// The speed in m/s below which a body counts as at rest. Sleep is no test of that, since a body in a pile is woken by
/// its neighbours.
const RESTING_SPEED: f32 = 0.05;

type Loose<'a> = (
    Entity,
    &'a BodyId,
    &'a mut Debris,
    Option<&'a Velocity>,
    (Option<&'a Breakable>, Option<&'a Cluster>),
    Option<&'a RapierContextEntityLink>,
);

pub(super) fn remove_debris(
    mut commands: Commands,
    (limits, clocks, contexts): (Res<Limits>, Res<Clocks>, Contexts),
    mut debris: Query<Loose, (Without<Standing>, Without<BreakPending>)>,
) {
    let (mut spent, mut pieces) = (Vec::new(), Vec::new());
    for (entity, &id, mut age, velocity, (piece, cluster), link) in &mut debris {
        if cluster.is_some_and(|cluster| cluster.has_bulk) {
            continue;
        }
        let length = || piece.map(|piece| piece.shape.length()).or(cluster.map(|cluster| cluster.length.into()));
        let in_rapier = || Some(rapier_body(&contexts.of(entity)?, entity)?.linvel());
        let speed = velocity.map(|own| own.linear).or_else(in_rapier).map_or(0.0, Vec3::length);
        let (loose_s, still_s) = (age.loose_s, if speed > RESTING_SPEED { 0.0 } else { age.still_s });
        let step_s = f64::from(clocks.of(link).coming.duration_s);
        (age.loose_s, age.still_s) = (loose_s + step_s, still_s + step_s);

        let mut is_spent = limits.life_frames.is_some_and(|life| has_lasted(loose_s, life))
            || limits.rest_frames.is_some_and(|rest| has_lasted(still_s, rest));
        if let Some(size) = limits.small_size.filter(|_| !age.is_large && has_lasted(loose_s, limits.small_life_frames))
        {
            age.is_large = length().is_none_or(|length| length >= size);
            is_spent |= !age.is_large;
        }
        if is_spent {
            spent.push((id, entity));
        } else if (piece.is_some() || cluster.is_some()) && limits.live_pieces.is_some() {
            pieces.push((loose_s, id, entity));
        }
    }
    let excess = pieces.len().saturating_sub(limits.live_pieces.unwrap_or(0) as usize);
    if excess > 0 {
        pieces.select_nth_unstable_by(excess - 1, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        spent.extend(pieces[..excess].iter().map(|&(_, id, entity)| (id, entity)));
    }
    // The order of removal has to be deterministic, since Rapier reuses handles in the order in which they are freed.
    spent.sort_unstable();
    for (_, body) in spent {
        commands.trigger(Cleared { body });
        commands.entity(body).try_despawn();
    }
}
