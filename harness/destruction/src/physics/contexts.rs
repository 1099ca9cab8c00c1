//! A game may have several Rapier contexts, and each body is in one.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

#[derive(SystemParam)]
pub(crate) struct Contexts<'w, 's> {
    all: ReadRapierContext<'w, 's, ()>,
    configurations: Query<'w, 's, &'static RapierConfiguration>,
    default: Query<'w, 's, Entity, With<DefaultRapierContext>>,
    links: Query<'w, 's, &'static RapierContextEntityLink>,
}

impl Contexts<'_, '_> {
    /// A body has no link until its first step.
    fn entity_of(&self, body: Entity) -> Option<Entity> {
        self.links.get(body).map(|link| link.0).ok().or_else(|| self.default.single().ok())
    }

    pub(crate) fn of(&self, body: Entity) -> Option<RapierContext<'_>> {
        let (simulation, colliders, joints, rigidbody_set) = self.all.rapier_context.get(self.entity_of(body)?).ok()?;
        Some(RapierContext { simulation, colliders, joints, rigidbody_set })
    }

    pub(crate) fn gravity_on(&self, body: Entity) -> Vec3 {
        let configuration = self.entity_of(body).and_then(|context| self.configurations.get(context).ok());
        configuration.map_or(Vec3::ZERO, |configuration| configuration.gravity)
    }
}

/// The entity whose body a collider is on. A collider with no body stands for itself.
pub(crate) fn body_of(rapier: &RapierContext, collider: Entity) -> Entity {
    rapier.colliders.collider_parent(rapier.rigidbody_set, collider).unwrap_or(collider)
}

/// `None` for a body that nothing can move.
pub(crate) fn movable_kg(rapier: &RapierContext, body: Entity) -> Option<f32> {
    let body = rapier.rigidbody_set.bodies.get(*rapier.rigidbody_set.entity2body().get(&body)?)?;
    body.is_dynamic().then(|| body.mass())
}
