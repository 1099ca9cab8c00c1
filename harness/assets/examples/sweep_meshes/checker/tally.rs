//! The checks on the pieces of one break, and the worst errors that a sweep has seen.

use std::fmt;

use shatterbench_fracture::{Recipe, Solid, Surface};

use super::colliders::Colliders;
use super::measures::{deepest_fold, is_edge_manifold, open_edges, signed_volume};

/// The largest relative difference between the sum of the pieces' volumes and the whole's.
const MAX_VOLUME_ERROR: f64 = 1e-5;
/// The largest relative difference in volume after export, which rounds positions to `f32`.
const MAX_EXPORTED_VOLUME_ERROR: f64 = 1e-4;
/// The tallest flipped triangle allowed in a cap, as a share of the whole's diagonal. A cut snaps to a corner within
/// 2e-6 of that diagonal, so an outline can cross itself by a few times as much.
const MAX_FOLD: f64 = 1e-5;

/// The measures of the unbroken solid, against which pieces are checked.
pub(crate) struct Whole {
    pub volume: f64,
    diagonal: f64,
    /// Whether mending has warned that the solid's surface passes through itself.
    pub crosses_itself: bool,
}

impl Whole {
    pub(crate) fn of(solid: &Solid) -> Self {
        Self { volume: signed_volume(&solid.surfaces()), diagonal: solid.bounds().diagonal(), crosses_itself: false }
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    pub breaks: usize,
    pub islands: usize,
    pub failures: Vec<(Recipe, String)>,
    pub colliders: Colliders,
    exported_pieces: usize,
    non_manifold_pieces: usize,
    volume_error: f64,
    exported_volume_error: f64,
    fold: f64,
}

impl Tally {
    pub(crate) fn check_count(&mut self, made: usize, asked: usize, islands: usize) -> Result<(), String> {
        self.islands += islands;
        require(made == asked + islands, || format!("{made} pieces, for {asked} asked and {islands} islands"))
    }

    pub(crate) fn check_pieces(&mut self, pieces: &[Vec<Surface>], whole: &Whole) -> Result<(), String> {
        let error = volume_error(pieces, whole)?;
        self.volume_error = self.volume_error.max(error);
        require(error <= MAX_VOLUME_ERROR, || format!("the sum of the volumes is off by {error:.1e}"))?;
        pieces.iter().enumerate().try_for_each(|(index, piece)| {
            let fold = deepest_fold(piece, whole.crosses_itself) / whole.diagonal;
            self.fold = self.fold.max(fold);
            require(fold <= MAX_FOLD, || format!("a cap of piece {index} is folded by {fold:.1e} of the diagonal"))
        })
    }

    pub(crate) fn check_exported(&mut self, nodes: &[Vec<Surface>], whole: &Whole) -> Result<(), String> {
        self.exported_pieces += nodes.len();
        self.non_manifold_pieces += nodes.iter().filter(|node| !is_edge_manifold(node)).count();
        let error = volume_error(nodes, whole)?;
        self.exported_volume_error = self.exported_volume_error.max(error);
        require(error <= MAX_EXPORTED_VOLUME_ERROR, || format!("the sum of the volumes is off by {error:.1e}"))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { breaks, islands, volume_error, exported_volume_error, fold, .. } = self;
        write!(f, "{} of {breaks} breaks failed; {islands} islands; ", self.failures.len())?;
        write!(f, "worst volume {volume_error:.1e}, exported {exported_volume_error:.1e}, fold {fold:.1e}; ")?;
        let Colliders { pieces, hulls, sinking } = self.colliders;
        write!(f, "{:.2} hulls a piece, worst sinking {sinking:.3}; ", hulls as f64 / pieces as f64)?;
        write!(f, "{} of {} pieces not two triangles an edge", self.non_manifold_pieces, self.exported_pieces)
    }
}

/// Returns the relative error in the pieces' total volume. Fails unless each piece is closed and faces outwards.
fn volume_error(pieces: &[Vec<Surface>], whole: &Whole) -> Result<f64, String> {
    let mut sum = 0.0;
    for (index, piece) in pieces.iter().enumerate() {
        let (open, volume) = (open_edges(piece), signed_volume(piece));
        require(open == 0, || format!("piece {index} is open at {open} edges"))?;
        require(volume > 0.0, || format!("piece {index} does not face outwards: its volume is {volume:.1e}"))?;
        sum += volume;
    }
    Ok((sum / whole.volume - 1.0).abs())
}

pub(super) fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}
