//! Keeps a character controller from panicking at a prop or a piece that has several hulls.

use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::BoundingVolume;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::{self, DefaultQueryDispatcher, ShapeCastStatus};
use bevy_rapier3d::plugin::RapierBevyComponentApply;
use bevy_rapier3d::plugin::systems::update_character_controls;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::{control, geometry, pipeline};

use crate::Breakable;
use crate::contexts::Contexts;
use crate::schedule::add_among_rapier;

/// A generous bound on the distance at which a character pushes bodies after its move, in its own radii.
const REACH_RADII: f32 = 1.5;

/// Applies a character's impulses one collider at a time, while a breakable with a compound collider is near.
///
/// Rapier gathers the contacts with all dynamic colliders near a character in one list. A compound empties that list,
/// and Rapier then panics.
#[derive(Debug, Default)]
pub struct CharacterImpulsesPlugin;

impl Plugin for CharacterImpulsesPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<TakenOver>();
        add_among_rapier(app, |_, schedule| {
            let before = take_over.before(update_character_controls);
            let after = push_each.after(update_character_controls).before(RapierBevyComponentApply);
            let both = (before, after).run_if(any_with_component::<KinematicCharacterController>);
            schedule.add_systems(both.in_set(PhysicsSet::SyncBackend));
        });
    }
}

/// The characters for which Rapier's impulses are turned off in this step, and applied by this plugin instead.
#[derive(Resource, Default)]
struct TakenOver(Vec<Entity>);

fn shape_of<'a>(controller: &'a KinematicCharacterController, own: Option<&'a Collider>) -> Option<&'a Collider> {
    controller.custom_shape.as_ref().map(|(shape, ..)| shape).or(own)
}

fn take_over(
    mut taken: ResMut<TakenOver>,
    contexts: Contexts,
    mut characters: Query<(Entity, &mut KinematicCharacterController, Option<&Collider>, &GlobalTransform)>,
    others: Query<(), (With<Collider>, Without<Breakable>)>,
) {
    for (character, mut controller, collider, pose) in &mut characters {
        let Some(travel) = controller.translation.filter(|_| controller.apply_impulse_to_dynamic_bodies) else {
            continue;
        };
        let Some((rapier, shape)) = contexts.of(character).zip(shape_of(&controller, collider)) else { continue };
        let in_rapier = |collider| rapier.colliders.colliders.get(*rapier.colliders.entity2collider().get(&collider)?);
        let centre = in_rapier(character).map_or(pose.translation(), geometry::Collider::translation);
        let offset = controller.custom_shape.as_ref().map_or(0.0, |(_, offset, _)| offset.length());
        let bounds = shape.raw.compute_local_aabb();
        let reach = REACH_RADII * bounds.maxs.max(-bounds.mins).length() + offset + travel.length();
        let mut is_near = false;
        rapier.intersect_aabb_conservative(
            Aabb3d::new(centre, Vec3::splat(reach)),
            QueryFilter::only_dynamic(),
            |near| {
                // Rapier still has the collider of a body that has just broken.
                is_near =
                    !others.contains(near) && in_rapier(near).is_some_and(|it| it.shape().as_compound().is_some());
                !is_near
            },
        );
        if is_near {
            controller.bypass_change_detection().apply_impulse_to_dynamic_bodies = false;
            taken.0.push(character);
        }
    }
}

type Character<'a> = (
    &'a mut KinematicCharacterController,
    Option<&'a KinematicCharacterControllerOutput>,
    Option<&'a Collider>,
    &'a RapierContextEntityLink,
);

fn push_each(
    mut taken: ResMut<TakenOver>,
    mut characters: Query<Character>,
    mut contexts: Query<(&RapierContextSimulation, &mut RapierContextColliders, &mut RapierRigidBodySet)>,
) {
    for character in taken.0.drain(..) {
        let Ok((mut controller, output, collider, link)) = characters.get_mut(character) else { continue };
        controller.bypass_change_detection().apply_impulse_to_dynamic_bodies = true;
        let Some((output, shape)) = output.zip(shape_of(&controller, collider)) else { continue };
        let Ok((simulation, mut colliders, mut set)) = contexts.get_mut(link.0) else { continue };
        let parent = || colliders.colliders.get(*colliders.entity2collider().get(&character)?)?.parent();
        let body = set.entity2body().get(&character).copied().or_else(parent);
        let mass_kg = controller.custom_mass.or_else(|| Some(set.bodies.get(body?)?.mass())).unwrap_or(0.0);
        let groups = controller.filter_groups.map(Into::into);
        let filter =
            pipeline::QueryFilter { flags: controller.filter_flags, groups, exclude_rigid_body: body, ..default() };
        let solver =
            control::KinematicCharacterController { up: controller.up, offset: controller.offset, ..default() };

        for collision in output.collisions.iter().filter_map(as_rapiers) {
            let bounds = shape.raw.compute_aabb(&collision.character_pos);
            let reach = bounds.loosened((REACH_RADII - 1.0) * bounds.half_extents().length());
            let all = simulation.broad_phase.as_query_pipeline(
                &DefaultQueryDispatcher,
                &set.bodies,
                &colliders.colliders,
                filter,
            );
            for near in all.intersect_aabb_conservative(reach).map(|(near, _)| near).collect::<Vec<_>>() {
                let is_it = |other, _: &geometry::Collider| other == near;
                let (bodies, colliders, filter) = (&mut set.bodies, &mut colliders.colliders, filter.predicate(&is_it));
                let mut one =
                    simulation.broad_phase.as_query_pipeline_mut(&DefaultQueryDispatcher, bodies, colliders, filter);
                let dt = simulation.integration_parameters.dt;
                solver.solve_character_collision_impulses(dt, &mut one, &*shape.raw, mass_kg, [&collision]);
            }
        }
    }
}

/// Converts a collision from bevy_rapier's type to Rapier's own, with the fields that its impulses depend on.
fn as_rapiers(collision: &CharacterCollision) -> Option<control::CharacterCollision> {
    let ShapeCastHitDetails { witness1, witness2, normal1, normal2 } = collision.hit.details?;
    let (time_of_impact, status) = (collision.hit.time_of_impact, ShapeCastStatus::Converged);
    Some(control::CharacterCollision {
        handle: geometry::ColliderHandle::invalid(),
        character_pos: Pose::from_parts(collision.character_translation, collision.character_rotation),
        translation_applied: collision.translation_applied,
        translation_remaining: collision.translation_remaining,
        hit: query::ShapeCastHit { time_of_impact, witness1, witness2, normal1, normal2, status },
    })
}
