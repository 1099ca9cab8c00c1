//! The scene's plane cuts.
//!
//! The cut is the same for every method that fractures at the hit. A method whose pieces were made
//! before play cannot follow a plane, so it does what a game would: it swaps in those pieces.

use bevy::prelude::*;
use shatterbench_fracture::Plane;
use shatterbench_scene::{Cut, PIECES};

use super::breaking::Parent;
use super::push::Force;
use super::{Playback, queue, support};
use crate::error::Fault;
use crate::method::ActiveMethod;
use crate::recorder::BodyId;
use crate::stage::to_vec3;
use crate::{Breakable, Piece, ReplayError};

type Bodies = QueryState<(Entity, &'static BodyId, &'static Breakable)>;

pub(super) fn make_due_cuts(world: &mut World, bodies: &mut Bodies) {
    let Playback { scene, frame } = world.resource();
    let due: Vec<Cut> = scene.cuts.iter().filter(|cut| cut.frame() == *frame).cloned().collect();
    if let Err(error) = due.iter().try_for_each(|cut| make_cut(world, bodies, cut)) {
        Fault::raise(world, error);
    }
}

fn make_cut(world: &mut World, bodies: &mut Bodies, cut: &Cut) -> Result<(), ReplayError> {
    let failed = |cause: String| ReplayError::Object { object: cut.object.clone(), cause };
    let Some(object) = world.resource::<Playback>().scene.index_of(&cut.object) else { return Ok(()) };
    queue::hurry(world, object)?;
    let pieces = bodies.iter(world).sort::<&BodyId>().filter(|(.., piece)| piece.object == object);
    let mut targets: Vec<(Entity, f64)> = pieces.map(|(entity, _, piece)| (entity, piece.shape.volume())).collect();
    if targets.len() > *PIECES.end() as usize {
        return Err(failed(format!("it is in over {} pieces, too many to cut again; use fewer cuts", PIECES.end())));
    }
    if cut.point().is_none() {
        targets = targets.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).into_iter().collect();
    }

    let normal = to_vec3(cut.normal).normalize();
    let force = Force::Cut(normal, cut.speed as f32);
    let largest = targets.first().and_then(|(body, _)| world.get::<Transform>(*body)).map(|pose| pose.translation);
    let Some(through) = cut.point().map(to_vec3).or(largest) else { return Ok(()) };
    let follows_plane = world.resource::<ActiveMethod>().abilities().fractures_at_hit;
    for parent in targets.into_iter().map(|(entity, _)| Parent::of(world, entity)).collect::<Vec<_>>() {
        let Parent { breakable, pose, .. } = &parent;
        if !follows_plane && breakable.depth > 0 {
            continue;
        }

        let point = pose.translation - normal * normal.dot(pose.translation - through);
        let plane = Plane::new(breakable.shape.local(pose, point), (pose.rotation.inverse() * normal).as_dvec3());
        let plane = plane.map_err(|error| failed(error.to_string()))?;
        let solid = breakable.solid();
        let has_corner = |side: f64| solid.triangles().flatten().any(|corner| side * plane.height(corner) > 0.0);
        if !(has_corner(1.0) && has_corner(-1.0)) {
            continue;
        }
        let pieces = if follows_plane {
            let halves = solid.cut(&plane);
            if halves.iter().any(Vec::is_empty) {
                continue;
            }
            halves.into_iter().flatten().map(|half| Piece::of_solid(world, breakable, half)).collect()
        } else {
            parent.fracture(world, &parent.impact(point))?
        };
        parent.replace(world, point, pieces, force, None);
    }
    // The plane also parts bonds between pieces that it does not cut.
    support::damage(world, object, through, force);
    Ok(())
}
