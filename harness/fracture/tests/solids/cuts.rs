use shatterbench_fracture::{DVec2, DVec3, FractureError, Plane, Recipe, Solid};

use crate::checks::{assert_valid_piece, cap_area, volume};
use crate::shapes;

fn cut(solid: &Solid, point: [f64; 3], normal: [f64; 3]) -> [Vec<Solid>; 2] {
    let halves = solid.cut(&Plane::new(point.into(), normal.into()).unwrap());
    let context = format!("through {point:?} facing {normal:?}");
    let total: f64 = halves.iter().flatten().inspect(|half| assert_valid_piece(half, &context)).map(volume).sum();
    // A cut snaps to a corner within its tolerance, up to 1e-5 on these shapes, which moves the cap too.
    assert!(
        (total - volume(solid)).abs() < 1e-5 * halves[0].iter().map(cap_area).sum::<f64>().max(1.0),
        "{context}: {total} of {}",
        volume(solid)
    );
    halves
}

/// Returns a measure of each piece, rounded to six places and sorted.
fn sorted_measures(pieces: &[Solid], measure: fn(&Solid) -> f64) -> Vec<f64> {
    let mut values: Vec<f64> = pieces.iter().map(|piece| (measure(piece) * 1e6).round() / 1e6).collect();
    values.sort_by(f64::total_cmp);
    values
}

#[test]
fn a_concave_outline_gets_a_cap_of_its_own_area() {
    for half in cut(&shapes::letter_e(), [0.0, 0.0, 0.25], [0.0, 0.0, 1.0]) {
        assert_eq!(sorted_measures(&half, cap_area), [11.0]);
    }
}

#[test]
fn a_cap_leaves_its_holes_open() {
    for half in cut(&shapes::frame(), [0.0, 0.0, 0.25], [0.0, 0.0, 1.0]) {
        assert_eq!(sorted_measures(&half, cap_area), [13.0]);
    }
}

#[test]
fn a_ring_inside_a_rings_hole_is_an_island() {
    let rows = ["#######", "#.....#", "#.###.#", "#.#.#.#", "#.###.#", "#.....#", "#######"];
    let [base, walls] = cut(&shapes::blocks(&[&["#######"; 7], &rows]), [0.0, 0.0, 1.5], [0.0, 0.0, 1.0]);
    assert_eq!(sorted_measures(&base, cap_area), [32.0]);
    assert_eq!(sorted_measures(&walls, cap_area), [8.0, 24.0]);
}

#[test]
fn islands_are_separate_pieces_and_stay_so_when_cut_again() {
    let [spine, arms] = cut(&shapes::letter_e(), [1.5, 0.0, 0.0], [1.0, 0.0, 0.0]);
    assert_eq!(sorted_measures(&arms, volume), [1.5, 1.5, 1.5]);
    let [back, stubs] = cut(&spine[0], [1.25, 0.0, 0.0], [1.0, 0.0, 0.0]);
    assert_eq!((sorted_measures(&back, volume), sorted_measures(&stubs, volume)), (vec![5.75], vec![0.25; 3]));
}

#[test]
fn a_cavity_stays_with_the_piece_that_holds_it() {
    let [slab, hollow] = cut(&shapes::hollow_cube(), [0.5, 0.0, 0.0], [1.0, 0.0, 0.0]);
    assert_eq!((sorted_measures(&slab, volume), sorted_measures(&hollow, volume)), (vec![4.5], vec![21.5]));
    for half in cut(&shapes::hollow_cube(), [1.5, 0.0, 0.0], [1.0, 0.0, 0.0]) {
        assert_eq!((sorted_measures(&half, volume), sorted_measures(&half, cap_area)), (vec![13.0], vec![8.0]));
    }
}

#[test]
fn a_cut_in_a_faces_own_plane_leaves_no_film() {
    let [spine, arms] = cut(&shapes::letter_e(), [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
    assert_eq!((sorted_measures(&spine, volume), sorted_measures(&arms, volume)), (vec![5.0], vec![2.0; 3]));
    assert_eq!(sorted_measures(&arms, cap_area), [1.0; 3]);
    let [all, nothing] = cut(&shapes::letter_e(), [3.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
    assert_eq!((sorted_measures(&all, cap_area), nothing.len()), (vec![0.0], 0));
}

#[test]
fn pieces_that_meet_only_along_the_cut_edge_come_apart() {
    let corner = shapes::blocks(&[&["##", "#"]]);
    let [bulk, tips] = cut(&corner, [1.0, 1.0, 0.0], [1.0, 1.0, 0.0]);
    assert_eq!((sorted_measures(&bulk, volume), sorted_measures(&tips, volume)), (vec![2.0], vec![0.5, 0.5]));
}

#[test]
fn a_cut_through_three_corners_takes_off_a_sixth() {
    let [tip, bulk] = cut(&shapes::cuboid(1.0, 1.0, 1.0), [0.5, -0.5, -0.5], [1.0, 1.0, 1.0]);
    assert_eq!((sorted_measures(&tip, volume), sorted_measures(&bulk, volume)), (vec![0.166667], vec![0.833333]));
    assert_eq!(sorted_measures(&tip, cap_area), [0.866025]);
}

#[test]
fn every_plane_through_corners_and_edges_cuts_cleanly_twice() {
    let normals: Vec<DVec3> = (14..27).map(|n| DVec3::from([n % 3, n / 3 % 3, n / 9].map(f64::from)) - 1.0).collect();
    for solid in [shapes::letter_e(), shapes::frame(), shapes::notched_cube(), shapes::hollow_cube()] {
        for (index, normal) in normals.iter().enumerate() {
            // The planes pass through the corners, and beside them by less and by more than the tolerance.
            for (step, off) in (-3..6).flat_map(|step| [0.0, 1e-12, -3e-6, 2e-5].map(|off| (step, off))) {
                let point = normal * (f64::from(step) + off) / normal.length_squared();
                for half in cut(&solid, point.into(), (*normal).into()).iter().flatten() {
                    cut(half, [1.0; 3], normals[(index + (step + 4) as usize) % normals.len()].into());
                }
            }
        }
    }
}

#[test]
fn the_same_cut_again_changes_nothing() {
    let (point, normal) = ([0.1, -0.3, 0.2], [0.3, 1.0, -0.2]);
    let [below, _] = cut(&shapes::bowl(), point, normal);
    let [same, nothing] = cut(&below[0], point, normal);
    assert_eq!((same[0].surfaces(), nothing.len()), (below[0].surfaces(), 0));
}

#[test]
fn a_plane_needs_a_place_and_a_direction() {
    assert_eq!(Plane::new(DVec3::ZERO, DVec3::ZERO), Err(FractureError::Normal));
    assert_eq!(Plane::new(DVec3::ZERO, DVec3::NAN), Err(FractureError::Normal));
    assert!(matches!(Plane::new(DVec3::INFINITY, DVec3::X), Err(FractureError::Position(..))));
}

#[test]
fn a_cut_across_a_fan_of_many_triangles_gets_a_cap_of_its_own_area() {
    for inner in [0.0, 0.5] {
        let outline = [(inner, 0.0), (1.0, 0.0), (1.0, 2.0), (inner, 2.0)].map(DVec2::from);
        let cylinder = shapes::solid(vec![shapes::revolved(&outline, 2000)]);
        let chord = |radius: f64| 2.0 * (radius * radius - 0.09).max(0.0).sqrt();
        for half in cut(&cylinder, [0.3, 0.0, 0.0], [1.0, 0.0, 0.0]) {
            assert!((cap_area(&half[0]) - 2.0 * (chord(1.0) - chord(inner))).abs() < 1e-4);
            half[0]
                .voronoi(&Recipe::new(4, 1))
                .unwrap()
                .pieces
                .iter()
                .for_each(|piece| assert_valid_piece(piece, "a fan"));
        }
    }
}
