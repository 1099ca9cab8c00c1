//! Readies new projectiles, and makes projectiles of a game's fast balls.

use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::pass_through::HooksAreIn;
use crate::physics::contexts::Contexts;
use crate::physics::tolerances;
use crate::{BodyIds, Fragile, Projectile};

type Unknown = (Added<RapierRigidBodyHandle>, With<Ccd>, Without<Projectile>, Without<Fragile>, Without<ChildOf>);

#[derive(SystemParam)]
pub(crate) struct Recruits<'w, 's> {
    contexts: Contexts<'w, 's>,
    unknown: Query<'w, 's, (Entity, &'static RapierRigidBodyHandle), Unknown>,
    new: Query<'w, 's, Entity, Added<Projectile>>,
}

impl Recruits<'_, '_> {
    fn as_projectile(&self, entity: Entity, handle: &RapierRigidBodyHandle) -> Option<Projectile> {
        let rapier = self.contexts.of(entity)?;
        let body =
            rapier.rigidbody_set.bodies.get(handle.0).filter(|body| body.is_dynamic() && body.is_ccd_enabled())?;
        let &[collider] = body.colliders() else { return None };
        let collider = rapier.colliders.colliders.get(collider).filter(|collider| !collider.is_sensor())?;
        let is_centred = collider.position_wrt_parent()?.translation == Vec3::ZERO;
        collider.shape().as_ball().filter(|_| is_centred).map(|ball| Projectile::new(ball.radius, body.mass()))
    }
}

pub(crate) fn enlist_projectiles(world: &mut World, recruits: &mut SystemState<Recruits>) {
    let Ok(recruits) = recruits.get(world) else { return };
    let found =
        recruits.unknown.iter().filter_map(|(ball, handle)| Some((ball, recruits.as_projectile(ball, handle)?)));
    let (found, mut new): (Vec<_>, Vec<Entity>) = (found.collect(), recruits.new.iter().collect());
    for (ball, projectile) in found {
        world.entity_mut(ball).insert(projectile);
        new.push(ball);
    }
    new.sort_unstable_by_key(|ball| ball.index_u32());
    for ball in new {
        BodyIds::give_unless_there(world, ball);
        let radius = world.get::<Projectile>(ball).map_or(0.0, |projectile| projectile.radius);
        // Rounding the radius to `f32` must not undercut a thickness that was given at load.
        tolerances::fit_to(world, ball, 2.0 * f64::from(radius.next_up()));
        if world.contains_resource::<HooksAreIn>() {
            ask_for_hooks(world, ball);
        }
    }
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
