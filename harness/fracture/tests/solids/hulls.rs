use shatterbench_fracture::{DVec3, Hull, Recipe, Solid, Vec3};

use crate::checks::{area, probes, winding_number_at};
use crate::shapes;

pub(crate) fn facets(hull: &Hull) -> impl Iterator<Item = [DVec3; 3]> {
    hull.triangles.iter().map(|triangle| triangle.map(|corner| Vec3::from(hull.points[corner as usize]).as_dvec3()))
}

/// Returns a point's greatest height over the hull's facets, which is negative inside.
pub(crate) fn height(hull: &Hull, point: DVec3) -> f64 {
    facets(hull).map(|facet| area(facet).normalize_or_zero().dot(point - facet[0])).fold(f64::MIN, f64::max)
}

pub(crate) fn least_height(solid: &Solid, hulls: &[Hull], point: DVec3) -> f64 {
    hulls.iter().map(|hull| height(hull, point - solid.centroid())).fold(f64::MAX, f64::min)
}

#[test]
fn hulls_are_closed_and_convex_and_cover_their_piece() {
    for (name, solid) in shapes::all() {
        for piece in solid.voronoi(&Recipe::new(12, 1)).unwrap().pieces {
            let size = piece.bounds().diagonal();
            let hulls = piece.hulls(0.04 * size, 16);
            for hull in &hulls {
                assert!(hull.points.len() <= 32 && hull.triangles.len() == 2 * hull.points.len() - 4, "{name}");
                assert!(facets(hull).flatten().all(|corner| height(hull, corner) < 1e-9 * size), "{name}");
            }
            assert!(
                piece.triangles().flatten().all(|corner| least_height(&piece, &hulls, corner) < 0.03 * size),
                "{name}"
            );
        }
    }
}

#[test]
fn a_convex_piece_has_one_hull() {
    for piece in shapes::cuboid(1.0, 1.0, 0.1).voronoi(&Recipe::new(30, 1)).unwrap().pieces {
        assert_eq!(piece.hulls(0.01, 16).len(), 1);
    }
}

#[test]
fn notches_and_holes_are_left_empty() {
    for solid in [shapes::letter_e(), shapes::frame(), shapes::notched_cube()] {
        let hulls = solid.hulls(0.01, 16);
        for point in probes(&solid, 500) {
            assert_eq!(least_height(&solid, &hulls, point) < 0.0, winding_number_at(&solid, point) == 1);
        }
    }
}

#[test]
fn a_bowl_is_hollow() {
    let bowl = shapes::bowl();
    let hulls = bowl.hulls(0.1, 64);
    let inside: Vec<DVec3> = probes(&bowl, 2000).filter(|point| point.length() < 0.83).collect();
    assert!(inside.iter().all(|&point| least_height(&bowl, &hulls, point) > 0.0));
    assert!(least_height(&bowl, &bowl.hulls(0.1, 1), inside[0]) < 0.0);
}
