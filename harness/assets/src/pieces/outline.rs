//! Compares pieces with their whole from outside, along grids of parallel lines from several sides.

use glam::{DMat3, DVec3, dvec3};
use shatterbench_fracture::{Bounds, Solid};

/// The number of lines across the whole's diagonal, in each grid.
const LINES: f64 = 128.0;
/// The directions of the grids: three axes and four diagonals, each a little askew so that no line runs along a face.
const DIRECTIONS: [DVec3; 7] = [
    dvec3(1.0, 0.071, 0.113),
    dvec3(-0.097, 1.0, 0.059),
    dvec3(0.083, -0.127, 1.0),
    dvec3(1.0, 0.93, 1.09),
    dvec3(-1.0, 1.11, 0.89),
    dvec3(0.91, -1.0, 1.07),
    dvec3(1.13, 0.95, -1.0),
];

pub(super) struct OutlineMatch {
    /// The share of views along a line in which the pieces and the whole lie at the same depth. Each line that meets
    /// either is viewed from both ends.
    pub shared: f64,
    /// The volume that the pieces take up, with their overlaps counted once.
    pub pieces_volume: f64,
}

impl OutlineMatch {
    /// Compares the pieces with the whole. Depths that differ by no more than `tolerance` count as equal.
    pub(super) fn of<'a>(pieces: impl Iterator<Item = &'a Solid> + Clone, whole: &Solid, tolerance: f64) -> Self {
        let bounds = whole.bounds();
        let (mut seen, mut alike, mut length) = (0, 0, 0.0);
        for direction in DIRECTIONS {
            let of_whole = crossings(whole.triangles(), &bounds, direction);
            let of_pieces = crossings(pieces.clone().flat_map(Solid::triangles), &bounds, direction);
            for (a, b) in of_whole.iter().zip(&of_pieces).filter(|(a, b)| !(a.is_empty() && b.is_empty())) {
                let is_alike = |(a, b): &(&Crossing, &Crossing)| (a.depth - b.depth).abs() <= tolerance;
                alike +=
                    [a.first().zip(b.first()), a.last().zip(b.last())].into_iter().flatten().filter(is_alike).count();
                seen += 2;
                length += length_inside(b);
            }
        }
        let pieces_volume = length * (bounds.diagonal() / LINES).powi(2) / DIRECTIONS.len() as f64;
        Self { shared: alike as f64 / f64::from(seen.max(1)), pieces_volume }
    }
}

/// Where a line passes through a triangle.
#[derive(Clone, Copy)]
struct Crossing {
    depth: f64,
    /// The change in the winding number: 1 into a solid, and -1 out of it.
    step: i32,
}

/// Returns the crossings of each line of the grid that covers `bounds`, in order of depth.
fn crossings(triangles: impl Iterator<Item = [DVec3; 3]>, bounds: &Bounds, direction: DVec3) -> Vec<Vec<Crossing>> {
    let (along, spacing, side) = (direction.normalize(), bounds.diagonal() / LINES, LINES as usize + 1);
    let across = along.any_orthonormal_vector();
    let into_grid = DMat3::from_cols(across / spacing, along.cross(across) / spacing, along).transpose();
    let mut lines = vec![Vec::new(); side * side];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| into_grid * (corner - bounds.centre()) + dvec3(LINES, LINES, 0.0) / 2.0);
        let (low, high) = (a.min(b).min(c).ceil().max(DVec3::ZERO), a.max(b).max(c).floor().min(DVec3::splat(LINES)));
        let area = (b - a).cross(c - a).z;
        for (x, y) in (low.y as i32..=high.y as i32).flat_map(|y| (low.x as i32..=high.x as i32).map(move |x| (x, y))) {
            let line = dvec3(x.into(), y.into(), 0.0);
            let weights = DVec3::from([[b, c], [c, a], [a, b]].map(|[p, q]| (p - line).cross(q - line).z)) / area;
            if area != 0.0 && weights.min_element() >= 0.0 {
                let crossing = Crossing { depth: weights.dot(dvec3(a.z, b.z, c.z)), step: -area.signum() as i32 };
                lines[y as usize * side + x as usize].push(crossing);
            }
        }
    }
    lines.iter_mut().for_each(|line| line.sort_by(|a, b| a.depth.total_cmp(&b.depth)));
    lines
}

fn length_inside(line: &[Crossing]) -> f64 {
    let mut winding = 0;
    let stretch = |pair: &[Crossing]| {
        winding += pair[0].step;
        if winding > 0 { pair[1].depth - pair[0].depth } else { 0.0 }
    };
    line.windows(2).map(stretch).sum()
}
