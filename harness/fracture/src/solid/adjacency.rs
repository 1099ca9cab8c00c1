//! Broad and narrow phase between fragments: which of them touch.

use std::cell::OnceCell;

use crate::brep::part::Part;
use crate::brep::sample::Sample;
use crate::math::bounds::Bounds;
use crate::polygon::Triangulator;
use crate::spatial::bvh::Bvh;
use crate::spatial::mesh_query::MeshQuery;

/// The most fragments for which testing each box is quicker than building a BVH.
const FEW_FRAGMENTS: usize = 48;

/// A spatial index of fragments, for finding those that are near or touch each other.
pub(crate) struct FragmentIndex<'a> {
    parts: &'a [Part],
    bvh: Option<Bvh>,
    queries: Vec<OnceCell<Box<MeshQuery>>>,
}

impl<'a> FragmentIndex<'a> {
    pub(crate) fn new(parts: &'a [Part]) -> Self {
        let bvh = (parts.len() > FEW_FRAGMENTS).then(|| Bvh::of(parts.len(), |part| parts[part].bounds));
        Self { parts, bvh, queries: parts.iter().map(|_| OnceCell::new()).collect() }
    }

    pub(crate) fn near(&self, part: usize, gap: f64) -> impl Iterator<Item = usize> {
        self.within(self.parts[part].bounds.grown(gap))
    }

    pub(crate) fn within(&self, reach: Bounds) -> impl Iterator<Item = usize> {
        let found = self.bvh.as_ref().map(|bvh| bvh.search(move |bounds| bounds.overlaps(&reach)));
        let all = 0..if found.is_some() { 0 } else { self.parts.len() };
        let candidates = all.chain(found.into_iter().flatten().map(|part| part as usize));
        candidates.filter(move |&part| self.parts[part].bounds.overlaps(&reach))
    }

    pub(crate) fn query(&self, part: usize) -> &MeshQuery {
        self.queries[part].get_or_init(|| match &self.parts[part] {
            Part { shell, triangles, tolerance, .. } if triangles.is_empty() => {
                Box::new(MeshQuery::new(Part::of(shell.clone(), *tolerance, &mut Triangulator::default()).corners()))
            }
            part => Box::new(MeshQuery::new(part.corners())),
        })
    }

    pub(crate) fn touch(&self, a: usize, b: usize, gap: f64) -> bool {
        self.query(a).touches(self.query(b), gap)
    }

    /// Calls `found` with the fragments that a part's samples show it to touch.
    pub(crate) fn each_sampled(&self, part: usize, gap: f64, mut found: impl FnMut(usize)) {
        let mut candidates = Vec::new();
        for samples in self.parts[part].samples.chunk_by(|a, b| a.other == b.other) {
            candidates.clear();
            candidates.extend(self.near(part, gap).filter(|&other| self.parts[other].source_part == samples[0].other));
            // A sample that two fragments of the other part could hold proves nothing.
            let holder = |sample: &Sample| {
                let mut holders =
                    candidates.iter().filter(|&&it| self.parts[it].bounds.grown(gap).contains(sample.middle));
                holders.next().copied().filter(|_| holders.next().is_none())
            };
            let most = if candidates.len() > 1 { usize::MAX } else { candidates.len() };
            samples.iter().filter_map(holder).take(most).for_each(&mut found);
        }
    }

    /// Returns a fragment for an island to join: one that it was cut from, else one that it touches, else the nearest.
    pub(crate) fn neighbour_of(
        &self,
        island: &[usize],
        is_other: impl Fn(usize) -> bool + Copy,
        gap: f64,
    ) -> Option<usize> {
        let bounds = island.iter().map(|&part| self.parts[part].bounds).reduce(|a, b| a.with(&b))?;
        let pairs = || {
            let beside = move |&own: &usize| {
                self.near(own, gap).filter(move |&other| is_other(other)).map(move |other| (own, other))
            };
            island.iter().flat_map(beside)
        };
        let were_one = |&(own, other): &(usize, usize)| {
            self.parts[other].shell.shares_a_cap_with(&self.parts[own].shell, self.parts[other].tolerance)
        };
        let touched = pairs().find(were_one).or_else(|| pairs().find(|&(own, other)| self.touch(own, other, gap)));
        touched.map(|(_, other)| other).or_else(|| {
            // Where boxes overlap, the distance between their centres breaks the tie.
            let distance = |other: &usize| {
                let other = &self.parts[*other].bounds;
                bounds.distance_to(other) + 0.1 * bounds.centre().distance(other.centre())
            };
            let around = self.within(bounds.grown(bounds.diagonal())).filter(|&other| is_other(other));
            around.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })
    }
}
