//! A connected part of a solid, and the fragments that a cut makes of it.

use glam::{DMat3, DVec3};

use super::face::FaceId;
use super::sample::Sample;
use super::shell::Shell;
use super::tiling::TileView;
use crate::math::bounds::Bounds;
use crate::math::mass::{Integrals, Moments};
use crate::math::triangle::{corners_of, intersection};
use crate::memory::bytes_of;
use crate::polygon::Triangulator;
use crate::spatial::bvh::meets_segment;
use crate::spatial::mesh_query::{MeshQuery, RAY_DIRECTION};

/// The clipping tolerance, as a share of a part's size. Points within it are merged, and a point within it of a plane
/// is on the plane. The value is above the rounding of `f32` files, and above the distance at which file readers weld.
const TOLERANCE: f64 = 2e-6;
/// A part's tolerance is a share of its size. For that purpose, the size of a thin part counts as at most this many
/// times its thickness.
const MAX_SIZE_IN_THICKNESSES: f64 = 100.0;
/// The height below which a triangle's corners count as collinear, as a share of the tolerance.
const FLAT_SHARE: f64 = 0.25;

/// A connected solid with its cavities, both as faces to cut and as triangles to draw.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Part {
    pub shell: Shell,
    /// The triangles of the shell's rings. The intact triangles are not listed.
    pub triangles: Vec<[u32; 3]>,
    pub faces: Vec<FaceId>,
    pub moments: Moments,
    /// The clipping tolerance, a length. Pieces inherit it, so that a later cut finds an earlier cut's points on its
    /// plane.
    pub tolerance: f64,
    /// The box round the shell. It is computed again when a solid is deserialised.
    #[cfg_attr(feature = "serde", serde(skip, default = "Bounds::empty"))]
    pub bounds: Bounds,
    /// The index, in the prepared solid, of the part that this one was cut from.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub source_part: u32,
    /// The samples of where this part touches or overlaps others, sorted by the other part's index.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub samples: Vec<Sample>,
}

impl Part {
    /// Makes the parts of an unbroken shell. There is one, unless hollowing has cut the shell into several.
    pub(crate) fn whole(mut shell: Shell) -> Vec<Self> {
        let thickness = 2.0 * shell.moments().volume.abs() / shell.area();
        let tolerance = TOLERANCE * shell.bounds().diagonal().min(MAX_SIZE_IN_THICKNESSES * thickness);
        let shells = if shell.has_caps() {
            shell.collapse_short_edges(tolerance);
            // Decimating a level set can turn a tiny component inside out, so those of negative volume are dropped.
            let islands = shell.islands(tolerance).into_iter().filter(|(_, moments)| moments.volume > 0.0);
            islands.map(|(island, _)| island).collect()
        } else {
            vec![shell]
        };
        shells.into_iter().map(|shell| Self::of(shell, tolerance, &mut Triangulator::default())).collect()
    }

    pub(crate) fn of(shell: Shell, tolerance: f64, triangulator: &mut Triangulator) -> Self {
        let mut part = Self::untriangulated(shell, Moments::default(), tolerance);
        part.triangulate(triangulator);
        part.moments = if part.shell.intact.is_empty() { Moments::of(part.corners()) } else { part.shell.moments() };
        part
    }

    fn untriangulated(shell: Shell, moments: Moments, tolerance: f64) -> Self {
        let (triangles, faces, samples, source_part) = Default::default();
        Self { bounds: shell.bounds(), shell, triangles, faces, moments, tolerance, source_part, samples }
    }

    /// Adds a fragment for each connected component of `clipped`, which is what a cut has left of this part, and gives
    /// them the `samples`. The fragments are not triangulated, since they may be cut again.
    pub(crate) fn add_fragments(
        &self,
        clipped: Shell,
        samples: impl Iterator<Item = Sample>,
        fragments: &mut Vec<Self>,
    ) {
        let first = fragments.len();
        fragments
            .extend(clipped.islands(self.tolerance).into_iter().map(|(shell, moments)| self.fragment(shell, moments)));
        match &mut fragments[first..] {
            [] => {}
            [only] => only.samples.extend(samples),
            islands => distribute_samples(samples, islands),
        }
    }

    /// Adds `clipped` as one fragment, unless it is dust. The shell must be known to be connected.
    pub(crate) fn add_fragment(
        &self,
        clipped: Shell,
        samples: impl Iterator<Item = Sample>,
        fragments: &mut Vec<Self>,
    ) {
        let moments = clipped.moments();
        let mut fragment = self.fragment(clipped, moments);
        if !fragment.shell.is_dust(moments, &fragment.bounds, self.tolerance) {
            fragment.samples.extend(samples);
            fragments.push(fragment);
        }
    }

    fn fragment(&self, shell: Shell, moments: Moments) -> Self {
        Self { source_part: self.source_part, ..Self::untriangulated(shell, moments, self.tolerance) }
    }

    /// Returns this part with another representation of the same shell, such as a tiled one.
    pub(crate) fn with_shell(&self, shell: Shell) -> Self {
        let mut part = Self { samples: self.samples.clone(), ..self.fragment(shell, self.moments) };
        part.triangulate(&mut Triangulator::default());
        part
    }

    /// Returns the two parts as one, if they share a cap and so were only separated by a cut.
    pub(crate) fn fused_with(&self, other: &Self, triangulator: &mut Triangulator) -> Option<Self> {
        let shell = self.shell.fused_with(&other.shell, self.tolerance)?;
        let mut samples = [&self.samples[..], &other.samples].concat();
        samples.sort_by_key(|sample| sample.other);
        Some(Self { source_part: self.source_part, samples, ..Self::of(shell, self.tolerance, triangulator) })
    }

    /// Returns the part's heap memory in bytes, not counting its samples.
    pub(crate) fn bytes(&self) -> usize {
        self.shell.bytes() + bytes_of(&self.triangles) + bytes_of(&self.faces)
    }

    pub(crate) fn triangulate(&mut self, triangulator: &mut Triangulator) {
        let Self { shell, triangles, faces, tolerance, .. } = self;
        if !triangles.is_empty() {
            return;
        }
        // By Euler's formula, a solid with no hole through it has about twice as many triangles as points.
        triangles.reserve(2 * shell.points.len());
        faces.reserve(2 * shell.points.len());
        for face in shell.faces() {
            let mut fill = |rings: &[&[u32]]| {
                triangulator.fill_by_place(&shell.points, rings, FLAT_SHARE * *tolerance, triangles);
            };
            match face {
                [ring] => fill(&[shell.corners(ring)]),
                _ => fill(&face.iter().map(|ring| shell.corners(ring)).collect::<Vec<_>>()),
            }
            faces.resize(triangles.len(), face[0].face);
        }
    }

    /// Returns the total volume and the centroid of the parts, with overlaps counted twice.
    pub(crate) fn gross(parts: &[Self]) -> Moments {
        parts.iter().map(|part| part.moments).reduce(Moments::with).unwrap_or_default()
    }

    /// Returns the inertia tensor of the parts about `centre`, at a density of 1, with overlaps counted twice.
    pub(crate) fn inertia(parts: &[Self], centre: DVec3) -> DMat3 {
        let of_part = |part: &Self| {
            let (apex, mut sums) = part.shell.intact.whole_integrals().unwrap_or((centre, Integrals::default()));
            for triangle in part.listed_corners() {
                sums.add(triangle, apex);
            }
            for view in part.shell.intact.partial_tiles() {
                for triangle in view.corners() {
                    sums.add(triangle, apex);
                }
            }
            sums.inertia(centre - apex)
        };
        parts.iter().map(of_part).sum()
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.listed_corners().chain(self.shell.intact.corners())
    }

    /// Returns the corners of each triangle that is not intact.
    pub(crate) fn listed_corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| corners_of(&self.shell.points, triangle))
    }

    /// Returns how often the part's surface winds round a point: 1 inside, and 0 outside.
    pub(crate) fn winding_number_at(&self, point: DVec3) -> i32 {
        if !self.bounds.contains(point) {
            return 0;
        }
        let ray = [point + 2.0 * self.bounds.diagonal() * RAY_DIRECTION, point];
        let is_met = |bounds: &Bounds| meets_segment(&bounds.grown(self.tolerance), ray);
        let tiles = self.shell.intact.tiles().filter(|view| is_met(&view.tile.bounds));
        let met = self.listed_corners().chain(tiles.flat_map(TileView::corners)).filter(|it| is_met(&Bounds::of(*it)));
        met.filter_map(|triangle| intersection(triangle, ray)).map(|intersection| intersection.step).sum()
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.triangles.len() + self.shell.intact.triangle_count()
    }
}

/// Gives each sample to the island that it lies in. For nearly all samples, the islands' boxes are enough to decide.
fn distribute_samples(samples: impl Iterator<Item = Sample>, islands: &mut [Part]) {
    let (mut queries, mut holders) = (islands.iter().map(|_| None).collect::<Vec<_>>(), Vec::new());
    for sample in samples {
        holders.clear();
        let may_hold = |island: &Part| island.bounds.grown(island.tolerance).contains(sample.middle);
        holders.extend((0..islands.len()).filter(|&island| may_hold(&islands[island])));
        holders.sort_by_key(|&island| islands[island].shell.points.len());
        let mut encloses = |island: usize| {
            queries[island]
                .get_or_insert_with(|| MeshQuery::new(islands[island].shell.fans()))
                .winding_number_at(sample.middle)
                > 0
        };
        let holder = match holders[..] {
            [only] => only,
            [ref smaller @ .., last] if sample.volume > 0.0 => {
                smaller.iter().copied().find(|&island| encloses(island)).unwrap_or(last)
            }
            _ => continue,
        };
        islands[holder].samples.push(sample);
    }
}
