//! Carries out a [`Cut`].

use bevy::prelude::*;
use shatterbench_fracture::Plane;

use crate::breaking::Parent;
use crate::budget::{queue, runaway};
use crate::fragile::PIECES;
use crate::method::Methods;
use crate::push::Force;
use crate::{BodyId, Breakable, Cut, DestructionError, support};

pub(super) type Bodies = QueryState<(Entity, &'static BodyId, &'static Breakable)>;

pub(super) fn cut(world: &mut World, bodies: &mut Bodies, cut: Cut) -> Result<(), DestructionError> {
    queue::hurry(world, cut.object);
    let own = bodies.iter(world).sort::<&BodyId>().filter(|(.., piece)| piece.object() == cut.object);
    let mut targets: Vec<Parent> = own.filter_map(|(body, ..)| Parent::of(world, body)).collect();
    let Some(name) = targets.first().map(|first| first.breakable.name().to_owned()) else { return Ok(()) };
    let failed = |cause: String| DestructionError::Object { object: name.clone(), cause };
    if targets.len() > *PIECES.end() as usize {
        return Err(failed(format!("it is in over {} pieces, too many to cut again; use fewer cuts", PIECES.end())));
    }
    if cut.point.is_none() {
        let volume = |target: &Parent| target.breakable.shape.volume();
        targets = targets.into_iter().max_by(|a, b| volume(a).total_cmp(&volume(b))).into_iter().collect();
    }

    let (through, normal) = (cut.point.unwrap_or(targets[0].pose.translation), cut.normal.normalize());
    let force = Force::Cut(Cut { normal, ..cut });
    for parent in targets {
        let Parent { breakable, pose, .. } = &parent;
        let cause = parent.struck_at(pose.translation - normal * normal.dot(pose.translation - through), force);
        let plane = Plane::new(cause.impact.position, (pose.rotation.inverse() * normal).as_dvec3());
        let plane = plane.map_err(|error| failed(error.to_string()))?;
        // An observer of an earlier break may have despawned it.
        if !breakable.shape.is_crossed_by(&plane) || world.get_entity(parent.entity).is_err() {
            continue;
        }
        if !runaway::admit(world, breakable, 2) {
            break;
        }
        let _span = parent.enter_span();
        let pieces = Methods::of(world, breakable).fracture_along(world, breakable, &plane, &cause.impact);
        if let Some(pieces) = pieces.map_err(|error| parent.failure(error))? {
            parent.replace(world, pieces, cause);
        }
    }
    // The plane also parts bonds between pieces that it does not cut.
    support::damage(world, cut.object, through, force);
    Ok(())
}
