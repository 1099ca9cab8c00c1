//! The triangles of a shell that no cut has touched, held by reference to the tiles of its dense part.

use std::sync::Arc;

use glam::DVec3;

use super::tiling::{Subset, TileView, Tiling};
use crate::math::bounds::Bounds;
use crate::math::mass::Integrals;
use crate::math::plane::Plane;

#[derive(Debug, Clone, Default)]
pub(crate) struct Intact {
    pub(super) tiling: Option<Arc<Tiling>>,
    /// The triangles that are held of each tile, in the order of the tiles, with no tile twice and no subset empty.
    pub(super) subsets: Vec<Subset>,
}

impl Intact {
    pub(crate) fn all_of(tiling: Arc<Tiling>) -> Self {
        Self { subsets: tiling.all().collect(), tiling: Some(tiling) }
    }

    /// Returns another selection of triangles from the same tiling.
    pub(super) fn with_subsets(&self, subsets: Vec<Subset>) -> Self {
        Self { tiling: self.tiling.clone().filter(|_| !subsets.is_empty()), subsets }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.subsets.is_empty()
    }

    #[inline]
    pub(crate) fn tiles(&self) -> impl ExactSizeIterator<Item = TileView<'_>> + Clone {
        self.subsets.iter().map(|&subset| self.view(subset))
    }

    #[inline]
    pub(super) fn view(&self, subset: Subset) -> TileView<'_> {
        self.tiling.as_ref().expect("a subset comes with its tiling").view(subset)
    }

    /// Returns the held tiles, grouped by meshlet. A group has its meshlet's number if the whole meshlet is held.
    pub(crate) fn meshlets(&self) -> impl Iterator<Item = (Option<u32>, impl Iterator<Item = TileView<'_>>)> {
        self.subsets.chunk_by(|&a, &b| self.view(a).tile.meshlet == self.view(b).tile.meshlet).map(|subsets| {
            let (tiles, first) = (subsets.iter().map(|&subset| self.view(subset)), self.view(subsets[0]).tile);
            let is_whole = subsets.len() == first.meshlet_tiles as usize && tiles.clone().all(TileView::is_whole);
            (is_whole.then_some(first.meshlet), tiles)
        })
    }

    /// Returns the centres of up to `most` tiles, taken at even steps through the list.
    pub(crate) fn some_centres(&self, most: usize) -> impl Iterator<Item = DVec3> {
        let some = self.subsets.iter().step_by(self.subsets.len().div_ceil(most).max(1));
        some.map(|&subset| self.view(subset).tile.bounds.centre())
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.subsets.iter().map(|subset| subset.mask.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.tiles().flat_map(TileView::corners)
    }

    pub(super) fn point_count(&self) -> usize {
        self.tiling.as_ref().map_or(0, |tiling| tiling.point_count)
    }

    pub(crate) fn margin(&self) -> f64 {
        self.tiling.as_ref().map_or(0.0, |tiling| tiling.margin)
    }

    /// Returns the apex and the sum of the mass integrals of the tiles that are held whole, if there are any. The
    /// caller integrates the partial tiles.
    pub(super) fn whole_integrals(&self) -> Option<(DVec3, Integrals)> {
        let whole = self.tiles().filter(|view| view.is_whole()).map(|view| *view.integrals());
        Some((self.tiling.as_ref()?.apex, whole.reduce(|sum, next| sum.with(&next))?))
    }

    /// Returns the tiles of which only some triangles are held.
    #[inline]
    pub(super) fn partial_tiles(&self) -> impl Iterator<Item = TileView<'_>> {
        self.tiles().filter(|view| !view.is_whole())
    }

    pub(super) fn bounds_with(&self, others: Bounds) -> Bounds {
        self.tiles().fold(others, |all, view| match all.with(&view.tile.bounds) {
            both if both == all || view.is_whole() => both,
            _ => all.with(&Bounds::of(view.points())),
        })
    }

    /// Classifies the triangles against a plane. `behind` gets those whose corners are all more than `tolerance` behind
    /// it, and `crossed` those with only some such corners. Returns whether any corner is more than `tolerance` in
    /// front.
    pub(super) fn classify(&self, plane: &Plane, tolerance: f64, [behind, crossed]: [&mut Vec<Subset>; 2]) -> bool {
        let (clear, mut in_front) = (tolerance + self.margin(), 0);
        behind.clear();
        crossed.clear();
        behind.reserve(self.subsets.len());
        for view in self.tiles() {
            match plane.heights(&view.tile.bounds) {
                [_, highest] if highest < -clear => behind.push(view.subset),
                [lowest, _] if lowest > clear => in_front = u64::MAX,
                _ => {
                    let (mut kept, mut lost) = (0, 0);
                    for (position, triangle_masks) in view.vertices() {
                        // Masks replace a branch for each point, which the CPU could not predict.
                        let height = plane.height(position);
                        let is_kept = u64::from(height < -tolerance).wrapping_neg();
                        (kept, lost) = (kept | triangle_masks & is_kept, lost | triangle_masks & !is_kept);
                        in_front |= triangle_masks & u64::from(height > tolerance).wrapping_neg();
                    }
                    if kept & !lost != 0 {
                        behind.push(view.only(!lost).subset);
                    }
                    if kept & lost != 0 {
                        crossed.push(view.only(kept & lost).subset);
                    }
                }
            }
        }
        in_front != 0
    }

    /// Returns whether one shell can hold both sets of triangles, which it cannot if they are of different tilings.
    pub(super) fn can_merge(&self, other: &Self) -> bool {
        self.tiling.as_ref().zip(other.tiling.as_ref()).is_none_or(|(own, other)| Arc::ptr_eq(own, other))
    }

    /// Adds the triangles of `other`, for which [`Self::can_merge`] must be true.
    pub(super) fn merge(&mut self, other: &Self) {
        self.tiling = self.tiling.take().or_else(|| other.tiling.clone());
        let mut both = [&self.subsets[..], &other.subsets].concat();
        both.sort_by_key(|subset| subset.tile);
        self.subsets.clear();
        both.into_iter().for_each(|subset| self.push(subset));
    }

    /// Adds a subset, whose tile must not come before the last one that is held.
    pub(super) fn push(&mut self, subset: Subset) {
        match self.subsets.last_mut() {
            Some(last) if last.tile == subset.tile => last.mask |= subset.mask,
            _ => self.subsets.push(subset),
        }
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        let mut others = other.subsets.iter().peekable();
        let less = |subset: &Subset| {
            let gone = others.next_if(|other| other.tile == subset.tile).map_or(0, |other| other.mask);
            Subset { mask: subset.mask & !gone, ..*subset }
        };
        self.with_subsets(self.subsets.iter().map(less).filter(|subset| subset.mask != 0).collect())
    }
}
