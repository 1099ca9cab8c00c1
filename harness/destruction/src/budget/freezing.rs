//! Turns pieces at rest into static debris, which costs the solver nothing, and wakes them again.

use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Capsule;
use bevy_rapier3d::prelude::*;

use crate::body::{Chores, Doomed, Standing};
use crate::physics::contexts::Contexts;
use crate::schedule::Step;
use crate::{Breakable, Debris, Frozen, Limits, Projectile};

/// In radians a second. A piece can topple about a centroid that hardly moves.
const RESTING_SPIN: f32 = 1.0;
/// A contact holds a piece up if its normal has at least this cosine with the vertical.
const HOLDING: f32 = 0.2;
/// In m/s. A slower body only leans on frozen pieces.
const STRIKING_SPEED: f32 = 0.5;

type Unfrozen = (With<Breakable>, Without<Frozen>, Without<Standing>, Without<Doomed>);

/// Only what lies on something fixed freezes, so a heap freezes from the bottom up and no piece hangs in the air.
pub(crate) fn freeze(
    mut commands: Commands,
    (limits, mut chores): (Res<Limits>, ResMut<Chores>),
    contexts: Contexts,
    pieces: Query<(Entity, &Debris, &Velocity), Unfrozen>,
) {
    let Some(frames) = limits.freeze_frames else { return };
    for (piece, age, velocity) in &pieces {
        if age.still_frames > frames
            && velocity.angular.length() < RESTING_SPIN
            && let Some(rests_on) = fixed_thing_under(&contexts, piece)
        {
            chores.has_frozen = true;
            commands.entity(piece).try_insert((Frozen { rests_on }, RigidBody::Fixed, Velocity::zero()));
        }
    }
}

fn fixed_thing_under(contexts: &Contexts, piece: Entity) -> Option<Entity> {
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
        // Rapier eases a sunken piece out too slowly for it to count as moving.
        if deepest.dist() < -margin {
            return None;
        }
        if deepest.dist() < margin && manifold.normal().dot(if is_first { down } else { -down }) > HOLDING {
            under = under.or(if is_first { pair.collider2() } else { pair.collider1() });
        }
    }
    under
}

type NoPiece = Or<(Without<Breakable>, Without<Debris>)>;
type Striker =
    (Entity, &'static RapierRigidBodyHandle, &'static Velocity, Option<&'static Projectile>, &'static Transform);

/// Wakes what has lost its footing, and what is about to be struck. Falling pieces wake nothing: they pile up on it.
pub(crate) fn wake(
    mut commands: Commands,
    (step, contexts): (Res<Step>, Contexts),
    frozen: Query<(Entity, &Frozen)>,
    footings: Query<Option<&RigidBody>, With<Collider>>,
    strikers: Query<Striker, NoPiece>,
) {
    for (piece, Frozen { rests_on }) in &frozen {
        if !matches!(footings.get(*rests_on), Ok(None | Some(RigidBody::Fixed))) {
            commands.entity(piece).queue_silenced(thaw);
        }
    }
    for (striker, handle, velocity, projectile, pose) in &strikers {
        let is_striking = velocity.linear.length() > STRIKING_SPEED;
        let Some(rapier) = is_striking.then(|| contexts.of(striker)).flatten() else { continue };
        let (travel, filter) = (velocity.linear * step.duration_s, QueryFilter::only_fixed());
        let mut meet = |body| {
            if frozen.contains(body) {
                commands.entity(body).queue_silenced(thaw);
            }
            true
        };
        if let Some(Projectile { radius, .. }) = projectile {
            let way = Capsule::new(Vec3::ZERO, travel, *radius);
            rapier.intersect_shape(pose.translation, Quat::IDENTITY, &way, filter, meet);
            continue;
        }
        for collider in rapier.rigidbody_set.bodies.get(handle.0).into_iter().flat_map(|body| body.colliders()) {
            let now = rapier.colliders.colliders[*collider].compute_aabb();
            let [min, max] = [now.mins + travel.min(Vec3::ZERO), now.maxs + travel.max(Vec3::ZERO)].map(Vec3A::from);
            rapier.intersect_aabb_conservative(Aabb3d { min, max }, filter, &mut meet);
        }
    }
}

pub(crate) fn thaw(mut piece: EntityWorldMut) {
    if piece.take::<Frozen>().is_some() {
        piece.insert(RigidBody::Dynamic).entry::<Debris>().and_modify(|mut age| age.still_frames = 0);
    }
}
