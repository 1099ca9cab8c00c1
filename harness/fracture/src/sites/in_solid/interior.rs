//! Volume sampling by ray casting: finds points in a solid from the intervals of lines along Z that lie in it.
//!
//! Rejection sampling in the solid's box would take a thousand draws for each point of a thin shell.

use glam::{DMat3, DVec2, DVec3, UVec2, Vec3Swizzles};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::projected_area::ProjectedArea;
use crate::brep::tiling::TileView;
use crate::math::bounds::Bounds;
use crate::solid::Solid;

/// The most grid squares that list one triangle or tile, on average. The grid is made coarser until that holds.
const MAX_LISTINGS: usize = 6;
/// The most lines that are tried for one evenly drawn point. A long interval is likelier to be accepted than a short
/// one.
const MAX_LINES: u32 = 48;
/// The number of lines that are measured at the start, for a first estimate of the longest interval.
const FIRST_LINES: u32 = 6;
/// The least distance of a site from the ends of its interval, as a share of the interval.
const INSET: f64 = 0.05;

pub(super) struct InteriorSampler<'a> {
    /// The solid's box, in the sampler's coordinates.
    pub bounds: Bounds,
    basis: Basis,
    /// The triangles that are not intact, in the sampler's coordinates.
    triangles: Vec<[DVec3; 3]>,
    /// The intact tiles, each with a rectangle round it in the sampler's coordinates.
    tiles: Vec<([DVec2; 2], TileView<'a>)>,
    projected_area: ProjectedArea<'a>,
    squares: UVec2,
    /// What lies over each square is `listed[starts[square]..starts[square + 1]]`. The triangles are numbered first,
    /// and then the tiles.
    starts: Vec<u32>,
    listed: Vec<u32>,
    crossings: Vec<(f64, i32)>,
    longest: f64,
}

#[derive(Clone, Copy)]
struct Basis {
    origin: DVec3,
    inverse: DMat3,
}

impl Basis {
    #[inline]
    fn local(&self, point: DVec3) -> DVec3 {
        self.inverse * (point - self.origin)
    }

    #[inline]
    fn local_triangle(&self, [a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
        [self.local(a), self.local(b), self.local(c)]
    }

    /// Returns the triangles of a tile whose boxes, seen along Z, contain `point`.
    fn triangles_near_line<'a>(&self, view: TileView<'a>, point: DVec3) -> TileView<'a> {
        let mut sides = [0; 4];
        for (local, triangle_masks) in view.vertices() {
            let DVec2 { x, y } = (self.local(local) - point).xy();
            let (is_left, is_below) = (u64::from(x < 0.0).wrapping_neg(), u64::from(y < 0.0).wrapping_neg());
            let own = [is_left, !is_left, is_below, !is_below];
            (0..4).for_each(|side| sides[side] |= triangle_masks & own[side]);
        }
        view.only(sides[0] & sides[1] & sides[2] & sides[3])
    }
}

impl<'a> InteriorSampler<'a> {
    /// Makes a sampler whose coordinates run along the columns of `basis`, from `origin`.
    pub(super) fn new(solid: &'a Solid, origin: DVec3, basis: DMat3, sites: usize, random: &mut Pcg64Mcg) -> Self {
        let (projected_area, basis) =
            (ProjectedArea::of(solid, basis.z_axis), Basis { origin, inverse: basis.transpose() });
        let mut triangles = Vec::with_capacity(solid.parts.iter().map(|part| part.triangles.len()).sum());
        let mut tiles = Vec::with_capacity(solid.parts.iter().map(|part| part.shell.intact.tiles().len()).sum());
        let (mut bounds, spread) = (Bounds::empty(), basis.inverse.abs() / 2.0);
        for part in &solid.parts {
            triangles.extend(part.listed_corners().map(|triangle| basis.local_triangle(triangle)));
            bounds = bounds.with(&Bounds::of(part.shell.points.iter().map(|&point| basis.local(point))));
            // One point of each tile gives a box that few tiles reach out of.
            let first_points = part.shell.intact.tiles().filter_map(|view| view.points().next());
            bounds = bounds.with(&Bounds::of(first_points.map(|point| basis.local(point))));
            for view in part.shell.intact.tiles() {
                let middle = basis.local(view.tile.bounds.centre());
                let reach = spread * view.tile.bounds.size() + part.tolerance;
                if !(bounds.contains(middle - reach) && bounds.contains(middle + reach)) {
                    bounds = bounds.with(&Bounds::of(view.points().map(|point| basis.local(point))));
                }
                tiles.push(([(middle - reach).xy(), (middle + reach).xy()], view));
            }
        }
        let squares = (triangles.len() / 8 + tiles.len() / 4).min(16 * sites);
        let (starts, listed, crossings) = Default::default();
        let squares = UVec2::splat((squares as f64).sqrt().max(1.0) as u32);
        let mut interior =
            Self { bounds, basis, triangles, tiles, projected_area, squares, starts, listed, crossings, longest: 0.0 };
        interior.fill_grid();
        (0..FIRST_LINES).for_each(|_| _ = interior.random_interval(random));
        interior
    }

    #[inline]
    fn square_of(&self, point: DVec2) -> UVec2 {
        let share = (point - self.bounds.min.xy()) / self.bounds.size().xy();
        (share * self.squares.as_dvec2()).as_uvec2().min(self.squares - 1)
    }

    fn fill_grid(&mut self) {
        let covered = loop {
            let cover = |&[a, b, c]: &[DVec3; 3]| {
                let (a, b, c) = (a.xy(), b.xy(), c.xy());
                [self.square_of(a.min(b).min(c)), self.square_of(a.max(b).max(c))]
            };
            let tiles = self.tiles.iter().map(|([low, high], _)| [self.square_of(*low), self.square_of(*high)]);
            let covered: Vec<[UVec2; 2]> = self.triangles.iter().map(cover).chain(tiles).collect();
            let listings: usize = covered.iter().map(|[low, high]| (high - low + 1).element_product() as usize).sum();
            if listings <= MAX_LISTINGS * covered.len() {
                break covered;
            }
            self.squares = (self.squares / 2).max(UVec2::ONE);
        };
        let width = self.squares.x;
        let squares = |[low, high]: [UVec2; 2]| {
            (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| (y * width + x) as usize))
        };
        self.starts = vec![0; self.squares.element_product() as usize + 1];
        covered.iter().flat_map(|&cover| squares(cover)).for_each(|square| self.starts[square] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.listed = vec![0; total as usize];
        for (number, &cover) in (0..).zip(&covered) {
            squares(cover).for_each(|square| {
                self.starts[square] -= 1;
                self.listed[self.starts[square] as usize] = number;
            });
        }
    }

    /// Returns the nearest interval inside the solid, on the line along Z through `point`.
    fn interval_near(&mut self, point: DVec3) -> Option<(f64, f64)> {
        let square = self.square_of(point.xy());
        let square = (square.y * self.squares.x + square.x) as usize;
        self.crossings.clear();
        let mut cross = |corners: [DVec3; 3]| {
            let [a, b, c] = [(corners[0] - point).xy(), (corners[1] - point).xy(), (corners[2] - point).xy()];
            let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                let height = weights.dot(corners.map(|corner| corner.z).into()) / weights.element_sum();
                self.crossings.push((height, if weights.x > 0.0 { -1 } else { 1 }));
            }
        };
        for &number in &self.listed[self.starts[square] as usize..self.starts[square + 1] as usize] {
            let Some(tile) = (number as usize).checked_sub(self.triangles.len()) else {
                cross(self.triangles[number as usize]);
                continue;
            };
            let ([low, high], view) = self.tiles[tile];
            if (low.cmple(point.xy()) & point.xy().cmple(high)).all() {
                self.basis
                    .triangles_near_line(view, point)
                    .corners()
                    .for_each(|it| cross(self.basis.local_triangle(it)));
            }
        }
        self.crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut depth = 0;
        let inside = self.crossings.windows(2).filter(|pair| {
            depth += pair[0].1;
            depth > 0
        });
        let gap = |&(low, high): &(f64, f64)| (low - point.z).max(point.z - high);
        inside.map(|pair| (pair[0].0, pair[1].0)).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Returns `point` if it is well inside the solid, or else a random point of the nearest interval on its line.
    pub(super) fn pull_in(&mut self, point: DVec3, random: &mut Pcg64Mcg) -> Option<DVec3> {
        let (low, high) = self.interval_near(point)?;
        let is_well_inside = (INSET..1.0 - INSET).contains(&((point.z - low) / (high - low)));
        Some(if is_well_inside { point } else { point.with_z(somewhere_in((low, high), random)) })
    }

    /// Returns the middle of the nearest interval on a point's line. Such sites crack a wall straight through.
    pub(super) fn middle_near(&mut self, point: DVec3) -> Option<DVec3> {
        self.interval_near(point).map(|(low, high)| point.with_z(low.midpoint(high)))
    }

    /// Returns a point drawn evenly from the volume, as nearly as a few lines allow.
    pub(super) fn even_point(&mut self, random: &mut Pcg64Mcg) -> DVec3 {
        let mut point = self.bounds.centre();
        for _ in 0..MAX_LINES {
            if let Some((line, interval)) = self.random_interval(random) {
                point = line.extend(somewhere_in(interval, random));
                if random.random::<f64>() * self.longest <= interval.1 - interval.0 {
                    break;
                }
            }
        }
        point
    }

    /// Returns a random line and an interval of it. Each interval has one upper end, so a point drawn on the faces that
    /// look along Z picks among the intervals evenly.
    fn random_interval(&mut self, random: &mut Pcg64Mcg) -> Option<(DVec2, (f64, f64))> {
        let area = self.projected_area.total * random.random::<f64>();
        let [a, b, c] = self.basis.local_triangle(self.projected_area.triangle_at(area)?);
        let (u, v) = crate::sites::on_outline::shares_in_triangle(random);
        let top = a + (b - a) * u + (c - a) * v;
        let interval = self.interval_near(top)?;
        self.longest = self.longest.max(interval.1 - interval.0);
        Some((top.xy(), interval))
    }
}

fn somewhere_in((low, high): (f64, f64), random: &mut Pcg64Mcg) -> f64 {
    low + (high - low) * random.random_range(INSET..1.0 - INSET)
}
