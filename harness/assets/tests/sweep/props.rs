//! Game props as their artist shipped them, judged by the generalised winding number of the raw triangles.

use std::path::Path;

use shatterbench_assets::{Asset, LoadOptions};
use shatterbench_fracture::{Bounds, ColliderFit, DVec3, Pattern, Recipe, Solid, Surface};

use crate::checker::colliders::Colliders;
use crate::checker::measures::{corners, open_edges, winding_number};

const PIECES: usize = 15;
const SAMPLES: u32 = 4000;
/// The relative tolerance of [`VOLUMES`], which are estimates from sampling, to about 3%, with two digits.
const VOLUME_MARGIN: f64 = 0.05;
/// The relative accuracy of a piece's volume when its overlaps are estimated, whether or not the solid is prepared.
const PIECE_MARGIN: f64 = 0.03;

/// The range of each prop's volume: from that in which the winding number is over 0.75, to that in which it is over
/// 0.25.
pub(crate) const VOLUMES: [(&str, [f64; 2]); 20] = [
    // A sheet has no inside: this is its area times the default thickness, and its two pegs.
    ("banner_red", [0.09, 0.12]),
    ("barrel_large", [3.9; 2]),
    ("barrel_small", [0.52; 2]),
    ("bottle_A_green", [0.052_771; 2]),
    ("box_small", [0.664_984; 2]),
    ("chair", [0.26; 2]),
    ("chest", [1.1; 2]),
    ("column", [0.45, 0.52]),
    ("crates_stacked", [2.4, 2.5]),
    ("floor_tile_large", [2.0, 2.4]),
    ("keg", [4.1; 2]),
    ("pillar", [4.5, 5.0]),
    ("shelves", [0.43; 2]),
    ("stairs_wood", [14.5; 2]),
    ("stool", [0.16; 2]),
    ("table_medium", [1.15; 2]),
    ("wall", [9.0, 10.3]),
    ("wall_cracked", [9.0, 10.3]),
    ("wall_doorway", [7.9, 8.4]),
    ("wall_window_open", [8.7, 9.9]),
];

fn samples(bounds: Bounds) -> impl Iterator<Item = DVec3> {
    let steps = DVec3::new(2f64.sqrt(), 3f64.sqrt(), 5f64.sqrt());
    (1..=SAMPLES).map(move |index| bounds.min + bounds.size() * (steps * f64::from(index)).fract())
}

/// Returns a test of whether a point is inside any of the pieces.
fn contains(pieces: &[Solid]) -> impl Fn(DVec3) -> bool + use<> {
    let pieces: Vec<(Bounds, Vec<_>)> =
        pieces.iter().map(|piece| (piece.bounds(), piece.triangles().collect())).collect();
    move |point| {
        let mut near = pieces.iter().filter(|(bounds, _)| point.clamp(bounds.min, bounds.max) == point);
        near.any(|(_, triangles)| winding_number(triangles, point) > 0.5)
    }
}

/// Returns the integral of the UVs over the faces that have a material, in X and Y, and those faces' area in Z.
fn uv_integral_and_area(surfaces: &[Surface]) -> DVec3 {
    let of = |surface: &Surface| -> DVec3 {
        let uvs =
            surface.triangles.iter().map(|triangle| triangle.map(|vertex| surface.uvs[vertex as usize].as_dvec2()));
        let weigh = |([a, b, c], [u, v, w]): ([DVec3; 3], [glam::DVec2; 3])| {
            ((u + v + w) / 3.0).extend(1.0) * (b - a).cross(c - a).length() / 2.0
        };
        corners(surface).zip(uvs).map(weigh).sum()
    };
    surfaces.iter().filter(|surface| surface.material.is_some()).map(of).sum()
}

/// Breaks a solid in several ways, and returns each break's pieces. Checks that they are closed, as many as asked or up
/// to twice that, and add up to the whole.
fn breaks(solid: &Solid) -> Vec<Vec<Solid>> {
    let (mut breaks, prepared) = (Vec::new(), solid.clone().prepared(ColliderFit::Balanced));
    for (seed, pattern) in (1..).zip([Pattern::Even, Pattern::Chunks, Pattern::Splinters(None), Pattern::Crowded]) {
        let mut recipe = Recipe::new(PIECES, seed);
        (recipe.pattern, recipe.hit) = (pattern, Some(solid.bounds().centre().with_z(solid.bounds().max.z)));
        let both_ways =
            |solid: &Solid| [solid.voronoi(&recipe), solid.slice(&recipe)].map(|broken| broken.unwrap().pieces);
        for (plain, pieces) in both_ways(solid).into_iter().zip(both_ways(&prepared)) {
            let counts = |pieces: &[Solid]| pieces.iter().map(Solid::triangle_count).collect::<Vec<_>>();
            assert_eq!(counts(&plain), counts(&pieces), "preparing has changed the pieces");
            for (plain, piece) in plain.iter().zip(&pieces) {
                let ratio = piece.volume() / plain.volume();
                assert!((ratio - 1.0).abs() < 2.0 * PIECE_MARGIN, "prepared, a piece weighs {ratio} times as much");
                Colliders::default().check(piece, &piece.collider_hulls(), 8).unwrap();
            }
            breaks.extend([plain, pieces]);
        }
    }
    let whole = uv_integral_and_area(&solid.surfaces());
    for pieces in &breaks {
        assert!((PIECES..=2 * PIECES).contains(&pieces.len()), "{} pieces", pieces.len());
        assert!(pieces.iter().all(|piece| open_edges(&piece.surfaces()) == 0 && piece.volume() > 0.0));
        let volume: f64 = pieces.iter().map(Solid::volume).sum();
        assert!((volume / solid.volume() - 1.0).abs() < 1e-3, "{volume} of {}", solid.volume());
        let kept: DVec3 = pieces.iter().map(|piece| uv_integral_and_area(&piece.surfaces())).sum();
        assert!(kept.abs_diff_eq(whole, 1e-4 * whole.z), "the pieces' skin is {kept}, and the whole's {whole}");
    }
    breaks
}

pub(crate) fn is_the_solid_that_it_encloses(file: &Path, [least, most]: [f64; 2]) {
    let Asset { model, solid, .. } = Asset::load(file, LoadOptions::default()).unwrap();
    let volume = solid.volume();
    assert!(volume > least * (1.0 - VOLUME_MARGIN) && volume < most * (1.0 + VOLUME_MARGIN), "its volume is {volume}");

    let raw: Vec<[DVec3; 3]> = model.nodes.iter().flat_map(|node| &node.surfaces).flat_map(corners).collect();
    let middle = |[a, b, c]: [DVec3; 3]| (a + b + c) / 3.0;
    let lies_on = |point: DVec3, [a, b, c]: [DVec3; 3]| {
        let fan: f64 = [(a, b), (b, c), (c, a)].iter().map(|(p, q)| (p - point).cross(q - point).length()).sum();
        fan <= (b - a).cross(c - a).length() * (1.0 + 1e-4) + 1e-9
    };
    let lost = raw.iter().filter(|&&raw| !solid.triangles().any(|kept| lies_on(middle(raw), kept))).count();
    assert_eq!(lost, 0, "triangles were lost");

    let numbers: Vec<(DVec3, f64)> =
        samples(model.bounds()).map(|point| (point, winding_number(&raw, point))).collect();
    for pieces in breaks(&solid)[..4].iter().step_by(2) {
        let contains = contains(pieces);
        let filled = |is_meant: fn(f64) -> bool| {
            let points: Vec<DVec3> = numbers.iter().filter(|entry| is_meant(entry.1)).map(|entry| entry.0).collect();
            (points.iter().filter(|&&point| contains(point)).count(), points.len())
        };
        let ((inside, all_inside), (outside, all_outside)) = (filled(|it| it > 0.75), filled(|it| it < 0.25));
        assert!(100 * inside >= 95 * all_inside, "{inside} of {all_inside} points inside are filled");
        assert!(100 * outside <= all_outside, "{outside} of {all_outside} points outside are filled");
    }
}

/// Checks that hollowing empties all that is deep, and keeps all that is shallow. A point's depth is judged by the ball
/// round it.
pub(crate) fn becomes_a_shell(file: &Path) {
    let solid = Asset::load(file, LoadOptions::default()).unwrap().solid;
    let wall = solid.bounds().diagonal() / 50.0;
    let shell = Asset::load(file, LoadOptions { hollow: Some(wall), ..LoadOptions::default() }).unwrap().solid;
    let (in_solid, in_pieces) = (contains(std::slice::from_ref(&solid)), contains(&breaks(&shell)[0]));
    let directions: Vec<DVec3> =
        samples(Bounds::of([DVec3::NEG_ONE, DVec3::ONE])).take(60).map(DVec3::normalize).collect();
    let is_deeper = |point: DVec3, depth: f64| directions.iter().all(|direction| in_solid(point + direction * depth));
    let (mut deep, mut shallow) = (0, 0);
    for point in samples(solid.bounds()).take(300).filter(|&point| in_solid(point)) {
        if !is_deeper(point, 0.7 * wall) {
            assert!(in_pieces(point), "the wall is missing at {point}");
            shallow += 1;
        } else if is_deeper(point, wall) && is_deeper(point, 2.0 * wall) {
            assert!(!in_pieces(point), "the cavity is filled at {point}");
            deep += 1;
        }
    }
    assert!(deep > 5 && shallow > 5, "{deep} deep points and {shallow} shallow ones");
}
