//! Breaks whose pieces are only drawn.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::Pane;

use crate::{Breakable, Impact};

/// What the `fracture` of a method that makes no bodies inserts into the world, in place of returning pieces.
/// They are pushed as any pieces are, and then leave the simulation.
#[derive(Resource)]
pub struct DrawnPieces {
    /// The flat shape that broke.
    pub whole: Pane,
    /// Its pose in the object's own coordinates.
    pub placement: Transform,
    /// Its pieces.
    pub cells: Vec<Pane>,
    /// Starts to draw them.
    pub draw: fn(&mut World, &Breakable, &DrawnPieces, &Launch),
}

/// How drawn pieces start out. `hit` and the velocities are in their pane's coordinates.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Launch {
    /// What the method was told.
    pub impact: Impact,
    /// The pane's, in the world.
    pub pose: Transform,
    /// Where it was struck.
    pub hit: Vec3,
    /// What each cell has of the whole object's motion.
    pub carried: Vec<Velocity>,
    /// What the blow adds to that.
    pub kicks: Vec<Velocity>,
}
