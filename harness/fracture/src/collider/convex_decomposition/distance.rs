//! Distance from a point to a set of triangles, in SIMD: four triangles at a time, in `f32`.
//!
//! It is the greatest distance from a triangle's plane, the planes along its edges, and its box. That is exact
//! over the face, and less than the true distance beside it, by a factor of about √2.

use glam::{DVec3, Vec3, Vec4};

/// The X, Y and Z of four vectors.
type Wide = [Vec4; 3];

#[inline(always)]
fn each(of: impl Fn(usize) -> Vec4) -> Wide {
    [of(0), of(1), of(2)]
}

#[inline(always)]
fn dot(a: &Wide, b: &Wide) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn cross(a: &Wide, b: &Wide) -> Wide {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[derive(Clone, Copy)]
struct Planes {
    normal: Wide,
    offset: Vec4,
}

impl Planes {
    /// With no direction, every point is on it.
    #[inline(always)]
    fn through(point: &Wide, direction: Wide) -> Self {
        let scale = dot(&direction, &direction).max(Vec4::splat(f32::MIN_POSITIVE)).sqrt().recip();
        let normal = each(|axis| direction[axis] * scale);
        Self { offset: dot(&normal, point), normal }
    }

    #[inline(always)]
    fn height(&self, point: &Wide) -> Vec4 {
        dot(&self.normal, point) - self.offset
    }
}

struct Boxes {
    middle: Wide,
    reach: Wide,
}

impl Boxes {
    #[inline(always)]
    fn new(low: Wide, high: Wide) -> Self {
        Self { middle: each(|axis| (low[axis] + high[axis]) * 0.5), reach: each(|axis| (high[axis] - low[axis]) * 0.5) }
    }

    /// Round each of up to four sets of four. The last is repeated.
    fn round(fours: &[Four]) -> Self {
        let wide = |of: &dyn Fn(&Self) -> f32| {
            Vec4::from_array(std::array::from_fn(|it| of(&fours[it.min(fours.len() - 1)].boxes)))
        };
        Self::new(
            each(|axis| wide(&|boxes| (boxes.middle[axis] - boxes.reach[axis]).min_element())),
            each(|axis| wide(&|boxes| (boxes.middle[axis] + boxes.reach[axis]).max_element())),
        )
    }

    #[inline(always)]
    fn distances(&self, point: &Wide) -> Vec4 {
        let [x, y, z] = each(|axis| (point[axis] - self.middle[axis]).abs() - self.reach[axis]);
        x.max(y).max(z)
    }
}

struct Four {
    boxes: Boxes,
    face: Planes,
    edges: [Planes; 3],
}

impl Four {
    fn new(triangles: &[[Vec3; 3]; 4]) -> Self {
        let corner = |corner: usize| {
            let [a, b, c, d] = triangles;
            each(|axis| Vec4::new(a[corner][axis], b[corner][axis], c[corner][axis], d[corner][axis]))
        };
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let (low, high) = (each(|i| a[i].min(b[i]).min(c[i])), each(|i| a[i].max(b[i]).max(c[i])));
        let side = |from: &Wide, to: &Wide| each(|axis| to[axis] - from[axis]);
        let face = Planes::through(&a, cross(&side(&a, &b), &side(&a, &c)));
        let edge = |from: &Wide, to: &Wide| Planes::through(from, cross(&side(from, to), &face.normal));
        Self { boxes: Boxes::new(low, high), edges: [edge(&a, &b), edge(&b, &c), edge(&c, &a)], face }
    }

    #[inline(always)]
    fn distances(&self, point: &Wide) -> Vec4 {
        let [a, b, c] = each(|edge| self.edges[edge].height(point));
        self.boxes.distances(point).max(self.face.height(point).abs()).max(a.max(b).max(c))
    }
}

pub(super) struct TriangleSet {
    fours: Vec<Four>,
    /// Round four of those each. Triangles that follow each other lie near each other.
    outer: Vec<Boxes>,
    /// Points are kept from `origin` and in units of `size`, so that `f32` holds their products.
    origin: DVec3,
    size: f64,
}

impl TriangleSet {
    pub(super) fn new(triangles: impl Iterator<Item = [DVec3; 3]>, count: usize, origin: DVec3, size: f64) -> Self {
        let (mut fours, mut four, mut filled) = (Vec::with_capacity(count.div_ceil(4)), [[Vec3::ZERO; 3]; 4], 0);
        let scale = size.recip();
        let place = |point: DVec3| ((point - origin) * scale).as_vec3();
        triangles.for_each(|[a, b, c]| {
            four[filled] = [place(a), place(b), place(c)];
            filled = (filled + 1) % 4;
            if filled == 0 {
                fours.push(Four::new(&four));
            }
        });
        if filled > 0 {
            let last = four[0];
            four[filled..].fill(last);
            fours.push(Four::new(&four));
        }
        Self { outer: fours.chunks(4).map(Boxes::round).collect(), fours, origin, size }
    }

    /// `None` if it is within `least`.
    pub(super) fn distance_beyond(&self, point: DVec3, least: f64) -> Option<f64> {
        let point = ((point - self.origin) / self.size).as_vec3();
        let (point, least) = (each(|axis| Vec4::splat(point[axis])), Vec4::splat((least / self.size) as f32));
        let is_within = |distances: Vec4| distances.cmple(least).any();
        // A piece's cut faces come last, and they are its largest.
        for (fours, boxes) in self.fours.chunks(4).zip(&self.outer).rev() {
            let mut near = boxes.distances(&point).cmple(least).bitmask();
            while near != 0 {
                if fours.get(near.trailing_zeros() as usize).is_some_and(|four| is_within(four.distances(&point))) {
                    return None;
                }
                near &= near - 1;
            }
        }
        let nearest = self.fours.iter().map(|four| four.distances(&point)).fold(Vec4::INFINITY, Vec4::min);
        (!is_within(nearest)).then(|| f64::from(nearest.min_element()) * self.size)
    }
}
