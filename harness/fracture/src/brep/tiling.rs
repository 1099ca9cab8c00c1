//! The triangles of a dense part in compact tiles, made at load and shared by all its fragments.
//!
//! A fragment holds the triangles that no cut has touched as one bit each, so a plane can keep or drop a whole tile by
//! its box. A meshlet, the unit that an engine draws, is one tile, or several in a very dense solid.

use std::ops::Range;

use glam::DVec3;

use super::face::FaceId;
use crate::math::bounds::Bounds;
use crate::math::mass::Integrals;
use crate::math::triangle::corners_of;
use crate::memory::bytes_of;

/// The most triangles in a tile. Each takes one bit of a mask.
pub(crate) const MOST_TRIANGLES: usize = u64::BITS as usize;

#[derive(Debug, Default)]
pub(crate) struct Tiling {
    /// The tiles. Those of one meshlet are adjacent.
    tiles: Vec<Tile>,
    /// The mass integrals of each tile, about `apex`.
    integrals: Vec<Integrals>,
    pub apex: DVec3,
    /// The positions of the vertices, tile by tile. A point on a tile's border is a vertex of its neighbours too.
    positions: Vec<DVec3>,
    /// A bit mask for each vertex, of the triangles in the vertex's tile that use it.
    triangle_masks: Vec<u64>,
    /// The number that each vertex's point had in the part before tiling.
    numbers: Vec<u32>,
    /// The corners of each triangle, as indices among its tile's vertices.
    triangles: Vec<[u8; 3]>,
    faces: Vec<FaceId>,
    /// The number of points in the part that was tiled.
    pub point_count: usize,
    /// The margin for tests against a tile's box, a length that exceeds their rounding error.
    pub margin: f64,
}

#[derive(Debug)]
pub(crate) struct Tile {
    pub bounds: Bounds,
    vertices: Range<u32>,
    triangles: Range<u32>,
    /// The number of the tile's vertices that can be a corner of a hull, and are in no earlier tile. They come first.
    hull_vertices: u8,
    is_connected: bool,
    pub meshlet: u32,
    pub meshlet_tiles: u32,
}

/// Some triangles of one tile, with a bit for each.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Subset {
    pub tile: u32,
    pub mask: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct TileTriangle {
    pub face: FaceId,
    pub corners: [u32; 3],
}

impl Tiling {
    /// Tiles a part. `meshlets` gives each meshlet's number and tiles, and `is_hull_point` says which points can be a
    /// corner of a hull.
    pub(crate) fn new<'a>(
        points: &[DVec3],
        meshlets: impl Iterator<Item = (u32, &'a [Vec<TileTriangle>])>,
        is_hull_point: Vec<bool>,
        margin: f64,
    ) -> Self {
        let apex = Bounds::of(points.iter().copied()).centre();
        let mut tiling = Self { point_count: points.len(), apex, margin, ..Self::default() };
        let mut is_unlisted_hull_point = is_hull_point;
        for (meshlet, tiles) in meshlets {
            tiles
                .iter()
                .for_each(|tile| tiling.add(points, tile, [meshlet, tiles.len() as u32], &mut is_unlisted_hull_point));
        }
        tiling.positions.shrink_to_fit();
        tiling.triangle_masks.shrink_to_fit();
        tiling.numbers.shrink_to_fit();
        tiling
    }

    fn add(
        &mut self,
        points: &[DVec3],
        tile: &[TileTriangle],
        [meshlet, meshlet_tiles]: [u32; 2],
        is_unlisted_hull_point: &mut [bool],
    ) {
        let mut numbers: Vec<u32> = tile.iter().flat_map(|triangle| triangle.corners).collect();
        numbers.sort_unstable_by_key(|&number| (!is_unlisted_hull_point[number as usize], number));
        numbers.dedup();
        let hull_vertices =
            numbers.iter().filter(|&&it| std::mem::take(&mut is_unlisted_hull_point[it as usize])).count();
        let (first_vertex, first_triangle) = (self.positions.len(), self.triangles.len());
        self.positions.extend(numbers.iter().map(|&number| points[number as usize]));
        self.triangle_masks.resize(self.positions.len(), 0);
        let mut integrals = Integrals::default();
        tile.iter().for_each(|triangle| integrals.add(corners_of(points, &triangle.corners), self.apex));
        self.integrals.push(integrals);
        for (bit, triangle) in tile.iter().enumerate() {
            let corners = triangle.corners.map(|corner| numbers.iter().take_while(|&&it| it != corner).count());
            corners.iter().for_each(|corner| self.triangle_masks[first_vertex + corner] |= 1 << bit);
            self.triangles.push(corners.map(|corner| corner as u8));
            self.faces.push(triangle.face);
        }
        self.numbers.extend(numbers);
        let all = u64::MAX >> (MOST_TRIANGLES - tile.len());
        self.tiles.push(Tile {
            bounds: Bounds::of(self.positions[first_vertex..].iter().copied()),
            vertices: first_vertex as u32..self.positions.len() as u32,
            triangles: first_triangle as u32..self.triangles.len() as u32,
            hull_vertices: hull_vertices as u8,
            is_connected: first_component(&self.triangle_masks[first_vertex..], all) == all,
            meshlet,
            meshlet_tiles,
        });
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Subset> {
        self.tiles.iter().zip(0..).map(|(tile, number)| Subset { tile: number, mask: tile.all() })
    }

    #[inline]
    pub(crate) fn view(&self, subset: Subset) -> TileView<'_> {
        TileView { tiling: self, tile: &self.tiles[subset.tile as usize], subset }
    }

    pub(crate) fn bytes(&self) -> usize {
        let vertices = bytes_of(&self.positions) + bytes_of(&self.triangle_masks) + bytes_of(&self.numbers);
        bytes_of(&self.tiles) + bytes_of(&self.integrals) + vertices + bytes_of(&self.triangles) + bytes_of(&self.faces)
    }
}

impl Tile {
    #[inline]
    fn all(&self) -> u64 {
        u64::MAX >> (u64::BITS - (self.triangles.end - self.triangles.start))
    }

    #[inline]
    fn vertices(&self) -> Range<usize> {
        self.vertices.start as usize..self.vertices.end as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TileView<'a> {
    tiling: &'a Tiling,
    pub tile: &'a Tile,
    pub subset: Subset,
}

impl<'a> TileView<'a> {
    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.subset.mask == self.tile.all()
    }

    /// Returns the mass integrals of the whole tile, about its tiling's apex.
    #[inline]
    pub(crate) fn integrals(self) -> &'a Integrals {
        &self.tiling.integrals[self.subset.tile as usize]
    }

    /// Returns a view of the triangles that are also in `mask`.
    #[inline]
    pub(crate) fn only(self, mask: u64) -> Self {
        Self { subset: Subset { mask: self.subset.mask & mask, ..self.subset }, ..self }
    }

    #[inline]
    pub(crate) fn positions(self) -> &'a [DVec3] {
        &self.tiling.positions[self.tile.vertices()]
    }

    /// Returns the numbers of all the tile's vertices, in the part that was tiled.
    #[inline]
    pub(crate) fn numbers(self) -> &'a [u32] {
        &self.tiling.numbers[self.tile.vertices()]
    }

    #[inline]
    fn triangle_masks(self) -> &'a [u64] {
        &self.tiling.triangle_masks[self.tile.vertices()]
    }

    /// Returns each vertex of the tile, with a mask of the subset's triangles that use it.
    #[inline]
    pub(crate) fn vertices(self) -> impl Iterator<Item = (DVec3, u64)> + Clone {
        self.positions()
            .iter()
            .zip(self.triangle_masks())
            .map(move |(&position, triangle_masks)| (position, triangle_masks & self.subset.mask))
    }

    /// Returns the points that the subset's triangles use.
    #[inline]
    pub(crate) fn points(self) -> impl Iterator<Item = DVec3> + Clone {
        self.vertices().filter(|(_, triangle_masks)| *triangle_masks != 0).map(|(position, _)| position)
    }

    /// Returns the subset's points that can be a corner of a hull, leaving out those that an earlier tile has.
    #[inline]
    pub(crate) fn hull_points(self) -> impl Iterator<Item = DVec3> + Clone {
        self.vertices()
            .take(self.tile.hull_vertices.into())
            .filter(|(_, triangle_masks)| *triangle_masks != 0)
            .map(|(position, _)| position)
    }

    /// Returns the face of each triangle, and its corners as indices among the tile's vertices.
    #[inline]
    pub(crate) fn triangles(self) -> impl Iterator<Item = (FaceId, [u32; 3])> + Clone {
        let mut mask = self.subset.mask;
        std::iter::from_fn(move || {
            let index = (self.tile.triangles.start + (mask != 0).then(|| mask.trailing_zeros())?) as usize;
            mask &= mask - 1;
            let [a, b, c] = self.tiling.triangles[index];
            Some((self.tiling.faces[index], [a.into(), b.into(), c.into()]))
        })
    }

    #[inline]
    pub(crate) fn corners(self) -> impl Iterator<Item = [DVec3; 3]> + Clone {
        let positions = self.positions();
        self.triangles().map(move |(_, corners)| corners_of(positions, &corners))
    }

    /// Splits the view into sets of triangles that are connected by shared corners.
    pub(crate) fn components(self) -> impl Iterator<Item = Self> {
        let mut left = self.subset.mask;
        std::iter::from_fn(move || {
            let component = match left {
                0 => return None,
                _ if self.tile.is_connected && self.is_whole() => left,
                _ => first_component(self.triangle_masks(), left),
            };
            left ^= component;
            Some(self.only(component))
        })
    }
}

/// Returns the triangles of `mask` that are connected to its first triangle.
fn first_component(triangle_masks: &[u64], mask: u64) -> u64 {
    let mut component = mask & mask.wrapping_neg();
    loop {
        let grow = |found: u64, triangle_masks: &u64| {
            if triangle_masks & found != 0 { found | triangle_masks & mask } else { found }
        };
        let grown = triangle_masks.iter().fold(component, grow);
        if grown == component || grown == mask {
            return grown;
        }
        component = grown;
    }
}
