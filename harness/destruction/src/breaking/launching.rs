//! Sets off pieces that are only drawn.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::Pane;

use super::{Cause, Parent};
use crate::push::Mover;
use crate::{Cleared, DrawnPieces, Launch};

pub(super) fn launch(world: &mut World, parent: &Parent, pieces: &DrawnPieces, cause: Cause) {
    let shape = parent.breakable.shape();
    let pose = parent.pose * Transform::from_translation(-shape.centroid().as_vec3()) * pieces.placement;
    let kg_per_m2 = parent.breakable.mass_kg(shape) / pieces.whole.outline().area() as f32;
    let place = |cell: &Pane| {
        let position = pose.transform_point(cell.outline().centroid().as_vec2().extend(0.0));
        let mass_kg = kg_per_m2 * cell.outline().area() as f32;
        Mover { position, ..parent.mover_at(position - parent.pose.translation, mass_kg, true) }
    };
    let mut movers: Vec<Mover> = pieces.cells.iter().map(place).collect();
    let before: Vec<Velocity> = movers.iter().map(|mover| mover.velocity).collect();
    cause.force.exert(world, cause.point, &mut movers);
    for &Mover { position, velocity, .. } in &movers {
        world.trigger(Cleared { body: None, id: parent.id, pose: Transform::from_translation(position), velocity });
    }

    let undo = pose.rotation.inverse();
    let local = |linear: Vec3, angular: Vec3| Velocity { linear: undo * linear, angular: undo * angular };
    let kick = |(mover, before): (&Mover, &Velocity)| {
        local(mover.velocity.linear - before.linear, mover.velocity.angular - before.angular)
    };
    let launch = Launch {
        impact: cause.impact,
        pose,
        hit: undo * (cause.point - pose.translation),
        carried: before.iter().map(|before| local(before.linear, before.angular)).collect(),
        kicks: movers.iter().zip(&before).map(kick).collect(),
    };
    (pieces.draw)(world, &parent.breakable, pieces, &launch);
}
