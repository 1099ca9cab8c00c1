//! Volume sampling by ray casting: finds points in a solid by the stretches of lines along Z that lie in it.
//!
//! Drawing points in its box and keeping those inside would take a thousand draws each in a thin shell.

use glam::{DMat3, DVec2, DVec3, UVec2, Vec3Swizzles};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::math::bounds::Bounds;
use crate::solid::Solid;

/// The grid is made coarser until it lists each triangle at most this often, on average.
const MAX_LISTINGS: usize = 6;
/// Lines that are tried for one even point. A long stretch is likelier to be taken than a short one.
const MAX_LINES: u32 = 48;
/// Lines that are measured first, to know what a long stretch is.
const FIRST_LINES: u32 = 6;
/// Sites keep this share of a stretch away from its ends.
const INSET: f64 = 0.05;

pub(super) struct Interior {
    /// In the frame that it was made with.
    pub bounds: Bounds,
    triangles: Vec<[DVec3; 3]>,
    /// For each triangle, the area that it and those before it show to a viewer above.
    shown: Vec<f64>,
    squares: UVec2,
    /// The triangles over each square are `listed[starts[square]..starts[square + 1]]`.
    starts: Vec<u32>,
    listed: Vec<u32>,
    crossings: Vec<(f64, i32)>,
    longest: f64,
}

impl Interior {
    /// Coordinates are along the columns of `frame`, from `origin`.
    pub(super) fn new(solid: &Solid, origin: DVec3, frame: DMat3, sites: usize, random: &mut Pcg64Mcg) -> Self {
        let into_frame = frame.transpose();
        let place =
            |[a, b, c]: [DVec3; 3]| [into_frame * (a - origin), into_frame * (b - origin), into_frame * (c - origin)];
        let mut triangles = Vec::with_capacity(solid.triangle_count());
        solid.triangles().for_each(|triangle| triangles.push(place(triangle)));
        let add_area = |total: &mut f64, [a, b, c]: &[DVec3; 3]| {
            *total += (b - a).xy().perp_dot((c - a).xy()).max(0.0);
            Some(*total)
        };
        let mut interior = Self {
            bounds: Bounds::of(triangles.as_flattened().iter().copied()),
            shown: triangles.iter().scan(0.0, add_area).collect(),
            squares: UVec2::splat(((triangles.len() / 8).min(16 * sites) as f64).sqrt().max(1.0) as u32),
            triangles,
            starts: Vec::new(),
            listed: Vec::new(),
            crossings: Vec::new(),
            longest: 0.0,
        };
        interior.list_triangles();
        (0..FIRST_LINES).for_each(|_| _ = interior.random_stretch(random));
        interior
    }

    #[inline]
    fn square_of(&self, point: DVec2) -> UVec2 {
        let share = (point - self.bounds.min.xy()) / self.bounds.size().xy();
        (share * self.squares.as_dvec2()).as_uvec2().min(self.squares - 1)
    }

    fn list_triangles(&mut self) {
        let covered = loop {
            let cover = |&[a, b, c]: &[DVec3; 3]| {
                let (a, b, c) = (a.xy(), b.xy(), c.xy());
                [self.square_of(a.min(b).min(c)), self.square_of(a.max(b).max(c))]
            };
            let covered: Vec<[UVec2; 2]> = self.triangles.iter().map(cover).collect();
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
        for (triangle, &cover) in (0..).zip(&covered) {
            squares(cover).for_each(|square| {
                self.starts[square] -= 1;
                self.listed[self.starts[square] as usize] = triangle;
            });
        }
    }

    /// Of the stretches inside the solid on the line through `point`, the one nearest to it.
    fn stretch_near(&mut self, point: DVec3) -> Option<(f64, f64)> {
        let square = self.square_of(point.xy());
        let square = (square.y * self.squares.x + square.x) as usize;
        self.crossings.clear();
        for &triangle in &self.listed[self.starts[square] as usize..self.starts[square + 1] as usize] {
            let corners = self.triangles[triangle as usize];
            let [a, b, c] = [(corners[0] - point).xy(), (corners[1] - point).xy(), (corners[2] - point).xy()];
            let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                let height = weights.dot(corners.map(|corner| corner.z).into()) / weights.element_sum();
                self.crossings.push((height, if weights.x > 0.0 { -1 } else { 1 }));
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

    /// The point if it is well inside, else a random one of the nearest stretch on its line.
    pub(super) fn pull_in(&mut self, point: DVec3, random: &mut Pcg64Mcg) -> Option<DVec3> {
        let (low, high) = self.stretch_near(point)?;
        let is_well_inside = (INSET..1.0 - INSET).contains(&((point.z - low) / (high - low)));
        Some(if is_well_inside { point } else { point.with_z(somewhere_in((low, high), random)) })
    }

    /// The middle of the nearest stretch on the point's line. Such sites crack a wall straight through.
    pub(super) fn middle_near(&mut self, point: DVec3) -> Option<DVec3> {
        self.stretch_near(point).map(|(low, high)| point.with_z(low.midpoint(high)))
    }

    /// A point drawn evenly from the volume, as nearly as a few lines allow.
    pub(super) fn even_point(&mut self, random: &mut Pcg64Mcg) -> DVec3 {
        let mut point = self.bounds.centre();
        for _ in 0..MAX_LINES {
            if let Some((line, stretch)) = self.random_stretch(random) {
                point = line.extend(somewhere_in(stretch, random));
                if random.random::<f64>() * self.longest <= stretch.1 - stretch.0 {
                    break;
                }
            }
        }
        point
    }

    /// Each stretch has one upper end, so a point drawn on what faces up picks among them evenly.
    fn random_stretch(&mut self, random: &mut Pcg64Mcg) -> Option<(DVec2, (f64, f64))> {
        let area = self.shown.last()? * random.random::<f64>();
        let [a, b, c] = *self.triangles.get(self.shown.partition_point(|&shown| shown <= area))?;
        let (u, v) = crate::sites::on_outline::shares_in_triangle(random);
        let top = a + (b - a) * u + (c - a) * v;
        let stretch = self.stretch_near(top)?;
        self.longest = self.longest.max(stretch.1 - stretch.0);
        Some((top.xy(), stretch))
    }
}

fn somewhere_in((low, high): (f64, f64), random: &mut Pcg64Mcg) -> f64 {
    low + (high - low) * random.random_range(INSET..1.0 - INSET)
}
