//! Rapier's contact filter for what is on its way through a broken object.

use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::step_simulation;
use bevy_rapier3d::prelude::*;

use crate::body::{Dislodged, Standing};
use crate::schedule::Step;
use crate::{Breakable, Projectile};

/// Physics hooks that keep a [`Projectile`] from colliding with an object that it is still on its way through. The
/// break has already shared out their momentum, and a heavy or wedged piece would stop it dead. They also let chunks
/// that are knocked out of a supported wall leave it.
///
/// They take the place of Rapier's `NoUserData` by themselves. A game with hooks of its own makes this a field of
/// those, calls it from their `filter_contact_pair`, and sets the plugin's `has_own_hooks`.
#[derive(SystemParam)]
pub struct PassThrough<'w, 's> {
    step: Res<'w, Step>,
    projectiles: Query<'w, 's, &'static Projectile>,
    pieces: Query<'w, 's, &'static Breakable, Without<Standing>>,
    standing: Query<'w, 's, &'static Breakable, With<Standing>>,
    dislodged: Query<'w, 's, (&'static Breakable, &'static Dislodged)>,
}

impl BevyPhysicsHooks for PassThrough<'_, '_> {
    fn filter_contact_pair(&self, pair: PairFilterContextView) -> Option<SolverFlags> {
        let passes = |body: Option<Entity>, piece| {
            let projectile = body.and_then(|body| self.projectiles.get(body).ok());
            let both = projectile.zip(self.pieces.get(piece).ok());
            let leaving =
                body.and_then(|body| self.dislodged.get(body).ok()).filter(|(_, until)| self.step.frame <= until.0);
            both.is_some_and(|(projectile, piece)| projectile.passes(piece.object(), self.step.frame))
                || leaving.is_some_and(|(own, _)| self.standing.get(piece).is_ok_and(|it| it.object() == own.object()))
        };
        let is_passing = passes(pair.rigid_body1(), pair.collider2()) || passes(pair.rigid_body2(), pair.collider1());
        (!is_passing).then_some(SolverFlags::COMPUTE_IMPULSES)
    }

    fn filter_intersection_pair(&self, _: PairFilterContextView) -> bool {
        true
    }
}

/// It is there if Rapier asks [`PassThrough`]. Other hooks might refuse every contact of a collider that asks for them.
#[derive(Resource)]
pub(crate) struct HooksAreIn;

pub(crate) fn hook_dislodged(added: On<Add, Dislodged>, hooks: Option<Res<HooksAreIn>>, mut commands: Commands) {
    if hooks.is_some() {
        let mut piece = commands.entity(added.entity);
        let wanted = ActiveHooks::FILTER_CONTACT_PAIRS;
        piece.entry::<ActiveHooks>().and_modify(move |mut hooks| *hooks |= wanted).or_try_insert(wanted);
    }
}

/// In the schedule that Rapier steps in.
pub(crate) fn install(world: &mut World, schedule: &mut Schedule) {
    let sets = &schedule.graph().system_sets;
    if sets.contains(step_simulation::<PassThrough>.into_system_set()) {
        world.insert_resource(HooksAreIn);
    } else if sets.contains(step_simulation::<NoUserData>.into_system_set())
        && schedule
            .remove_systems_in_set(step_simulation::<NoUserData>, world, ScheduleCleanupPolicy::RemoveSystemsOnly)
            .is_ok()
    {
        schedule.add_systems(RapierPhysicsPlugin::<PassThrough>::get_systems(PhysicsSet::StepSimulation));
        world.insert_resource(HooksAreIn);
    } else if !world.contains_resource::<HooksAreIn>() {
        warn!("the game's physics hooks do not call `PassThrough`, so pieces will stop the projectile that broke them");
    }
}
