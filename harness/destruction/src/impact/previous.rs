//! Records the bodies' motion before each step. A collision's energy comes from this, since Rapier has stopped or
//! bounced the bodies by the time that it is found.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::prelude::*;

use crate::Fragile;
use crate::contexts::{Contexts, awake_bodies, rapier_body};
use crate::step::Clocks;

#[derive(Resource, Default)]
pub(crate) struct PreviousMotion {
    /// The least energy that harms any object added so far that breaks on collision. It is `None` until there is such
    /// an object.
    pub least_energy_j: Option<f32>,
    /// The pose and the linear velocity of each body that was moving.
    pub bodies: EntityHashMap<(Pose, Vec3)>,
}

impl PreviousMotion {
    pub(crate) fn velocity_of(&self, body: Entity) -> Vec3 {
        self.bodies.get(&body).map_or(Vec3::ZERO, |(_, velocity)| *velocity)
    }
}

pub(super) fn is_wanted(previous: Res<PreviousMotion>) -> bool {
    previous.least_energy_j.is_some()
}

pub(super) fn note_fragile(added: On<Add, Fragile>, settings: Query<&Fragile>, mut previous: ResMut<PreviousMotion>) {
    if let Some(fragile) = settings.get(added.entity).ok().filter(|fragile| fragile.breaks_on_collision) {
        let least_j = fragile.break_energy_j.min(fragile.min_damage_j.unwrap_or(f64::INFINITY));
        previous.least_energy_j = Some(previous.least_energy_j.unwrap_or(f32::MAX).min(least_j as f32));
    }
}

/// The bodies that are new or have just been pushed. Rapier counts them as awake only from its coming step on.
type Woken = Or<(Added<RapierRigidBodyHandle>, Changed<Velocity>, Changed<ExternalImpulse>)>;

pub(super) fn note_motion(
    mut previous: ResMut<PreviousMotion>,
    clocks: Res<Clocks>,
    contexts: Contexts,
    woken: Query<Entity, Woken>,
) {
    // The list is kept after a run with no step, since bodies woken in that run are still not awake.
    if contexts.each().any(|(context, _)| !clocks.of_context(Some(context)).last.is_paused()) {
        previous.bodies.clear();
    }
    let awake = contexts.each().flat_map(|(_, rapier)| awake_bodies(&rapier));
    let woken = woken.iter().filter_map(|entity| Some((entity, rapier_body(&contexts.of(entity)?, entity)?)));
    for (entity, body) in awake.chain(woken).filter(|(_, body)| body.linvel() != Vec3::ZERO) {
        previous.bodies.insert(entity, (*body.position(), body.linvel()));
    }
}
