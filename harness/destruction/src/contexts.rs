//! Finds a body's Rapier context, and the body's state in it. A game may have several contexts.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics;

use crate::step::Clocks;

/// Read access to every Rapier context, for an ordinary system.
#[derive(SystemParam)]
pub(crate) struct Contexts<'w, 's> {
    all: ReadRapierContext<'w, 's, ()>,
    configurations: Query<'w, 's, (Entity, &'static RapierConfiguration)>,
    default: Query<'w, 's, Entity, With<DefaultRapierContext>>,
    links: Query<'w, 's, &'static RapierContextEntityLink>,
}

impl Contexts<'_, '_> {
    /// Returns the entity of a body's context. A body has no link until its first step, and counts as in the default
    /// context until then.
    fn entity_of(&self, body: Entity) -> Option<Entity> {
        self.links.get(body).map(|link| link.0).ok().or_else(|| self.default.single().ok())
    }

    pub(crate) fn of(&self, body: Entity) -> Option<RapierContext<'_>> {
        self.get(self.entity_of(body)?)
    }

    fn get(&self, context: Entity) -> Option<RapierContext<'_>> {
        let (simulation, colliders, joints, rigidbody_set) = self.all.rapier_context.get(context).ok()?;
        Some(RapierContext { simulation, colliders, joints, rigidbody_set })
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = (Entity, RapierContext<'_>)> {
        self.configurations.iter().filter_map(|(context, _)| Some((context, self.get(context)?)))
    }

    pub(crate) fn gravity_on(&self, body: Entity) -> Vec3 {
        let configuration = self.entity_of(body).and_then(|context| self.configurations.get(context).ok());
        configuration.map_or(Vec3::ZERO, |(_, configuration)| configuration.gravity)
    }
}

/// Returns the entity of the rigid body that a collider is attached to, or the collider's own if it has no body.
pub(crate) fn body_of(rapier: &RapierContext, collider: Entity) -> Entity {
    rapier.colliders.collider_parent(rapier.rigidbody_set, collider).unwrap_or(collider)
}

/// Returns an entity's body as Rapier has it, or `None` if Rapier has yet to see it.
pub(crate) fn rapier_body<'a>(rapier: &RapierContext<'a>, body: Entity) -> Option<&'a dynamics::RigidBody> {
    rapier.rigidbody_set.bodies.get(*rapier.rigidbody_set.entity2body().get(&body)?)
}

pub(crate) fn movable_kg(rapier: &RapierContext, body: Entity) -> Option<f32> {
    rapier_body(rapier, body).filter(|body| body.is_dynamic()).map(dynamics::RigidBody::mass)
}

/// Returns the bodies that are awake. A search that starts from these spends nothing on a level's idle props.
pub(crate) fn awake_bodies<'a>(
    rapier: &RapierContext<'a>,
) -> impl Iterator<Item = (Entity, &'a dynamics::RigidBody)> + use<'a> {
    let set = rapier.rigidbody_set;
    let awake = rapier.simulation.islands.active_bodies();
    awake.filter_map(|handle| Some((set.rigid_body_entity(handle)?, set.bodies.get(handle)?)))
}

/// Returns an entity's own Rapier body, or else the one that its collider is attached to.
pub(crate) fn carrying_body(world: &World, entity: Entity) -> Option<&dynamics::RigidBody> {
    let context = world.get_entity(world.get::<RapierContextEntityLink>(entity)?.0).ok()?;
    let handle = world.get::<RapierRigidBodyHandle>(entity).map(|handle| handle.0).or_else(|| {
        context.get::<RapierContextColliders>()?.colliders.get(world.get::<RapierColliderHandle>(entity)?.0)?.parent()
    })?;
    context.get::<RapierRigidBodySet>()?.bodies.get(handle)
}

/// Returns the entity of the context that a body is in, or will be in.
pub(crate) fn context_entity(world: &World, body: Entity) -> Option<Entity> {
    let linked = world.get::<RapierContextEntityLink>(body).map(|link| link.0);
    // `Clocks` knows the default context only from the first step on. Before that, a query finds it.
    let at_load = || world.try_query_filtered::<Entity, With<DefaultRapierContext>>()?.single(world).ok();
    linked.or_else(|| Clocks::of_body(world, body).context).or_else(at_load)
}

type ContextData<'a> =
    (&'a RapierContextSimulation, &'a RapierContextColliders, &'a RapierContextJoints, &'a RapierRigidBodySet);

pub(crate) fn context_of(world: &World, body: Entity) -> Option<RapierContext<'_>> {
    let context = world.get_entity(context_entity(world, body)?).ok()?;
    let (simulation, colliders, joints, rigidbody_set) = context.get_components::<ContextData>().ok()?;
    Some(RapierContext { simulation, colliders, joints, rigidbody_set })
}

/// Returns the gravity of a body's context. Returns `None` if that context is yet to be spawned, unless it is the
/// default one.
pub(crate) fn gravity_on(world: &World, body: Entity) -> Option<Vec3> {
    let configuration = context_entity(world, body).and_then(|context| world.get::<RapierConfiguration>(context));
    let before_startup = || match world.get_resource()? {
        RapierContextInitialization::InitializeDefaultRapierContext { rapier_configuration, .. } => {
            Some(rapier_configuration)
        }
        RapierContextInitialization::NoAutomaticRapierContext => None,
    };
    Some(configuration.or_else(before_startup)?.gravity)
}

/// Returns a query filter that admits the colliders which a projectile can collide with.
pub(crate) fn solid_to<'a>(projectile: Entity, groups: Option<&CollisionGroups>) -> QueryFilter<'a> {
    QueryFilter { groups: groups.copied(), ..QueryFilter::new().exclude_sensors().exclude_rigid_body(projectile) }
}
