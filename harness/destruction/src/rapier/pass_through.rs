//! The contact filter that lets projectiles and dislodged chunks pass through a broken object.

use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::step_simulation;
use bevy_rapier3d::prelude::*;

use crate::components::body::{Dislodged, Standing};
use crate::components::projectile::Portion;
use crate::schedule::{add_among_rapier, has_system};
use crate::step::Clocks;
use crate::{Breakable, Projectile};

/// Installs the physics hooks of [`PassThrough`], by replacing the step system of a Rapier that has `NoUserData`.
///
/// Without these hooks, pieces stop the projectile that broke them.
#[derive(Debug, Default)]
pub struct PassThroughPlugin {
    /// Whether the game has physics hooks of its own that call [`PassThrough`].
    pub has_own_hooks: bool,
}

impl Plugin for PassThroughPlugin {
    fn build(&self, app: &mut App) {
        if self.has_own_hooks {
            app.insert_resource(HooksInstalled);
        }
        add_among_rapier(app, install);
    }
}

/// Physics hooks that keep a [`Projectile`] from colliding with an object that it is still passing through. The break
/// has already shared out the projectile's momentum, and a heavy or wedged piece would stop it dead. The hooks also let
/// chunks that are knocked out of a wall leave their hole.
///
/// They replace Rapier's `NoUserData` automatically. If your game has hooks of its own, make this a field of them, call
/// it from their `filter_contact_pair`, and set the plugin's `has_own_hooks`.
#[derive(SystemParam)]
pub struct PassThrough<'w, 's> {
    clocks: Res<'w, Clocks>,
    projectiles: Query<'w, 's, &'static Projectile>,
    bodies: Query<'w, 's, (&'static Breakable, Has<Standing>)>,
    dislodged: Query<'w, 's, &'static Dislodged>,
}

impl PassThrough<'_, '_> {
    fn passes(&self, mover: Option<Entity>, collider: Entity) -> bool {
        let Some((mover, (body, is_standing))) = mover.zip(self.bodies.get(collider).ok()) else { return false };
        if let Ok(projectile) = self.projectiles.get(mover) {
            return projectile.passes(body, is_standing, &self.clocks);
        }
        !Portion::of(body, is_standing).is_loose
            && self.dislodged.get(mover).is_ok_and(|chunk| chunk.objects.contains(&body.object()))
    }
}

impl BevyPhysicsHooks for PassThrough<'_, '_> {
    fn filter_contact_pair(&self, pair: PairFilterContextView) -> Option<SolverFlags> {
        let is_passing =
            self.passes(pair.rigid_body1(), pair.collider2()) || self.passes(pair.rigid_body2(), pair.collider1());
        (!is_passing).then_some(SolverFlags::COMPUTE_IMPULSES)
    }

    fn filter_intersection_pair(&self, _: PairFilterContextView) -> bool {
        true
    }
}

/// A resource that exists if Rapier calls [`PassThrough`]. Without it no collider enables hooks, since a game's own
/// might refuse all of that collider's contacts.
#[derive(Resource)]
struct HooksInstalled;

/// Makes Rapier call the hooks for a body's contacts. Until then, the body collides as it would without the plugin.
pub(crate) fn enable_hooks(world: &mut World, body: Entity) {
    if !world.contains_resource::<HooksInstalled>() {
        return;
    }
    let children = world.get::<Children>(body).map(|children| children.to_vec()).unwrap_or_default();
    for part in children.into_iter().chain([body]) {
        let mut part = world.entity_mut(part);
        let hooks = part.get::<ActiveHooks>().copied().unwrap_or(ActiveHooks::empty());
        if part.contains::<Collider>() && !hooks.contains(ActiveHooks::FILTER_CONTACT_PAIRS) {
            part.insert(hooks | ActiveHooks::FILTER_CONTACT_PAIRS);
        }
    }
}

fn install(world: &mut World, schedule: &mut Schedule) {
    if has_system(schedule, step_simulation::<PassThrough>) {
        world.insert_resource(HooksInstalled);
    } else if has_system(schedule, step_simulation::<NoUserData>)
        && schedule
            .remove_systems_in_set(step_simulation::<NoUserData>, world, ScheduleCleanupPolicy::RemoveSystemsOnly)
            .is_ok()
    {
        schedule.add_systems(RapierPhysicsPlugin::<PassThrough>::get_systems(PhysicsSet::StepSimulation));
        world.insert_resource(HooksInstalled);
    } else if !world.contains_resource::<HooksInstalled>() {
        warn!("the game's physics hooks do not call `PassThrough`, so pieces will stop the projectile that broke them");
    }
}
