use glam::{DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use shatterbench_fracture::Repair;

use crate::shapes::*;
use crate::*;

#[test]
fn unshared_vertices_need_no_repair() {
    let (solid, repairs) = mend(&block([-0.0, 0.0, 0.0], [1.0, 2.0, 3.0]));
    assert_volumes(&solid, &[6.0]);
    assert_eq!(repairs, []);
}

#[test]
fn a_closed_mesh_keeps_features_finer_than_a_seam() {
    let profile = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (1.0 - 1e-5, 1.0 + 1e-5), (0.0, 1.0 + 1e-5)];
    let (solid, repairs) = mend(&lathe(8, &profile));
    assert_volumes(&solid, &[lathe_volume(8, &profile)]);
    assert_eq!(repairs, []);
}

#[test]
fn seams_close_at_any_scale_and_wherever_they_lie() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    for round in 0..200 {
        let (side, start) = (10f64.powi(round % 7 - 3), random.random_range(-1.0..1.0));
        let jitter = |point| point + DVec3::from([(); 3].map(|()| random.random_range(-4e-6..4e-6))) * side;
        let (solid, repairs) = mend(&moved(&cube(start * side, side), jitter));
        assert_volumes_within(&solid, &[side.powi(3)], 1e-4);
        assert!(matches!(repairs[..], [Repair::Seams { .. }]) && repairs[0].was_open(), "{repairs:?}");
    }
}

#[test]
fn collapsed_triangles_are_dropped() {
    let (solid, repairs) = mend(&[cube(0.0, 1.0), vec![[DVec3::ZERO, DVec3::X, DVec3::X], [DVec3::ONE; 3]]].concat());
    assert_volumes(&solid, &[1.0]);
    assert!(matches!(repairs[..], [Repair::Degenerate { count: 2, .. }]) && !repairs[0].was_open());
}

#[test]
fn repeated_triangles_are_dropped_whichever_way_they_face() {
    let whole = cube(0.0, 1.0);
    let extras = [&whole[..1], &whole[..5], &whole[..]];
    for extra in extras.into_iter().flat_map(|extra| [extra.to_vec(), inverted(extra), extra.repeat(2)]) {
        let (solid, repairs) = mend(&[&whole[..], &extra].concat());
        assert_volumes(&solid, &[1.0]);
        assert!(matches!(repairs[..], [Repair::Duplicates { count, .. }] if count == extra.len()), "{repairs:?}");
    }
}

#[test]
fn a_back_with_other_diagonals_is_dropped() {
    let other = |side: &[[DVec3; 3]]| quad([side[0][1], side[0][0], side[1][2], side[0][2]]);
    let back = cube(0.0, 1.0).chunks(2).flat_map(other).collect();
    let (solid, repairs) = mend(&[cube(0.0, 1.0), back].concat());
    assert_volumes(&solid, &[1.0]);
    assert!(matches!(repairs[..], [Repair::Duplicates { count: 12, .. }]), "{repairs:?}");
}

#[test]
fn t_junctions_are_closed() {
    let mut triangles = cube(0.0, 1.0);
    triangles.drain(8..);
    triangles.extend(grid([3, 5], |u, v| dvec3(u, v, 1.0)));
    triangles.extend(grid([2, 7], |u, v| dvec3(v, u, 0.0)));
    let (solid, repairs) = mend(&exported(&triangles));
    assert_volumes_within(&solid, &[1.0], 1e-6);
    assert!(matches!(repairs[..], [Repair::Cracks { count: 26, .. }]), "{repairs:?}");
}

#[test]
fn a_triangle_of_no_area_that_closes_the_mesh_stays() {
    let mut triangles = cube(0.0, 1.0);
    let [a, b, c] = triangles.remove(0);
    let middle = a.midpoint(b);
    triangles.extend([[a, middle, c], [middle, b, c], [a, b, middle]]);
    let (solid, repairs) = mend(&triangles);
    assert_volumes(&solid, &[1.0]);
    assert_eq!(repairs, []);
}
