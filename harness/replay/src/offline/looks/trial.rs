//! One trial break: the method is asked for pieces, and nothing is spawned.

use std::hash::Hasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_destruction::{Breakable, Impact, Method, Piece, Shape};
use shatterbench_fracture::Pane;

use super::scan::{PieceTriangles, triangles_of_cell};
use crate::Setup;
use crate::flat::Flat;
use crate::playback::Objects;

pub(super) const TRIALS: u32 = 8;
/// The increments of the R2 sequence, which spreads any number of points evenly over a square.
const R2_STEPS: DVec2 = DVec2::new(0.754_877_666_2, 0.569_840_291);
/// The most that the volumes of a piece's parts may add up to, as a multiple of its own. With more, the method has not
/// really divided that piece.
const VOLUME_SLACK: f64 = 1.05;

pub(super) struct TrialBreak {
    pub hit: DVec3,
    pub shapes: Vec<PieceTriangles>,
    /// Whether the largest loose piece broke when it was struck in turn.
    pub broke_again: bool,
}

/// A whole object or a piece, on which trial breaks are made.
pub(super) struct Subject {
    body: Breakable,
    method: Arc<dyn Method>,
    /// The index in the scene of the object that the body belongs to.
    index: usize,
    /// The body's triangles, each with the running total of their doubled areas, for sampling by area.
    triangles: Vec<([DVec3; 3], f64)>,
}

impl Subject {
    pub(super) fn new(world: &World, setup: &Setup, whole: &Breakable) -> Self {
        let index = world.resource::<Objects>().index_of(whole.object()).unwrap_or_default();
        Self::of(whole.clone(), setup.method_of(&setup.scene.objects[index]).unwrap_or(&setup.method).clone(), index)
    }

    fn of(body: Breakable, method: Arc<dyn Method>, index: usize) -> Self {
        let add_up = |sum: &mut f64, [a, b, c]: [DVec3; 3]| {
            *sum += (b - a).cross(c - a).length();
            Some(([a, b, c], *sum))
        };
        let triangles = body.solid().triangles().scan(0.0, add_up).collect();
        Self { body, method, index, triangles }
    }

    /// The error says why there are no pieces to measure.
    pub(super) fn trial(&self, number: u32) -> Result<TrialBreak, String> {
        let impact = self.impact(number);
        let pieces = self.fracture(&impact)?;
        // The cells of a disc are in its own plane, which may lie any way in the object.
        let placement = self.body.prepared().data::<Flat>().map(|flat| flat.placement);
        let of_piece = |piece: &Piece| match (piece.shape(), placement) {
            (Shape::Pane(pane), Some(placement)) => placed(triangles_of_pane(pane), placement),
            (Shape::Pane(pane), None) => triangles_of_pane(pane),
            (Shape::Solid(solid), _) => solid.triangles().collect(),
        };
        let shapes: Vec<PieceTriangles> =
            pieces.iter().map(of_piece).filter(|triangles| !triangles.is_empty()).collect();
        if shapes.is_empty() {
            return Err("it made no pieces".into());
        }
        let loose = pieces.iter().filter(|piece| !(piece.is_remainder() || piece.is_particle()));
        let largest = loose.max_by(|a, b| a.shape().volume().total_cmp(&b.shape().volume()));
        let largest = largest.map(|piece| Self::of(piece.breakable(&self.body), self.method.clone(), self.index));
        Ok(TrialBreak { hit: impact.position, shapes, broke_again: largest.is_some_and(|piece| piece.breaks(number)) })
    }

    /// Returns whether a hard enough hit in the scene would turn this piece into smaller ones.
    fn breaks(&self, number: u32) -> bool {
        let are_its_parts = |parts: Vec<Piece>| {
            let volume: f64 = parts.iter().map(|part| part.shape().volume()).sum();
            parts.len() > 1 && volume <= self.body.shape().volume() * VOLUME_SLACK
        };
        self.body.can_break() && self.fracture(&self.impact(number)).is_ok_and(are_its_parts)
    }

    fn fracture(&self, impact: &Impact) -> Result<Vec<Piece>, String> {
        // A panic is caught because the scene never asked for this break, so it must not cost the report its pictures.
        let pieces = catch_unwind(AssertUnwindSafe(|| self.method.fracture(&self.body, impact)));
        let first_line = |error: BevyError| error.to_string().lines().next().unwrap_or_default().to_owned();
        pieces
            .map_err(|_| "it panicked in a trial break")?
            .map_err(|error| format!("a trial break failed: {}", first_line(error)))
    }

    /// Returns the impact of the trial with this number. The trials' hits are spread evenly over the surface, and are
    /// the same for every method.
    fn impact(&self, number: u32) -> Impact {
        let share = (f64::from(number) + 0.5) / f64::from(TRIALS);
        let area = share * self.triangles.last().map_or(0.0, |(_, sum)| *sum);
        let struck = self.triangles.get(self.triangles.partition_point(|(_, sum)| *sum < area));
        let DVec2 { x: along, y: across } = (0.5 + R2_STEPS * f64::from(number + 1)).fract();
        let point_on = |&([a, b, c], _): &([DVec3; 3], f64)| a.lerp(b.lerp(c, across), along.sqrt());

        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.body.seed().to_le_bytes());
        [self.index as u32, self.body.depth(), number].iter().for_each(|part| hasher.write(&part.to_le_bytes()));
        Impact::new(struck.map_or(self.body.shape().centroid(), point_on), hasher.finish())
    }
}

fn triangles_of_pane(pane: &Pane) -> PieceTriangles {
    triangles_of_cell(pane.outline().corners(), pane.thickness())
}

fn placed(triangles: PieceTriangles, placement: Transform) -> PieceTriangles {
    let place = |corner: DVec3| placement.transform_point(corner.as_vec3()).as_dvec3();
    triangles.into_iter().map(|corners| corners.map(place)).collect()
}
