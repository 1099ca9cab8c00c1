use shatterbench_fracture::{Bounds, Cell, DVec3, Plane, Solid, voronoi_cells_3d};

use crate::checks::{probes, volume};
use crate::shapes::cuboid;

fn cells_of(solid: &Solid, sites: &[DVec3]) -> Vec<Option<Cell>> {
    let cells = voronoi_cells_3d(&solid.bounds(), sites).unwrap();
    let total: f64 = cells.iter().flatten().map(Cell::volume).sum();
    assert!((total / volume(solid) - 1.0).abs() < 1e-9, "{total}");
    cells
}

#[test]
fn a_cell_is_what_the_bisectors_of_all_other_sites_leave() {
    for solid in [cuboid(1.0, 1.0, 1.0), cuboid(5.0, 3.0, 0.01)] {
        // Most of the sites crowd round the middle.
        let sites: Vec<DVec3> =
            probes(&solid, 150).zip(1..).map(|(site, n)| site * (f64::from(n) / 150.0).powi(2)).collect();
        for (site, cell) in sites.iter().zip(cells_of(&solid, &sites)) {
            let clip = |left: Solid, other: &DVec3| {
                let [mut behind, _] = left.cut(&Plane::new(site.midpoint(*other), other - site).unwrap());
                behind.remove(0)
            };
            let expected = volume(&sites.iter().filter(|other| *other != site).fold(solid.clone(), clip));
            assert!((cell.unwrap().volume() - expected).abs() < 1e-7);
        }
    }
}

#[test]
fn cells_are_each_others_neighbours_and_no_site_is_nearer_to_a_corner() {
    let solid = cuboid(2.0, 1.0, 3.0);
    let sites: Vec<DVec3> = probes(&solid, 1000).map(|site| site * (site.length() * 777.0).fract()).collect();
    let cells: Vec<Cell> = cells_of(&solid, &sites).into_iter().flatten().collect();
    for (index, cell) in cells.iter().enumerate() {
        assert!(cell.neighbours().iter().all(|&other| cells[other].neighbours().contains(&index)));
        for corner in cell.corners() {
            assert!(sites.iter().all(|site| site.distance(*corner) > sites[index].distance(*corner) - 1e-9));
        }
    }
}

#[test]
fn a_grid_of_sites_gives_equal_cubes() {
    let sites: Vec<DVec3> = (0..216).map(|n| DVec3::from([n % 6, n / 6 % 6, n / 36].map(f64::from)) - 2.5).collect();
    for cell in cells_of(&cuboid(6.0, 6.0, 6.0), &sites).into_iter().map(Option::unwrap) {
        assert!((cell.volume() - 1.0).abs() < 1e-12 && cell.neighbours().len() <= 6);
    }
}

#[test]
fn sites_on_a_sphere_on_a_line_or_all_but_equal_fill_the_box() {
    let solid = cuboid(1.0, 1.0, 1.0);
    let on_sphere: Vec<DVec3> = probes(&solid, 300).map(|site| (site + 0.0123).normalize()).collect();
    for scale in [0.4, 1e-9, 1e-300, 50.0] {
        let sites: Vec<DVec3> = on_sphere.iter().map(|site| site * scale).collect();
        assert_eq!(cells_of(&solid, &sites).iter().flatten().count(), 300, "{scale}");
    }
    let on_line: Vec<DVec3> = (0..100).map(|n| DVec3::splat(f64::from(n) / 101.0 - 0.49)).collect();
    assert!(cells_of(&solid, &on_line).iter().all(Option::is_some));
}

#[test]
fn a_repeated_or_distant_site_has_no_cell() {
    let sites = [DVec3::ZERO, DVec3::X * 0.2, -DVec3::ZERO, DVec3::X * 9.0];
    let has_cell: Vec<bool> = cells_of(&cuboid(1.0, 1.0, 1.0), &sites).iter().map(Option::is_some).collect();
    assert_eq!(has_cell, [true, true, false, false]);
    assert!(voronoi_cells_3d(&Bounds::of([DVec3::ZERO]), &sites).is_err());
}
