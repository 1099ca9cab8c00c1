//! Carries out a [`Cut`].

use bevy::prelude::*;
use shatterbench_fracture::Plane;

use super::parallel::fracture_in_parallel;
use super::parent::Parent;
use super::timing::apply_waiting_breaks;
use crate::budget::runaway;
use crate::cause::Cause;
use crate::components::fragile::PIECES;
use crate::force::Force;
use crate::record::Cracks;
use crate::{BodyId, Breakable, Cut, DestructionError, structure};

pub(crate) type Bodies = QueryState<(Entity, &'static BodyId, &'static Breakable)>;

pub(super) fn cut(world: &mut World, bodies: &mut Bodies, cut: Cut) -> Result<(), DestructionError> {
    apply_waiting_breaks(world, cut.object);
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
    let force = Force::Cut { normal, speed: cut.speed };
    let mut crossed = Vec::new();
    for parent in targets {
        let Parent { breakable, pose, .. } = &parent;
        let cause = Cause::new(pose.translation - normal * normal.dot(pose.translation - through), force, cut.by);
        let own_normal = pose.rotation.inverse() * normal;
        let record = parent.record_of(cause, Cracks::Plane(own_normal));
        let plane = Plane::new(record.impact_on(breakable).position, own_normal.as_dvec3());
        if breakable.shape.is_crossed_by(&plane.map_err(|error| failed(error.to_string()))?) {
            crossed.push((parent, record, cause));
        }
    }
    fracture_in_parallel(world, crossed.iter().map(|(parent, record, _)| (parent.clone(), record.clone())).collect());
    for (parent, record, cause) in crossed {
        // An observer of an earlier break may have despawned the body.
        if world.get_entity(parent.entity).is_err() {
            continue;
        }
        if !runaway::admit(world, &parent.breakable, 2) {
            break;
        }
        let _span = parent.enter_span();
        parent.break_now(world, (record, None), cause, None)?;
    }
    // The plane also severs the bonds between pieces that it does not cut.
    let cause = Cause::new(through, force, cut.by);
    structure::damage(world, cut.object, cause);
    structure::settle(world, Some(cause));
    Ok(())
}
