use glam::{DVec3, dvec3};
use shatterbench_fracture::{Repair, Solid};

use crate::shapes::*;
use crate::*;

fn thicken(triangles: &[[DVec3; 3]], thickness: f64) -> (Solid, Vec<Repair>) {
    mend_surfaces(vec![soup(triangles)], Some(thickness)).unwrap()
}

#[test]
fn a_sheet_becomes_a_slab_centred_on_it_even_if_it_is_doubled() {
    let sheet = grid([3, 2], |u, v| dvec3(3.0 * u, 2.0 * v, 1.0));
    let other_diagonals = grid([3, 2], |u, v| dvec3(3.0 - 3.0 * u, 2.0 * v, 1.0));
    for back in [Vec::new(), inverted(&sheet), other_diagonals] {
        let (solid, repairs) = thicken(&[&sheet[..], &back].concat(), 0.1);
        assert_volumes(&solid, &[0.6]);
        assert!(solid.centroid().abs_diff_eq(dvec3(1.5, 1.0, 1.0), 1e-12));
        assert!(matches!(repairs.last(), Some(Repair::Thickened { count: 1, .. })), "{repairs:?}");
    }
}

#[test]
fn walls_keep_their_thickness_at_creases_and_corners() {
    let (solid, _) = thicken(&cube(0.0, 1.0)[2..], 0.1);
    assert_volumes_within(&solid, &[1.1 * 1.1 * 1.05 - 0.9 * 0.9 * 0.95], 1e-7);
}

#[test]
fn a_tube_stays_hollow() {
    let (solid, _) = thicken(&inverted(&lathe(6, &[(1.0, 0.0), (1.0, 5.0)])), 0.1);
    assert_volumes_within(&solid, &[6.0 * 5.0 * 0.1], 1e-7);
}

#[test]
fn a_bowl_with_a_narrow_opening_stays_hollow() {
    let (solid, repairs) = thicken(&lathe(48, &meridian()[..15]), 0.01);
    let zone = std::f64::consts::TAU * (1.0 + meridian()[14].1);
    assert_volumes_within(&solid, &[zone * 0.01], 0.01);
    assert!(matches!(repairs[..], [Repair::Thickened { .. }]));
}

#[test]
fn closed_shells_stay_as_they_are() {
    let (solid, repairs) = thicken(&cube(0.0, 1.0)[1..], 0.1);
    assert_volumes(&solid, &[1.0]);
    assert!(matches!(repairs[..], [Repair::Holes { .. }, Repair::ThicknessUnused]));

    let (solid, _) = thicken(&[inverted(&cube(-1.0, 3.0)), grid([1, 1], |u, v| dvec3(u, v, 0.0))].concat(), 0.1);
    assert_volumes(&solid, &[0.1, 27.0]);
}

#[test]
fn sheets_that_touch_at_a_corner_come_apart() {
    let tile = |start: f64| grid([1, 1], move |u, v| dvec3(start + u, start + v, 0.0));
    assert_volumes(&thicken(&[tile(0.0), tile(1.0)].concat(), 0.1).0, &[0.1, 0.1]);
}
