//! Breaks a solid into pieces, by Voronoi cells or by slicing.
//!
//! A break starts in `voronoi` or `slicing`. Both run inside [`Solid::break_by`], which finds the impact, limits the
//! break to its radius, and turns the bodies that they return into pieces.

mod cell_clipping;
mod components;
mod crater;
mod part_clipping;
mod slicing;
pub(crate) mod voronoi;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::brep::part::Part;
use crate::error::FractureError;
use crate::math::plane::Plane;
use crate::polygon::Triangulator;
use crate::recipe::Recipe;
use crate::sites::impact::Impact;
use crate::solid::Solid;
use crate::solid::overlap::COARSE_CROSSINGS;
use crate::threads::{self, span};
use components::{Body, IslandMerging, touching};
use crater::crater;

/// The greatest relative difference between the pieces' total volume and the solid's. A correct break is a thousand
/// times closer.
const MAX_VOLUME_CHANGE: f64 = 1e-3;
/// The ray crossings that one break spends on estimating overlaps. With fewer pieces, each gets a closer estimate.
const CROSSINGS_A_BREAK: usize = 8_000;
/// The greatest share by which a piece's estimated volume is scaled, so that the pieces add up to the whole.
const MAX_CORRECTION: f64 = 0.1;

/// What a break has made of a solid.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Broken {
    /// The pieces that have come loose, each in one part.
    pub pieces: Vec<Solid>,
    /// The number of extra pieces that exist because a cell or a cut fell into several.
    pub islands: usize,
    /// The remainder that a partial fracture has left standing.
    pub rest: Option<Solid>,
}

impl Broken {
    /// Returns the loose pieces, and then the rest.
    pub fn into_solids(self) -> impl Iterator<Item = Solid> {
        self.pieces.into_iter().chain(self.rest)
    }
}

/// The bodies that have come loose, and the number of cells or slices that they came from.
type LooseBodies = (Vec<Body>, usize);

impl Solid {
    /// Runs `shatter` on the whole solid, or only on the core that lies within the recipe's radius, and makes the
    /// pieces.
    fn break_by(
        &self,
        recipe: &Recipe,
        shatter: impl FnOnce(&Solid, Option<Impact>, &mut Pcg64Mcg) -> Result<LooseBodies, FractureError>,
    ) -> Result<Broken, FractureError> {
        recipe.check()?;
        let mut random = Pcg64Mcg::seed_from_u64(recipe.seed);
        let impact = recipe.hit.map(|hit| {
            span!("sites");
            Impact::on(self, hit, recipe.axes)
        });
        let (core, rest, severed) = match recipe.radius {
            None => (None, Vec::new(), Vec::new()),
            Some(radius) => {
                span!("clipping");
                let centre = impact.unwrap_or_else(|| Impact::on(self, self.centroid(), recipe.axes)).point;
                let (core, rest, severed) = self.carve(&crater(centre, radius, recipe.axes, &mut random)?);
                if core.is_empty() {
                    return Err(FractureError::TooFine(recipe.pieces));
                }
                (Some(self.with_parts(core).in_face_order()), rest, severed)
            }
        };
        let core = core.as_ref().unwrap_or(self);
        let (mut bodies, count) = shatter(core, impact, &mut random)?;
        span!("clipping");
        bodies.extend(severed);
        self.gather((IslandMerging::for_pieces(count, core.gross().volume, self.gap()).apply(bodies), count), rest)
    }

    /// Carves out the region behind all the planes. Returns that core, the parts that are left standing, and the bodies
    /// that come loose once the core is gone.
    fn carve(&self, planes: &[Plane]) -> (Vec<Part>, Vec<Part>, Vec<Body>) {
        let (mut core, mut outsides) = (Vec::new(), vec![Vec::new(); self.parts.len()]);
        let (gap, mut triangulator) = (self.gap(), Triangulator::default());
        for (part, body) in self.parts.iter().zip(touching(&self.parts, gap, self.contacts())) {
            let [inner, outer] = part.shell.carve(planes, part.tolerance);
            part.add_fragments(inner, part.samples.iter().filter_map(|sample| sample.inside(planes, gap)), &mut core);
            let outside = part.samples.iter().flat_map(|sample| sample.outside(planes, gap)).flatten();
            part.add_fragments(outer, outside, &mut outsides[body]);
        }
        core.iter_mut().chain(outsides.iter_mut().flatten()).for_each(|part| part.triangulate(&mut triangulator));
        let (severed, bulks): (Vec<Body>, Vec<Body>) =
            outsides.into_iter().flat_map(|outside| self.bodies_of(outside)).partition(|body| body.is_island);
        (core, bulks.into_iter().flat_map(|bulk| bulk.parts).collect(), severed)
    }

    /// Groups this solid's fragments in one cell into bodies of those that touch.
    fn bodies_of(&self, fragments: Vec<Part>) -> Vec<Body> {
        Body::all_of(fragments, self.may_overlap().then(|| self.gap()), self.contacts())
    }

    fn gather(&self, (bodies, count): LooseBodies, rest: Vec<Part>) -> Result<Broken, FractureError> {
        let mut pieces = self.pieces_of(bodies);
        let loose = pieces.len();
        pieces.extend((!rest.is_empty()).then(|| self.with_parts(rest)));
        let ratio = pieces.iter().map(|piece| piece.gross().volume).sum::<f64>() / self.gross().volume;
        if (ratio - 1.0).abs() > MAX_VOLUME_CHANGE {
            return Err(FractureError::VolumeChanged(ratio));
        }
        let mut pieces = self.with_overlaps_shared(pieces);
        Ok(Broken { islands: loose.saturating_sub(count), rest: pieces.split_off(loose).pop(), pieces })
    }

    /// Makes a piece of each body, except an inside-out pocket that has found no neighbour to join.
    fn pieces_of(&self, bodies: Vec<Body>) -> Vec<Solid> {
        let solids = bodies.into_iter().filter(|body| body.volume() > 0.0);
        solids.map(|body| Solid { is_piece: true, ..self.with_parts(body.parts) }).collect()
    }

    /// Estimates the overlap in each piece, then scales the estimates so that the volumes add up to the whole.
    fn with_overlaps_shared(&self, pieces: Vec<Solid>) -> Vec<Solid> {
        let Some(whole) = self.union else { return pieces };
        let crossings = CROSSINGS_A_BREAK / pieces.len().max(1);
        let mut pieces = threads::map(pieces, |(), piece| match self.contacts() {
            Some(contacts) => match piece.with_overlap_from_samples() {
                piece if piece.volume() >= contacts.least_volume => piece,
                small => Solid { union: None, ..small }.with_overlap_estimated(COARSE_CROSSINGS),
            },
            None => piece.with_overlap_estimated(crossings),
        });
        let error = pieces.iter().map(Solid::volume).sum::<f64>() - whole.volume;
        let estimated: f64 = pieces.iter().filter_map(|piece| piece.union).map(|union| union.volume).sum();
        let factor = (1.0 - error / estimated).clamp(1.0 - MAX_CORRECTION, 1.0 + MAX_CORRECTION);
        for union in pieces.iter_mut().filter_map(|piece| piece.union.as_mut()) {
            (union.volume, union.inertia) = (union.volume * factor, union.inertia * factor);
        }
        pieces
    }
}
