//! Distance from a point to a set of triangles, in SIMD: four triangles at a time, in `f32`.
//!
//! The distance is approximated as the greatest distance from a triangle's plane, the planes along its edges, and its
//! box. That is exact over the face, and less than the true distance beside it, by a factor of about √2.

use std::cell::{Cell, OnceCell};

use glam::{DVec3, Vec3, Vec4};

use crate::brep::part::Part;
use crate::brep::tiling::TileView;

/// The X, Y and Z of four vectors.
type Vec3x4 = [Vec4; 3];

#[inline(always)]
fn each(of: impl Fn(usize) -> Vec4) -> Vec3x4 {
    [of(0), of(1), of(2)]
}

#[inline(always)]
fn dot(a: &Vec3x4, b: &Vec3x4) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn cross(a: &Vec3x4, b: &Vec3x4) -> Vec3x4 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[derive(Clone, Copy)]
struct Planes {
    normal: Vec3x4,
    offset: Vec4,
}

impl Planes {
    /// Makes four planes from points and normals of any length. With a zero normal, every point has a height of 0.
    #[inline(always)]
    fn through(point: &Vec3x4, direction: Vec3x4) -> Self {
        let scale = dot(&direction, &direction).max(Vec4::splat(f32::MIN_POSITIVE)).sqrt().recip();
        let normal = each(|axis| direction[axis] * scale);
        Self { offset: dot(&normal, point), normal }
    }

    #[inline(always)]
    fn height(&self, point: &Vec3x4) -> Vec4 {
        dot(&self.normal, point) - self.offset
    }
}

struct Boxes {
    middle: Vec3x4,
    reach: Vec3x4,
}

impl Boxes {
    #[inline(always)]
    fn new(low: Vec3x4, high: Vec3x4) -> Self {
        Self { middle: each(|axis| (low[axis] + high[axis]) * 0.5), reach: each(|axis| (high[axis] - low[axis]) * 0.5) }
    }

    /// Returns the box round each of up to four packets. Spare lanes repeat the last box.
    fn enclosing(packets: &[TrianglePacket]) -> Self {
        let wide = |of: &dyn Fn(&Self) -> f32| {
            Vec4::from_array(std::array::from_fn(|it| of(&packets[it.min(packets.len() - 1)].boxes)))
        };
        Self::new(
            each(|axis| wide(&|boxes| (boxes.middle[axis] - boxes.reach[axis]).min_element())),
            each(|axis| wide(&|boxes| (boxes.middle[axis] + boxes.reach[axis]).max_element())),
        )
    }

    #[inline(always)]
    fn distances(&self, point: &Vec3x4) -> Vec4 {
        let [x, y, z] = each(|axis| (point[axis] - self.middle[axis]).abs() - self.reach[axis]);
        x.max(y).max(z)
    }
}

/// Four triangles, one in each SIMD lane.
struct TrianglePacket {
    boxes: Boxes,
    face: Planes,
    edges: [Planes; 3],
}

impl TrianglePacket {
    fn new(triangles: &[[Vec3; 3]; 4]) -> Self {
        let corner = |corner: usize| {
            let [a, b, c, d] = triangles;
            each(|axis| Vec4::new(a[corner][axis], b[corner][axis], c[corner][axis], d[corner][axis]))
        };
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let (low, high) = (each(|i| a[i].min(b[i]).min(c[i])), each(|i| a[i].max(b[i]).max(c[i])));
        let side = |from: &Vec3x4, to: &Vec3x4| each(|axis| to[axis] - from[axis]);
        let face = Planes::through(&a, cross(&side(&a, &b), &side(&a, &c)));
        let edge = |from: &Vec3x4, to: &Vec3x4| Planes::through(from, cross(&side(from, to), &face.normal));
        Self { boxes: Boxes::new(low, high), edges: [edge(&a, &b), edge(&b, &c), edge(&c, &a)], face }
    }

    #[inline(always)]
    fn distances(&self, point: &Vec3x4) -> Vec4 {
        let [a, b, c] = each(|edge| self.edges[edge].height(point));
        self.boxes.distances(point).max(self.face.height(point).abs()).max(a.max(b).max(c))
    }
}

/// A translation and a scale that bring points near the unit cube, so that `f32` holds their products.
#[derive(Clone, Copy)]
struct Normalisation {
    origin: DVec3,
    size: f64,
}

impl Normalisation {
    #[inline]
    fn apply(self, point: DVec3) -> Vec3 {
        ((point - self.origin) * self.size.recip()).as_vec3()
    }

    fn add_packets(self, triangles: impl Iterator<Item = [DVec3; 3]>, packets: &mut Vec<TrianglePacket>) {
        let (mut packet, mut filled) = ([[Vec3::ZERO; 3]; 4], 0);
        for [a, b, c] in triangles {
            packet[filled] = [self.apply(a), self.apply(b), self.apply(c)];
            filled = (filled + 1) % 4;
            if filled == 0 {
                packets.push(TrianglePacket::new(&packet));
            }
        }
        if filled > 0 {
            let last = packet[0];
            packet[filled..].fill(last);
            packets.push(TrianglePacket::new(&packet));
        }
    }
}

pub(super) struct TriangleSet<'a> {
    normalisation: Normalisation,
    /// The triangles that are not intact.
    packets: Vec<TrianglePacket>,
    /// The boxes round the packets, four to an entry. Consecutive triangles lie near each other, so the boxes are
    /// tight.
    outer: Vec<Boxes>,
    /// The index of the packet that was near the last point, and is likely to be near the next.
    last_near: Cell<usize>,
    /// The intact tiles. A query opens few of them, so a tile's packets are made on first use.
    tiles: Vec<(TileView<'a>, OnceCell<Vec<TrianglePacket>>)>,
    /// The bounding box of each tile and a point on that tile, packed four tiles to an entry.
    tile_boxes: Vec<(Boxes, Vec3x4)>,
}

impl<'a> TriangleSet<'a> {
    pub(super) fn new(parts: &'a [Part], origin: DVec3, size: f64) -> Self {
        let normalisation = Normalisation { origin, size };
        let mut packets = Vec::with_capacity(parts.iter().map(|part| part.triangles.len().div_ceil(4)).sum());
        parts.iter().for_each(|part| normalisation.add_packets(part.listed_corners(), &mut packets));
        let tiles = parts.iter().flat_map(|part| part.shell.intact.tiles());
        let tiles: Vec<_> = tiles.map(|view| (view, OnceCell::new())).collect();
        let boxes = |packet: &[(TileView, _)]| {
            let wide = |of: fn(TileView) -> DVec3| {
                let [a, b, c, d] =
                    std::array::from_fn(|it| normalisation.apply(of(packet[it.min(packet.len() - 1)].0)));
                each(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis]))
            };
            let point = wide(|view| view.points().next().unwrap_or(DVec3::INFINITY));
            (Boxes::new(wide(|view| view.tile.bounds.min), wide(|view| view.tile.bounds.max)), point)
        };
        let (outer, tile_boxes) =
            (packets.chunks(4).map(Boxes::enclosing).collect(), tiles.chunks(4).map(boxes).collect());
        Self { normalisation, packets, outer, last_near: Cell::new(0), tiles, tile_boxes }
    }

    /// Returns the distance from a point to the triangles, or `None` if it is within `least`.
    pub(super) fn distance_beyond(&self, point: DVec3, least: f64) -> Option<f64> {
        let point = ((point - self.normalisation.origin) / self.normalisation.size).as_vec3();
        let (point, least) = (each(|axis| Vec4::splat(point[axis])), (least / self.normalisation.size) as f32);
        let distance_to = |packet: &TrianglePacket| packet.distances(&point).min_element();
        let mut nearest = self.packets.get(self.last_near.get()).map_or(f32::INFINITY, distance_to);
        if nearest <= least {
            return None;
        }
        // The distance to any point of a tile is an upper bound on the distance to the triangles.
        let to_point = |(_, on): &(Boxes, Vec3x4)| {
            let offset = each(|axis| on[axis] - point[axis]);
            dot(&offset, &offset)
        };
        nearest =
            nearest.min(self.tile_boxes.iter().map(to_point).fold(Vec4::INFINITY, Vec4::min).min_element().sqrt());
        // The first pass opens only the boxes within `least`, since one near triangle ends the search.
        for reach in [least, f32::INFINITY] {
            let near = |boxes: &Boxes, nearest: f32| lanes(boxes.distances(&point), reach.min(nearest));
            if nearest <= least {
                return None;
            }
            // The search runs backwards, because a piece's cut faces come last and are its largest.
            for (first, boxes) in self.outer.iter().enumerate().rev() {
                for index in near(boxes, nearest).map(|lane| 4 * first + lane) {
                    nearest = self.packets.get(index).map_or(nearest, |packet| nearest.min(distance_to(packet)));
                    if nearest <= least {
                        self.last_near.set(index);
                        return None;
                    }
                }
            }
            for (tiles, (boxes, _)) in self.tiles.chunks(4).zip(&self.tile_boxes) {
                for (view, packets) in near(boxes, nearest).filter_map(|lane| tiles.get(lane)) {
                    nearest =
                        packets.get_or_init(|| self.packets_of(*view)).iter().map(distance_to).fold(nearest, f32::min);
                    if nearest <= least {
                        return None;
                    }
                }
            }
        }
        Some(f64::from(nearest) * self.normalisation.size)
    }

    fn packets_of(&self, view: TileView) -> Vec<TrianglePacket> {
        let mut packets = Vec::with_capacity(view.subset.mask.count_ones().div_ceil(4) as usize);
        self.normalisation.add_packets(view.corners(), &mut packets);
        packets
    }
}

/// Returns the lanes whose distance is no more than `reach`.
#[inline(always)]
fn lanes(distances: Vec4, reach: f32) -> impl Iterator<Item = usize> {
    let mut lanes = distances.cmple(Vec4::splat(reach)).bitmask();
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}
