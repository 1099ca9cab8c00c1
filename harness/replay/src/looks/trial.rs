//! One trial break: the method is asked for pieces, and nothing is spawned.

use std::hash::Hasher;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::scan::{Skin, skin_of_cell};
use crate::breakable::Shape;
use crate::method::ActiveMethod;
use crate::script::DrawnPieces;
use crate::{Breakable, Impact, Piece};

/// Trial breaks of each object.
pub(super) const TRIALS: u32 = 8;
/// Steps that spread any number of points evenly over a square (the R2 sequence).
const EVEN_STEPS: DVec2 = DVec2::new(0.754_877_666_2, 0.569_840_291);
/// A piece's pieces may add up to this much more than it. Past that they are not its pieces.
const VOLUME_SLACK: f64 = 1.05;

pub(super) struct Trial {
    pub hit: DVec3,
    pub skins: Vec<Skin>,
    /// Whether its largest loose piece broke when it was struck in turn.
    pub broke_again: bool,
}

impl Trial {
    /// The error says why there are no pieces to measure.
    pub(super) fn make(world: &mut World, whole: &Breakable, number: u32) -> Result<Self, String> {
        let impact = impact_on(whole, number);
        let (pieces, drawn) = fracture(world, whole, &impact)?;
        let of_piece = |piece: &Piece| match &piece.shape {
            Shape::Pane(pane) => skin_of_cell(pane.outline().corners(), pane.thickness()),
            Shape::Solid(solid) => solid.triangles().collect(),
        };
        let skins = pieces.iter().map(of_piece).chain(drawn.iter().flat_map(skins_of_drawn));
        let skins: Vec<Skin> = skins.filter(|skin| !skin.is_empty()).collect();
        if skins.is_empty() {
            return Err("it made no pieces".into());
        }
        let loose = pieces.into_iter().filter(|piece| !piece.is_rest).map(|piece| piece.shape);
        let largest = loose.max_by(|a, b| a.volume().total_cmp(&b.volume()));
        let broke_again =
            largest.is_some_and(|shape| breaks(world, &Breakable { shape, depth: 1, ..whole.clone() }, number));
        Ok(Self { hit: impact.position, skins, broke_again })
    }
}

/// Whether a hard enough hit in the scene would turn this piece into smaller ones.
fn breaks(world: &mut World, piece: &Breakable, number: u32) -> bool {
    let are_its_parts = |(parts, _): (Vec<Piece>, _)| {
        let volume: f64 = parts.iter().map(|part| part.shape.volume()).sum();
        parts.len() > 1 && volume <= piece.shape.volume() * VOLUME_SLACK
    };
    piece.breaks_under(f32::INFINITY, world.resource::<ActiveMethod>().abilities())
        && fracture(world, piece, &impact_on(piece, number)).is_ok_and(are_its_parts)
}

/// In the object's own coordinates, where a disc may lie any way.
fn skins_of_drawn(drawn: &DrawnPieces) -> impl Iterator<Item = Skin> {
    let placed = |corner: DVec3| drawn.whole.placement.transform_point(corner.as_vec3()).as_dvec3();
    drawn.cells.iter().map(move |cell| cell.solid().triangles().map(|corners| corners.map(placed)).collect())
}

/// The pieces, and those that were only drawn.
fn fracture(
    world: &mut World,
    object: &Breakable,
    impact: &Impact,
) -> Result<(Vec<Piece>, Option<DrawnPieces>), String> {
    let method = world.resource::<ActiveMethod>().clone();
    // The scene never asks for this break, so a fault in it must not cost the report its pictures.
    let pieces = catch_unwind(AssertUnwindSafe(|| method.fracture(world, object, impact)));
    let drawn = world.remove_resource::<DrawnPieces>();
    let pieces = pieces.map_err(|_| "it panicked in a trial break")?;
    let first_line = |error: BevyError| error.to_string().lines().next().unwrap_or_default().to_owned();
    Ok((pieces.map_err(|error| format!("a trial break failed: {}", first_line(error)))?, drawn))
}

/// The trials' hits are spread evenly over the surface, and are the same for every method.
fn impact_on(object: &Breakable, number: u32) -> Impact {
    let solid = object.solid();
    let area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length();
    let share = (f64::from(number) + 0.5) / f64::from(TRIALS);
    let mut area_left = share * solid.triangles().map(|corners| area(&corners)).sum::<f64>();
    let struck = solid.triangles().find(|corners| {
        area_left -= area(corners);
        area_left <= 0.0
    });
    let DVec2 { x: along, y: across } = (0.5 + EVEN_STEPS * f64::from(number + 1)).fract();
    let position = struck.map_or(solid.centroid(), |[a, b, c]| a.lerp(b.lerp(c, across), along.sqrt()));

    let mut hasher = fnv::FnvHasher::default();
    hasher.write(&object.seed().to_le_bytes());
    [object.object as u32, object.depth, number].iter().for_each(|part| hasher.write(&part.to_le_bytes()));
    Impact { point: position.truncate(), position, seed: hasher.finish() }
}
