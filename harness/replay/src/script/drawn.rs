//! Breaks whose pieces are only drawn. They are pushed as any pieces are, and then leave the simulation.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::Pane;

use super::breaking::Parent;
use super::push::{Force, Mover};
use crate::Breakable;
use crate::flat::Flat;
use crate::recorder::Departed;

/// What a method's `fracture` leaves in the world, in place of returning pieces.
#[derive(Resource)]
pub(crate) struct DrawnPieces {
    pub whole: Flat,
    pub cells: Vec<Pane>,
    pub seed: u64,
    /// Starts to draw them.
    pub draw: fn(&mut World, &Breakable, &DrawnPieces, &Launch),
}

/// How the cells start out. All but `pose` is in the pane's coordinates.
pub(crate) struct Launch {
    /// The pane's, in the world.
    pub pose: Transform,
    pub hit: Vec3,
    /// What each cell has of the whole object's motion.
    pub carried: Vec<Velocity>,
    /// What the blow adds to that.
    pub kicks: Vec<Velocity>,
}

impl DrawnPieces {
    pub(super) fn launch(&self, world: &mut World, parent: &Parent, point: Vec3, force: Force) {
        let Breakable { shape, stock, .. } = &parent.breakable;
        let pose = parent.pose * Transform::from_translation(-shape.centroid().as_vec3()) * self.whole.placement;
        let kg_per_m2 = stock.mass_kg(shape) / self.whole.pane.outline().area() as f32;
        let place = |cell: &Pane| {
            let position = pose.transform_point(cell.outline().centroid().as_vec2().extend(0.0));
            let Velocity { linear, angular } = parent.motion;
            let velocity = Velocity { linear: linear + angular.cross(position - parent.pose.translation), angular };
            Mover { position, mass_kg: kg_per_m2 * cell.outline().area() as f32, velocity, is_loose: true }
        };
        let mut movers: Vec<Mover> = self.cells.iter().map(place).collect();
        let before: Vec<Velocity> = movers.iter().map(|mover| mover.velocity).collect();
        force.exert(world, point, &mut movers);

        // With no body to end in any state, the pieces would leave no mark on the run's hash.
        let mut departed = world.resource_mut::<Departed>();
        for mover in &movers {
            departed.add(parent.id, &Transform::from_translation(mover.position), &mover.velocity);
        }

        let undo = pose.rotation.inverse();
        let local = |linear: Vec3, angular: Vec3| Velocity { linear: undo * linear, angular: undo * angular };
        let kick = |(mover, before): (&Mover, &Velocity)| {
            local(mover.velocity.linear - before.linear, mover.velocity.angular - before.angular)
        };
        let launch = Launch {
            pose,
            hit: undo * (point - pose.translation),
            carried: before.iter().map(|before| local(before.linear, before.angular)).collect(),
            kicks: movers.iter().zip(&before).map(kick).collect(),
        };
        (self.draw)(world, &parent.breakable, self, &launch);
    }
}
