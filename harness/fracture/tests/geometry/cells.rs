use std::collections::BTreeSet;

use shatterbench_fracture::{DVec2, FractureError, Outline, sites, voronoi_cells};
use spade::{DelaunayTriangulation, Point2, Triangulation};

use crate::{SIZES, area_of, awkward_sites, edges};

/// Asserts that the areas add up, and no cell reaches into a place nearer to another site. Together these leave no room
/// for a gap or an overlap.
fn assert_tiles(size: DVec2, sites: &[DVec2], name: &str) {
    let cells = voronoi_cells(&Outline::rectangle(size).unwrap(), sites).unwrap();
    let area: f64 = cells.iter().flatten().map(|cell| area_of(cell.corners())).sum();
    assert!((area / (size.x * size.y) - 1.0).abs() < 1e-10, "{name} on {size}: area {area}");
    let slack = 1e-11 * size.length();
    for (site, cell) in sites.iter().zip(&cells) {
        for corner in cell.iter().flat_map(Outline::corners) {
            let nearest = sites.iter().map(|other| other.distance(*corner)).fold(f64::MAX, f64::min);
            assert!(site.distance(*corner) <= nearest + slack, "{name} on {size}: {corner} is not its site's");
            assert!(corner.abs().cmple(size / 2.0 + slack).all(), "{name} on {size}: {corner} is outside");
        }
    }
}

#[test]
fn awkward_sites_tile_the_pane() {
    for size in SIZES {
        for (name, sites) in awkward_sites(size) {
            assert_tiles(size, &sites, name);
        }
    }
}

#[test]
fn drawn_sites_tile_the_pane() {
    for size in SIZES {
        let outline = Outline::rectangle(size).unwrap();
        for (seed, count) in (0..25).zip([2, 3, 15, 50, 400].into_iter().cycle()) {
            assert_tiles(size, &sites::crowded(&outline, size * 0.2, count, seed).unwrap(), "crowded");
            assert_tiles(size, &sites::even(&outline, count, seed).unwrap(), "even");
        }
    }
}

#[test]
fn of_equal_sites_the_first_gets_the_cell() {
    let (left, right) = (DVec2::new(-0.5, 0.0), DVec2::new(0.5, 0.0));
    let outline = Outline::rectangle(DVec2::new(2.0, 1.0)).unwrap();
    let cells = voronoi_cells(&outline, &[right, left, right]).unwrap();
    let areas: Vec<_> = cells.iter().map(|cell| cell.as_ref().map(Outline::area)).collect();
    assert_eq!(areas, [Some(1.0), Some(1.0), None]);
}

#[test]
fn cells_are_the_dual_of_spades_delaunay_triangulation() {
    for (size, seed) in SIZES.into_iter().flat_map(|size| (0..8).map(move |seed| (size, seed))) {
        let outline = Outline::rectangle(size).unwrap();
        let sites = sites::crowded(&outline, size * -0.1, 60, seed).unwrap();
        let cells: Vec<_> = voronoi_cells(&outline, &sites).unwrap().into_iter().flatten().collect();
        let mut delaunay = DelaunayTriangulation::<Point2<f64>>::new();
        for site in &sites {
            delaunay.insert(Point2::new(site.x, site.y)).unwrap();
        }
        let slack = 1e-9 * size.length();
        let is_interior = |point: DVec2| point.abs().cmplt(size / 2.0 - slack).all();

        // Each circumcentre inside the pane is a corner of its three sites' cells, and there are no others.
        let mut expected_corners = 0;
        for face in delaunay.inner_faces() {
            let centre = DVec2::new(face.circumcenter().x, face.circumcenter().y);
            for vertex in face.vertices().iter().filter(|_| is_interior(centre)) {
                let corners = cells[vertex.index()].corners();
                assert!(corners.iter().any(|corner| corner.distance(centre) < slack), "{size}, seed {seed}");
                expected_corners += 1;
            }
        }
        let corners = cells.iter().flat_map(Outline::corners).filter(|corner| is_interior(**corner));
        assert_eq!(corners.count(), expected_corners, "{size}, seed {seed}");

        // Each crack lies between two sites that the triangulation joins.
        let joined: BTreeSet<_> =
            delaunay.directed_edges().map(|edge| (edge.from().index(), edge.to().index())).collect();
        for (index, cell) in cells.iter().enumerate() {
            for middle in edges(cell.corners()).map(|(a, b)| a.midpoint(b)).filter(|middle| is_interior(*middle)) {
                let others = (0..sites.len()).filter(|other| *other != index);
                let across = others.min_by(|a, b| sites[*a].distance(middle).total_cmp(&sites[*b].distance(middle)));
                assert!(joined.contains(&(index, across.unwrap())), "{size}, seed {seed}");
            }
        }
    }
}

#[test]
fn unusable_input_is_an_error() {
    let outline = Outline::rectangle(DVec2::ONE).unwrap();
    assert_eq!(voronoi_cells(&outline, &[]), Err(FractureError::SiteCount(0)));
    assert!(matches!(voronoi_cells(&outline, &[DVec2::NAN]), Err(FractureError::Point(..))));
    assert!(matches!(sites::crowded(&outline, DVec2::INFINITY, 3, 0), Err(FractureError::Point(..))));
    assert_eq!(sites::even(&outline, usize::MAX, 0), Err(FractureError::SiteCount(usize::MAX)));
    for width in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Outline::rectangle(DVec2::new(width, 1.0)), Err(FractureError::Length(_))));
    }
}
