//! Tests the figures on patterns for which they can be worked out exactly, or by brute force.

use bevy::math::{DVec2, DVec3};
use shatterbench_fracture::{Bounds, Recipe, Solid};

use super::measures::{gathering, variety};
use super::scan::{PieceTriangles, Scan, triangles_of_cell};

const CUBE: Bounds = Bounds { min: DVec3::ZERO, max: DVec3::ONE };

fn block(min: [f64; 3], max: [f64; 3]) -> PieceTriangles {
    let bounds = Bounds { min: min.into(), max: max.into() };
    Solid::cuboid(bounds.size()).unwrap().placed(1.0, bounds.centre()).unwrap().triangles().collect()
}

/// Returns the scan of the unit cube, cut across an axis at these places.
fn slabs(axis: usize, cuts: &[f64]) -> Scan {
    let ends = [&[0.0], cuts, &[1.0]].concat();
    let slab = |pair: &[f64]| {
        let (mut min, mut max) = ([0.0; 3], [1.0; 3]);
        (min[axis], max[axis]) = (pair[0], pair[1]);
        block(min, max)
    };
    Scan::of(CUBE, &ends.windows(2).map(slab).collect::<Vec<_>>())
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64) {
    assert!((found.unwrap() - expected).abs() < 0.01, "{found:?}, not {expected}");
}

#[test]
fn the_same_pieces_in_any_order_have_no_variety() {
    let solid = Solid::cuboid(DVec3::ONE).unwrap();
    let pieces = solid.voronoi(&Recipe::new(30, 1)).unwrap().pieces;
    let mut piece_triangles: Vec<PieceTriangles> = pieces.iter().map(|piece| piece.triangles().collect()).collect();
    let first = Scan::of(solid.bounds(), &piece_triangles);
    let whole: f64 = first.lengths.iter().sum();
    for (piece, length) in pieces.iter().zip(&first.lengths) {
        assert!((length / whole / piece.volume() - 1.0).abs() < 0.02);
    }
    piece_triangles.reverse();
    assert!(variety(&[first, Scan::of(solid.bounds(), &piece_triangles)]).unwrap().abs() < 1e-12);
}

#[test]
fn variety_is_one_less_the_best_overlap() {
    // Crossed halves share a quarter of the cube, and cover three quarters.
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        assert_near(variety(&[slabs(a, &[0.5]), slabs(b, &[0.5])]), 2.0 / 3.0);
    }
    // The overlap of a quarter with a half is 1/2, and that of a half with three quarters is 2/3.
    assert_near(variety(&[slabs(2, &[0.5]), slabs(2, &[0.25])]), 1.0 - (1.0 / 2.0 + 2.0 / 3.0) / 2.0);
    // With two patterns alternating, two of the six pairs are identical.
    assert_near(variety(&[0, 1, 0, 1].map(|axis| slabs(axis, &[0.5]))), 4.0 / 6.0 * 2.0 / 3.0);
}

#[test]
fn a_hollow_is_no_part_of_its_piece() {
    let core = block([0.25; 3], [0.75; 3]);
    let cavity = core.iter().map(|&[a, b, c]| [a, c, b]);
    let hollow: PieceTriangles = block([0.0; 3], [1.0; 3]).into_iter().chain(cavity).collect();
    let found = variety(&[Scan::of(CUBE, &[hollow, core]), slabs(0, &[])]);
    assert_near(found, 1.0 - (7.0 / 8.0 + 1.0 / 8.0 + 7.0 / 8.0) / 3.0);
}

#[test]
fn a_flat_cell_is_the_same_as_its_solid_whichever_way_round() {
    let bounds = Bounds { min: DVec3::new(0.0, 0.0, -0.5), max: DVec3::new(1.0, 1.0, 0.5) };
    let mut corners = [(0.0, 0.0), (0.3, 0.0), (0.3, 1.0), (0.0, 1.0)].map(DVec2::from);
    for _ in 0..2 {
        let scans = [triangles_of_cell(&corners, 1.0), block([0.0, 0.0, -0.5], [0.3, 1.0, 0.5])];
        assert_near(variety(&scans.map(|triangles| Scan::of(bounds, &[triangles]))), 0.0);
        corners.reverse();
    }
}

#[test]
fn pieces_of_one_size_do_not_gather() {
    for hit in [DVec3::ZERO, DVec3::new(0.5, 0.5, 1.0), DVec3::new(0.9, 0.2, 0.0)] {
        assert_near(gathering(&slabs(0, &[0.25, 0.5, 0.75]), hit), 0.0);
        assert_near(gathering(&slabs(2, &[]), hit), 0.0);
    }
}

#[test]
fn gathering_along_a_rod_is_one_less_twice_the_mean_place_of_its_pieces() {
    let rod = |ends: &[f64]| {
        let pieces: Vec<PieceTriangles> =
            ends.windows(2).map(|x| block([x[0], 0.0, 0.0], [x[1], 1e-3, 1e-3])).collect();
        Scan::of(Bounds { min: DVec3::ZERO, max: DVec3::new(1.0, 1e-3, 1e-3) }, &pieces)
    };
    // The pieces' centres are at 1/16, 3/16, 3/8 and 3/4.
    let halving = rod(&[0.0, 0.125, 0.25, 0.5, 1.0]);
    assert_near(gathering(&halving, DVec3::ZERO), 0.3125);
    assert_near(gathering(&halving, DVec3::X), -0.3125);
    // This rod has three tiny pieces that no line meets, and one large piece.
    assert_near(gathering(&rod(&[0.0, 1e-3, 2e-3, 3e-3, 1.0]), DVec3::ZERO), 0.75);
}

#[test]
fn gathering_in_a_block_is_what_comparing_every_pair_of_points_gives() {
    const SIDE: u32 = 16;
    let hit = DVec3::new(0.3, 0.6, 0.0);
    let point = |n: u32| (DVec3::from([n % SIDE, n / SIDE % SIDE, n / SIDE / SIDE].map(f64::from)) + 0.5) / 16.0;
    let points: Vec<DVec3> = (0..SIDE.pow(3)).map(point).collect();
    let distances: Vec<f64> = points.iter().map(|point| point.distance(hit)).collect();
    let of_slab = |z: std::ops::Range<f64>| {
        let own: Vec<f64> = points.iter().filter(|point| z.contains(&point.z)).map(|p| p.distance(hit)).collect();
        let wins = own.iter().flat_map(|own| distances.iter().map(move |any| f64::from(any.total_cmp(own) as i8)));
        wins.sum::<f64>() / (own.len() * distances.len()) as f64
    };
    let expected = (of_slab(0.0..0.125) + of_slab(0.125..0.25) + of_slab(0.25..1.0)) / 3.0;
    assert!(expected > 0.2);
    assert_near(gathering(&slabs(2, &[0.125, 0.25]), hit), expected);
}
