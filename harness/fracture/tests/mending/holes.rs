use glam::{DVec3, dvec3};
use shatterbench_fracture::{MeshError, Repair};

use crate::shapes::*;
use crate::*;

#[test]
fn a_missing_triangle_is_put_back_even_in_a_slab() {
    for (missing, depth) in (0..12).flat_map(|missing| [(missing, 1.0), (missing, 0.01)]) {
        let mut triangles = block([0.0; 3], [1.0, 1.0, depth]);
        triangles.remove(missing);
        let (solid, repairs) = mend(&triangles);
        assert_volumes(&solid, &[depth]);
        assert!(matches!(repairs[..], [Repair::Holes { count: 1, .. }]) && repairs[0].was_open());
    }
}

#[test]
fn holes_that_meet_at_a_corner_are_each_closed() {
    let mut triangles = cube(0.0, 4.0);
    triangles.drain(10..);
    let top = grid([4, 4], |u, v| dvec3(4.0 * u, 4.0 * v, 4.0));
    triangles.extend(top.chunks(2).enumerate().filter(|(cell, _)| ![5, 10].contains(cell)).flat_map(|cell| cell.1));
    let (solid, repairs) = mend(&triangles);
    assert_volumes(&solid, &[64.0]);
    assert!(matches!(repairs[..], [Repair::Cracks { .. }, Repair::Holes { count: 2, .. }]), "{repairs:?}");
}

#[test]
fn a_ball_without_its_poles_is_closed() {
    let profile = &meridian()[2..16];
    let (solid, repairs) = mend(&lathe(24, profile));
    assert_volumes(&solid, &[lathe_volume(24, profile)]);
    assert_eq!(repairs[0].to_string(), "closed 2 small holes near (0, 0, -0.92388) and (0, 0, 0.98079)");
}

#[test]
fn sheets_and_vessels_do_not_become_lumps() {
    let cases = [
        (grid([4, 4], |u, v| dvec3(u, v, 0.0)), 16, 1),
        (cube(0.0, 1.0)[2..].to_vec(), 4, 1),
        (lathe(24, &meridian()[..9]), 24, 1),
        (lathe(24, &[(0.0, 0.0), (1.0, 0.0), (1.0, 8.0)]), 24, 1),
        (lathe(24, &[(1.0, 0.0), (1.0, 100.0)]), 48, 2),
        (lathe(24, &[(0.0, 0.0), (3.0, 0.0), (3.0, 5.0), (0.5, 6.0), (0.5, 8.0)]), 24, 1),
    ];
    for (triangles, open_edges, rims) in cases {
        let error = refusal(&triangles);
        assert!(
            matches!(error, MeshError::Open { edges, holes, .. } if (edges, holes) == (open_edges, rims)),
            "{error}"
        );
        assert!(error.help().starts_with("give it a thickness"));
    }
}

#[test]
fn a_rim_in_or_on_another_part_is_closed() {
    let body = block([-3.0, -3.0, 0.0], [6.0; 3]);
    let (dome, spout) = (&meridian()[..9], &[(0.2, -4.0), (0.2, -3.0), (1.0, 0.5)][..]);
    for (profile, lift) in [(dome, 0.0), (dome, 0.2), (dome, -0.05), (spout, 0.0)] {
        let (solid, repairs) = mend(&[body.clone(), moved(&lathe(24, profile), |at| at + DVec3::Z * lift)].concat());
        assert_volumes(&solid, &[lathe_volume(24, profile), 216.0]);
        assert!(matches!(repairs.last(), Some(Repair::SeatedRims { count: 1, .. })), "{repairs:?}");
    }
    let afar = moved(&lathe(24, dome), |at| at - DVec3::Z);
    assert!(matches!(refusal(&[body, afar].concat()), MeshError::Open { .. }));
}

#[test]
fn scraps_beside_a_solid_are_dropped() {
    let loose = vec![[dvec3(2.0, 0.0, 0.0), dvec3(2.1, 0.0, 0.0), dvec3(2.0, 0.1, 0.0)]];
    let fin = |tip: f64| vec![[DVec3::ZERO, DVec3::X, dvec3(0.5, tip, tip)]];
    for scrap in [loose, fin(-0.1), fin(0.1), inverted(&fin(0.1)), fin(0.9)] {
        let (solid, repairs) = mend(&[scrap, cube(0.0, 1.0)].concat());
        assert_volumes(&solid, &[1.0]);
        assert!(matches!(repairs[..], [Repair::Scraps { count: 1, .. }]), "{repairs:?}");
    }
}

#[test]
fn a_large_sheet_or_many_small_ones_beside_a_solid_are_refused() {
    let leaf = |n: u32| [DVec3::ZERO, DVec3::X, DVec3::Y].map(|at| 0.2 * at + DVec3::Z * f64::from(n + 2));
    for sheets in [grid([1, 1], |u, v| dvec3(u, v, 2.0)), (0..50).map(leaf).collect()] {
        assert!(matches!(refusal(&[cube(0.0, 1.0), sheets].concat()), MeshError::Open { .. }));
    }
}

#[test]
fn mirrored_halves_with_a_gap_between_them_are_each_closed() {
    let profile = &meridian()[..9];
    let half = lathe(24, profile);
    let (solid, _) = mend(&[inverted(&moved(&half, |at| at.with_z(0.01 - at.z))), half].concat());
    assert_volumes(&solid, &[lathe_volume(24, profile); 2]);
}

#[test]
fn a_decal_is_dropped() {
    let (solid, repairs) = mend(&[cube(0.0, 1.0), grid([1, 1], |u, v| dvec3(0.5 * u, 0.5 * v, 1.001))].concat());
    assert_volumes(&solid, &[1.0]);
    assert!(matches!(repairs[..], [Repair::Scraps { count: 1, .. }]), "{repairs:?}");
}
