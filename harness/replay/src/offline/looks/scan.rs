//! Samples a break along a grid of lines parallel to Z, and records where each line runs through each piece.
//!
//! Lengths along a line are exact, so a thin wall or a hollow costs no more lines than a block.

use bevy::math::{DVec2, DVec3, UVec2};
use shatterbench_fracture::Bounds;

/// The number of lines along each side of the grid. This many make variety and gathering accurate to about 0.01.
const LINES: u32 = 128;
/// The position of a line within its square of the grid. It avoids the middle and the diagonals, which edges often
/// follow.
const PLACE_IN_SQUARE: DVec2 = DVec2::new(0.471_404_520_8, 0.529_150_262_2);

/// The triangles of a piece, counter-clockwise from outside. Those that lie along Z may be left out.
pub(super) type PieceTriangles = Vec<[DVec3; 3]>;

/// The interval of one line that is inside one piece.
pub(super) struct Segment {
    pub piece: usize,
    pub from_z: f64,
    pub to_z: f64,
}

pub(super) struct Scan {
    pub bounds: Bounds,
    /// The segments of each line, row by row.
    pub lines: Vec<Vec<Segment>>,
    /// The total length of each piece's segments, which is proportional to its volume. It is 0 if no line meets the
    /// piece.
    pub lengths: Vec<f64>,
    /// The centre of each piece's bounding box.
    pub centres: Vec<DVec3>,
}

/// A point at which a line passes through a triangle. `inwards` is 1 if it enters the piece, and -1 if it leaves.
struct Crossing {
    line: usize,
    z: f64,
    inwards: i32,
}

impl Scan {
    /// Scans the pieces of one break. `bounds` is the bounding box of the whole object.
    pub(super) fn of(bounds: Bounds, pieces: &[PieceTriangles]) -> Self {
        let mut scan = Self {
            bounds,
            lines: (0..LINES * LINES).map(|_| Vec::new()).collect(),
            lengths: vec![0.0; pieces.len()],
            centres: pieces.iter().map(|triangles| Bounds::of(triangles.iter().flatten().copied()).centre()).collect(),
        };
        for (piece, triangles) in pieces.iter().enumerate() {
            let mut crossings: Vec<Crossing> = triangles.iter().flat_map(|corners| scan.crossings(*corners)).collect();
            crossings.sort_by(|a, b| a.line.cmp(&b.line).then(a.z.total_cmp(&b.z)));
            for along in crossings.chunk_by(|a, b| a.line == b.line) {
                let mut depth = 0;
                for pair in along.windows(2) {
                    depth += pair[0].inwards;
                    if depth > 0 {
                        scan.lines[pair[0].line].push(Segment { piece, from_z: pair[0].z, to_z: pair[1].z });
                        scan.lengths[piece] += pair[1].z - pair[0].z;
                    }
                }
            }
        }
        scan
    }

    pub(super) fn line_xy(&self, line: usize) -> DVec2 {
        let square = UVec2::new(line as u32 % LINES, line as u32 / LINES);
        self.bounds.min.truncate() + (square.as_dvec2() + PLACE_IN_SQUARE) * self.spacing()
    }

    fn spacing(&self) -> DVec2 {
        self.bounds.size().truncate() / f64::from(LINES)
    }

    fn crossings(&self, [a, b, c]: [DVec3; 3]) -> impl Iterator<Item = Crossing> {
        let next_line = |point: DVec3| {
            let squares = (point - self.bounds.min).truncate() / self.spacing() - PLACE_IN_SQUARE;
            squares.ceil().as_uvec2().min(UVec2::splat(LINES))
        };
        let (low, high) = (next_line(a.min(b).min(c)), next_line(a.max(b).max(c)));
        let lines = (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| (y * LINES + x) as usize));
        lines.filter_map(move |line| {
            // Two triangles get the same product for their shared edge, with opposite signs, so no line slips through.
            let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.truncate() - self.line_xy(line));
            let weights = DVec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
            let inwards = i32::from(weights.max_element() < 0.0) - i32::from(weights.min_element() > 0.0);
            let z = weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum();
            (inwards != 0).then_some(Crossing { line, z, inwards })
        })
    }
}

/// Returns the triangles of a flat cell, whichever way round its corners run.
pub(super) fn triangles_of_cell(corners: &[DVec2], thickness: f64) -> PieceTriangles {
    let fan = || corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]);
    let front_z = (thickness / 2.0).copysign(fan().map(|[a, b, c]| (b - a).perp_dot(c - a)).sum());
    let at = |corners: [DVec2; 3], z: f64| corners.map(|corner| corner.extend(z));
    let faces = fan().flat_map(|[a, b, c]| [at([a, b, c], front_z), at([a, c, b], -front_z)]);
    // The sides are needed because the lines can cross them once the cell is rotated.
    let sides = corners.iter().zip(corners.iter().cycle().skip(1)).flat_map(|(from, to)| {
        let [a, b, c, d] = [from.extend(-front_z), to.extend(-front_z), to.extend(front_z), from.extend(front_z)];
        [[a, b, c], [a, c, d]]
    });
    faces.chain(sides).collect()
}
