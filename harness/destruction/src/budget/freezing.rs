//! Turns pieces at rest into static debris, which costs the solver nothing, and wakes them again.

use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Capsule;
use bevy_rapier3d::prelude::*;

use crate::components::body::{BreakPending, Standing};
use crate::contexts::{Contexts, awake_bodies};
use crate::motion::Motions;
use crate::step::{Clocks, has_lasted};
use crate::{Breakable, Debris, Frozen, Limits, Projectile};

/// The most angular speed of a piece at rest, in radians a second. A piece can topple about a centroid that hardly
/// moves.
const RESTING_SPIN: f32 = 1.0;
/// The least cosine between a contact's normal and the vertical at which the contact holds a piece up.
const MIN_HOLDING_COSINE: f32 = 0.2;
/// The speed in m/s above which a body wakes the frozen pieces in its way.
const STRIKING_SPEED: f32 = 0.5;
/// A frozen piece wakes if the transform matrix of its footing (the collider under it) changes by more than this. The
/// value is more than Rapier's rounding.
const FOOTING_SHIFT: f32 = 1e-4;

type Unfrozen = (With<Breakable>, Without<Frozen>, Without<Standing>, Without<BreakPending>);

/// Freezes the pieces that have rested long enough on something fixed. A heap therefore freezes from the bottom up, and
/// no piece hangs in the air.
pub(super) fn freeze(
    mut commands: Commands,
    limits: Res<Limits>,
    poses: Query<&GlobalTransform>,
    contexts: Contexts,
    pieces: Query<(Entity, &Debris, &Velocity), Unfrozen>,
) {
    let Some(frames) = limits.freeze_frames else { return };
    for (piece, age, velocity) in &pieces {
        if has_lasted(age.still_s, frames.saturating_add(1))
            && velocity.angular.length() < RESTING_SPIN
            && let Some(footing) = fixed_collider_under(&contexts, piece)
        {
            let footing_pose = poses.get(footing).copied().unwrap_or_default();
            commands.entity(piece).try_insert((Frozen { footing, footing_pose }, RigidBody::Fixed, Velocity::zero()));
        }
    }
}

fn fixed_collider_under(contexts: &Contexts, piece: Entity) -> Option<Entity> {
    let (rapier, down) = (contexts.of(piece)?, contexts.gravity_on(piece).normalize_or_zero());
    let margin = rapier.simulation.integration_parameters.prediction_distance();
    let mut under = None;
    for pair in rapier.contact_pairs_with(piece) {
        let is_first = pair.collider1()? == piece;
        let other = rapier.colliders.colliders.get(if is_first { pair.raw.collider2 } else { pair.raw.collider1 })?;
        if other.parent().is_some_and(|body| !rapier.rigidbody_set.bodies[body].is_fixed()) {
            continue;
        }
        let Some((manifold, deepest)) = pair.find_deepest_contact() else { continue };
        // A sunken piece must not freeze, though Rapier pushes it out too slowly for it to count as moving.
        if deepest.dist() < -margin {
            return None;
        }
        if deepest.dist() < margin && manifold.normal().dot(if is_first { down } else { -down }) > MIN_HOLDING_COSINE {
            under = under.or(if is_first { pair.collider2() } else { pair.collider1() });
        }
    }
    under
}

type NoPiece = Or<(Without<Breakable>, Without<Debris>)>;
type Footing<'a> = (Option<&'a RigidBody>, Option<&'a GlobalTransform>);

/// Wakes the frozen pieces that have lost their footing, or are about to be struck. Falling pieces wake nothing, and
/// pile up on the frozen ones.
pub(super) fn wake(
    mut commands: Commands,
    (clocks, contexts, motions): (Res<Clocks>, Contexts, Motions),
    frozen: Query<(Entity, &Frozen)>,
    footings: Query<Footing, (With<Collider>, Without<ColliderDisabled>)>,
    strikers: Query<Option<&Projectile>, NoPiece>,
) {
    if frozen.is_empty() {
        return;
    }
    for (piece, Frozen { footing, footing_pose }) in &frozen {
        let has_stayed = |pose: &GlobalTransform| pose.affine().abs_diff_eq(footing_pose.affine(), FOOTING_SHIFT);
        if !matches!(footings.get(*footing), Ok((None | Some(RigidBody::Fixed), pose)) if pose.is_none_or(has_stayed)) {
            commands.entity(piece).queue_silenced(thaw);
        }
    }
    for (context, rapier) in contexts.each() {
        let step_s = clocks.of_context(Some(context)).coming.duration_s;
        for (striker, body) in awake_bodies(&rapier) {
            let Ok(projectile) = strikers.get(striker) else { continue };
            let velocity = motions.linear(&rapier, striker);
            if velocity.length() <= STRIKING_SPEED {
                continue;
            }
            let (travel, filter) = (velocity * step_s, QueryFilter::only_fixed());
            let mut meet = |met| {
                if frozen.contains(met) {
                    commands.entity(met).queue_silenced(thaw);
                }
                true
            };
            if let Some(Projectile { radius, .. }) = projectile {
                let way = Capsule::new(Vec3::ZERO, travel, *radius);
                rapier.intersect_shape(body.translation(), Quat::IDENTITY, &way, filter, meet);
                continue;
            }
            for collider in body.colliders() {
                let now = rapier.colliders.colliders[*collider].compute_aabb();
                let [min, max] =
                    [now.mins + travel.min(Vec3::ZERO), now.maxs + travel.max(Vec3::ZERO)].map(Vec3A::from);
                rapier.intersect_aabb_conservative(Aabb3d { min, max }, filter, &mut meet);
            }
        }
    }
}

pub(crate) fn thaw(mut piece: EntityWorldMut) {
    if piece.take::<Frozen>().is_some() {
        piece.insert(RigidBody::Dynamic).entry::<Debris>().and_modify(|mut age| age.still_s = 0.0);
    }
}
