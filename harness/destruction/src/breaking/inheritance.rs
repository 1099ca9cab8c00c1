//! Copies components from the entity that broke to its pieces.

use bevy::ecs::bundle::NoBundleEffect;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::components::body::Spraying;
use crate::level::{self, HiddenWithLevel};

/// Returns the collision groups that an entity's pieces inherit. The temporary groups of a [`Spraying`] piece are not
/// inherited.
pub(super) fn groups_of(parent: EntityRef) -> Option<CollisionGroups> {
    let is_spray = |groups: &CollisionGroups| parent.get::<Spraying>().is_some_and(|it| it.groups == *groups);
    parent.get().copied().filter(|groups| *groups != CollisionGroups::default() && !is_spray(groups))
}

pub(super) fn pass_to_all(world: &mut World, parent: Entity, pieces: &[Entity]) {
    if pieces.is_empty() {
        return;
    }
    let link = level::link_of(world, parent);
    let own = world.entity(parent);
    let visibility = own.get().copied().filter(|it| *it != Visibility::Inherited && !own.contains::<HiddenWithLevel>());
    let is_default = |link: &RapierContextEntityLink| world.get::<DefaultRapierContext>(link.0).is_some();
    let context = own.get().copied().filter(|link| !is_default(link));
    let (groups, interpolation) = (groups_of(own), own.get().map(|_: &TransformInterpolation| default()));
    give_each(world, pieces, groups);
    give_each(world, pieces, context);
    give_each(world, pieces, link);
    give_each::<Visibility>(world, pieces, visibility);
    give_each::<TransformInterpolation>(world, pieces, interpolation);
    copy::<GravityScale>(world, parent, pieces);
    copy::<SolverGroups>(world, parent, pieces);
}

/// Makes the remainder of a partial fracture move as the whole did: a chipped door is as damped as before.
pub(super) fn pass_to_remainder(world: &mut World, parent: Entity, rest: Entity) {
    copy::<Damping>(world, parent, &[rest]);
    copy::<LockedAxes>(world, parent, &[rest]);
    copy::<Dominance>(world, parent, &[rest]);
    copy::<Ccd>(world, parent, &[rest]);
    copy::<ActiveEvents>(world, parent, &[rest]);
}

fn copy<Inherited: Component + Bundle<Effect: NoBundleEffect> + Copy>(
    world: &mut World,
    parent: Entity,
    pieces: &[Entity],
) {
    give_each(world, pieces, world.get::<Inherited>(parent).copied());
}

fn give_each<Given: Bundle<Effect: NoBundleEffect> + Copy>(
    world: &mut World,
    pieces: &[Entity],
    component: Option<Given>,
) {
    if let Some(component) = component {
        world.insert_batch(pieces.iter().map(|&piece| (piece, component)));
    }
}
