//! Readies new projectiles, and makes projectiles of a game's fast balls.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::pass_through::HooksAreIn;
use crate::body::Chores;
use crate::physics::tolerances;
use crate::{BodyIds, Fragile, Projectile};

pub(crate) fn note_recruit(added: On<Add, (Projectile, Ccd)>, mut chores: ResMut<Chores>) {
    if chores.recruits.last() != Some(&added.entity) {
        chores.recruits.push(added.entity);
    }
}

pub(super) fn enlist_projectiles(world: &mut World) {
    for entity in std::mem::take(&mut world.resource_mut::<Chores>().recruits) {
        let Ok(body) = world.get_entity(entity) else { continue };
        if !body.contains::<Projectile>() {
            if body.contains::<RigidBody>() && !body.contains::<RapierRigidBodyHandle>() {
                world.resource_mut::<Chores>().recruits.push(entity);
                continue;
            }
            let Some(projectile) = as_projectile(world, body) else { continue };
            world.entity_mut(entity).insert(projectile);
        }
        BodyIds::give_unless_there(world, entity);
        let radius = world.get::<Projectile>(entity).map_or(0.0, |projectile| projectile.radius);
        // Rounding the radius to `f32` must not undercut a thickness that was given at load.
        tolerances::fit_to(world, entity, 2.0 * f64::from(radius.next_up()));
        if world.contains_resource::<HooksAreIn>() {
            ask_for_hooks(world, entity);
        }
    }
}

fn as_projectile(world: &World, entity: EntityRef) -> Option<Projectile> {
    let context = world.get_entity(entity.get::<RapierContextEntityLink>()?.0).ok()?;
    let body = context.get::<RapierRigidBodySet>()?.bodies.get(entity.get::<RapierRigidBodyHandle>()?.0)?;
    let &[collider] = body.colliders() else { return None };
    let collider = context.get::<RapierContextColliders>()?.colliders.get(collider)?;
    let is_plain = !(entity.contains::<Fragile>() || entity.contains::<ChildOf>() || collider.is_sensor());
    let is_centred = collider.position_wrt_parent()?.translation == Vec3::ZERO;
    let ball =
        collider.shape().as_ball().filter(|_| is_plain && is_centred && body.is_dynamic() && body.is_ccd_enabled());
    ball.map(|ball| Projectile::new(ball.radius, body.mass()))
}

fn ask_for_hooks(world: &mut World, body: Entity) {
    let children = world.get::<Children>(body).map(|children| children.to_vec()).unwrap_or_default();
    for part in children.into_iter().chain([body]) {
        let mut part = world.entity_mut(part);
        if part.contains::<Collider>() {
            let hooks = part.get::<ActiveHooks>().copied().unwrap_or(ActiveHooks::empty());
            part.insert(hooks | ActiveHooks::FILTER_CONTACT_PAIRS);
        }
    }
}
