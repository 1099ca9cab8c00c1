//! Finds the bodies that have run into something, or been run into, in the last step.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::ColliderHandle;

use super::bounces;
use super::owners::Owners;
use super::previous::PreviousMotion;
use super::queue::{Collision, Hits};
use super::touch::{Touch, touch_of};
use crate::components::body::{BreakPending, Standing};
use crate::contexts::{Contexts, awake_bodies, body_of, movable_kg};
use crate::step::Clocks;
use crate::{BodyId, Breakable, Cluster, Projectile};

/// The number of breakables that cost about as much to check as one awake body's contacts.
const BREAKABLES_PER_AWAKE_BODY: usize = 8;

#[derive(SystemParam)]
pub(super) struct CollisionFinder<'w, 's> {
    previous: Res<'w, PreviousMotion>,
    owners: Owners<'w, 's>,
    breakables: Query<'w, 's, (Entity, &'static BodyId, &'static Breakable, Has<Standing>), Without<BreakPending>>,
    objects: Query<'w, 's, &'static Breakable>,
    children: Query<'w, 's, &'static Children>,
    projectiles: Query<'w, 's, (), With<Projectile>>,
    clusters: Query<'w, 's, (), With<Cluster>>,
}

/// Queues the hardest collision of each body, if it harms the body or the body is a whole object.
pub(super) fn find_collisions(
    mut hits: ResMut<Hits>,
    clocks: Res<Clocks>,
    contexts: Contexts,
    finder: CollisionFinder,
) {
    let mut found = Vec::new();
    for (context, rapier) in contexts.each() {
        let step = clocks.of_context(Some(context)).last;
        if step.is_paused() {
            continue;
        }
        for body in finder.candidates(&rapier) {
            let pairs = finder
                .colliders_of(&rapier, body)
                .flat_map(|own| rapier.simulation.narrow_phase.contact_pairs_with(own));
            let touches = pairs.filter_map(|pair| touch_of(&rapier, pair));
            found.extend(touches.filter_map(|touch| finder.measure(&rapier, &touch, body)));
        }
        if step.substeps > 1 {
            for touch in bounces::find(&rapier, &finder.previous, step, |pair| finder.could_harm(pair)) {
                let bodies = touch.colliders.into_iter().filter_map(|collider| finder.owners.of(collider));
                found.extend(
                    bodies
                        .filter(|body| finder.is_vulnerable(*body))
                        .filter_map(|body| finder.measure(&rapier, &touch, body)),
                );
            }
        }
    }
    let id_of = |hit: &Collision| finder.breakables.get(hit.body).ok().map(|(_, id, ..)| *id);
    found.sort_by(|a, b| id_of(a).cmp(&id_of(b)).then(a.energy_j.total_cmp(&b.energy_j)));
    let hardest = found.chunk_by(|a, b| a.body == b.body).filter_map(<[_]>::last);
    hits.collisions.extend(hardest.filter(|hit| {
        finder.objects.get(hit.body).is_ok_and(|it| {
            it.gives_way_under(hit.energy_j) || it.is_damaged_by(hit.energy_j) || hit.body == it.object()
        })
    }));
}

impl CollisionFinder<'_, '_> {
    fn is_vulnerable(&self, body: Entity) -> bool {
        self.breakables.get(body).is_ok_and(|(.., breakable, is_standing)| is_vulnerable(breakable, is_standing))
    }

    /// Returns the vulnerable breakables that can have collided. That is all of them, unless most are idle: then it is
    /// those that are in contact with an awake body.
    fn candidates(&self, rapier: &RapierContext) -> Vec<Entity> {
        let awake = rapier.simulation.islands.active_bodies().count();
        if self.breakables.iter().len() <= BREAKABLES_PER_AWAKE_BODY * awake {
            let vulnerable =
                self.breakables.iter().filter(|(.., breakable, is_standing)| is_vulnerable(breakable, *is_standing));
            return vulnerable.map(|(body, ..)| body).collect();
        }
        let colliders = awake_bodies(rapier).flat_map(|(_, body)| body.colliders());
        let pairs = colliders.flat_map(|own| rapier.simulation.narrow_phase.contact_pairs_with(*own));
        let ends = pairs.filter(|pair| pair.has_any_active_contact()).flat_map(|pair| [pair.collider1, pair.collider2]);
        let bodies: EntityHashSet =
            ends.filter_map(|end| self.owners.of(rapier.colliders.collider_entity(end)?)).collect();
        bodies.into_iter().filter(|body| self.is_vulnerable(*body)).collect()
    }

    fn colliders_of(&self, rapier: &RapierContext, body: Entity) -> impl Iterator<Item = ColliderHandle> {
        let parts = [body].into_iter().chain(self.children.iter_descendants(body));
        let parts = parts.filter_map(|part| Some((part, *rapier.colliders.entity2collider().get(&part)?)));
        parts.filter(move |(part, _)| *part == body || self.owners.of(*part) == Some(body)).map(|(_, handle)| handle)
    }

    /// Returns whether a collision between these colliders could break something. Pieces of one object do not break
    /// each other.
    fn could_harm(&self, colliders: [Entity; 2]) -> bool {
        let owners = colliders.map(|collider| self.owners.of(collider));
        let [first, second] = owners.map(|owner| Some(self.objects.get(owner?).ok()?.object()));
        first != second && owners.into_iter().flatten().any(|body| self.is_vulnerable(body))
    }

    fn is_in_cluster(&self, rapier: &RapierContext, body: Entity) -> bool {
        self.clusters.contains(body_of(rapier, body))
    }

    /// Returns the collision that a touch is for the body `own`. Its energy is that of the pair's reduced mass at their
    /// closing speed along the normal.
    fn measure(&self, rapier: &RapierContext, touch: &Touch, own: Entity) -> Option<Collision> {
        let bodies = touch.colliders.map(|collider| body_of(rapier, collider));
        let [first, second] = bodies.map(|body| self.previous.velocity_of(body));
        let closing = (first - second).dot(touch.normal);
        // Projectiles are handled by their sweep, and clusters by their landing.
        if closing <= 0.0
            || bodies.iter().any(|body| self.projectiles.contains(*body))
            || !self.could_harm(touch.colliders)
            || self.is_in_cluster(rapier, own)
        {
            return None;
        }
        let inverse_kg: f32 = bodies.iter().filter_map(|&body| movable_kg(rapier, body)).map(f32::recip).sum();
        let far_side = usize::from(self.owners.of(touch.colliders[0]) == Some(own));
        let other = self.owners.of(touch.colliders[far_side]).unwrap_or(bodies[far_side]);
        Some(Collision { body: own, other, point: touch.point, energy_j: closing * closing / inverse_kg / 2.0 })
    }
}

fn is_vulnerable(breakable: &Breakable, is_standing: bool) -> bool {
    breakable.breaks_on_collision() && (breakable.can_break() || is_standing && breakable.has_support())
}
