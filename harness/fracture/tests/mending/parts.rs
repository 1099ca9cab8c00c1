use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};
use shatterbench_fracture::Repair;

use crate::shapes::*;
use crate::*;

#[test]
fn inward_and_mixed_windings_are_turned() {
    for turned in [1, 6, 11, 12] {
        let whole = cube(0.0, 2.0);
        let (solid, repairs) = mend(&[&inverted(&whole[..turned]), &whole[turned..]].concat());
        assert_volumes(&solid, &[8.0]);
        assert!(matches!(repairs[..], [Repair::Winding { count, .. }] if count == turned));
    }
}

#[test]
fn a_shell_wound_against_the_one_round_it_is_a_cavity_even_in_an_inverted_file() {
    let nested = [cube(2.0, 1.0), inverted(&cube(1.0, 3.0)), cube(0.0, 5.0), inverted(&cube(2.25, 0.5))].concat();
    for triangles in [inverted(&nested), nested] {
        assert_volumes(&mend(&triangles).0, &[1.0 - 0.125, 125.0 - 27.0]);
    }
}

#[test]
fn other_shells_inside_or_overlapping_are_parts() {
    let poking = block([1.0, 1.0, 1.0], [1.0, 1.0, 4.0]);
    for (other, volume) in [(cube(1.0, 1.0), 1.0), (inverted(&poking), 4.0), (poking, 4.0)] {
        let (solid, repairs) = mend(&[cube(0.0, 3.0), other].concat());
        assert_volumes(&solid, &[volume, 27.0]);
        assert!(repairs.iter().all(|repair| matches!(repair, Repair::Winding { .. })));
    }
}

#[test]
fn an_inverted_shell_in_the_hollow_of_a_ring_is_no_cavity() {
    let profile = [(2.0, -1.0), (3.0, -1.0), (3.0, 1.0), (2.0, 1.0), (2.0, -1.0)];
    let (solid, _) = mend(&[lathe(12, &profile), inverted(&cube(-0.5, 1.0))].concat());
    assert_volumes(&solid, &[1.0, lathe_volume(12, &profile)]);
}

#[test]
fn solids_that_touch_come_apart() {
    for is_crossed in [false, true] {
        for place in [dvec3(1.0, 0.0, 0.0), dvec3(1.0, 1.0, 0.0), DVec3::ONE] {
            let (first, second) = (cube(0.0, 1.0), block_with(place, dvec3(2.0, 1.0, 1.0), is_crossed));
            let both = [&first[..], &second].concat();
            assert_eq!(mend(&both).1, []);
            for triangles in [exported(&both), inverted(&both), [first, inverted(&second)].concat(), both] {
                assert_volumes_within(&mend(&triangles).0, &[1.0, 2.0], 1e-6);
            }
        }
    }
}

#[test]
fn solids_that_overlap_and_share_corners_come_apart() {
    let long = block([0.0; 3], [3.0, 1.0, 1.0]);
    for other in [block([0.0; 3], [1.0, 2.0, 1.0]), block([0.0; 3], [2.0, 1.0, 1.0])] {
        assert_volumes(&mend(&[&long[..], &other].concat()).0, &[2.0, 3.0]);
    }
}

#[test]
fn a_solid_that_touches_itself_along_an_edge_stays_one() {
    // Two slabs, joined by two cubes that share only an upright edge.
    let mut cells = vec![[0, 0, 1], [1, 1, 1]];
    cells.extend((0..8).map(|n| [n & 1, n >> 1 & 1, n >> 2 << 1]));
    let sides: Triangles = cells.iter().flat_map(|cell| block(cell.map(f64::from), [1.0; 3])).collect();
    let is_wall = |[a, b, c]: &[DVec3; 3]| {
        sides.iter().filter(|other| other.contains(a) && other.contains(b) && other.contains(c)).count() > 1
    };
    let outside: Triangles = sides.iter().copied().filter(|side| !is_wall(side)).collect();
    let (solid, repairs) = mend(&outside);
    assert_volumes(&solid, &[10.0]);
    assert_eq!(repairs, []);
}

#[test]
fn a_single_inner_wall_adds_nothing() {
    let (solid, _) = mend(&[&cube(0.0, 1.0)[..], &block([1.0, 0.0, 0.0], [1.0; 3])[2..]].concat());
    assert!((solid.volume() - 2.0).abs() < 1e-4, "{}", solid.volume());
}

#[test]
fn a_mobius_strip_is_cut_open_and_named() {
    let strip = grid([20, 1], |u, v| {
        let radius = 3.0 + (v - 0.5) * (PI * u).cos();
        dvec3(radius * (TAU * u).cos(), radius * (TAU * u).sin(), (v - 0.5) * (PI * u).sin())
    });
    let (solid, repairs) = mend(&strip);
    assert_volumes_within(&solid, &[0.01 * (3.0 * TAU).powf(1.5)], 0.05);
    assert!(repairs[0].to_string().starts_with("cut a non-orientable surface open along 1 edge"), "{repairs:?}");
}

#[test]
fn a_shell_that_passes_through_itself_gets_a_warning() {
    // A tube along a figure of eight, whose two strands miss each other by `lift`.
    let eight = |lift: f64| {
        grid([61, 7], |u, v| {
            let (t, turn) = (TAU * u.fract(), TAU * v.fract());
            let ahead = dvec3(t.cos(), (2.0 * t).cos(), 0.0).normalize();
            let centre = dvec3(4.0 * t.sin(), 2.0 * (2.0 * t).sin(), lift * t.cos());
            centre + 0.3 * (DVec3::Z.cross(ahead) * turn.sin() + DVec3::Z * turn.cos())
        })
    };
    let crossings = |lift| {
        mend(&eight(lift)).1.into_iter().find_map(|repair| match repair {
            Repair::SelfIntersection { places, .. } => Some(places),
            _ => None,
        })
    };
    assert!(crossings(0.1).unwrap()[0].length() < 0.6);
    assert_eq!(crossings(0.4), None);
}

#[test]
fn a_crossing_is_found_among_long_thin_triangles() {
    // A rod with a dent in its bottom, which may reach through its top.
    for (dent, crosses) in [(2.9, false), (3.1, true)] {
        let (_, repairs) = mend(&exported(&lathe(1000, &[(0.0, dent), (1.0, 0.0), (1.0, 3.0), (0.0, 3.0)])));
        assert_eq!(matches!(repairs[..], [Repair::SelfIntersection { .. }]), crosses);
    }
}

fn passes_through_itself(triangles: &[[DVec3; 3]]) -> bool {
    mend(triangles).1.iter().any(|repair| matches!(repair, Repair::SelfIntersection { .. }))
}

/// Returns a drum whose wall has a pleat: it runs out by `reach` in `steps` rows of faces, and comes back `drop` lower
/// down. With no drop the pleat is a fin, and with one its two sides have crossed.
fn pleated(reach: f64, steps: u32, drop: f64) -> Triangles {
    let out = (0..=steps).map(|step| (1.0 + reach * f64::from(step) / f64::from(steps), 1.0));
    let back = (0..steps).rev().map(|step| (1.0 + reach * (f64::from(step) + 0.5) / f64::from(steps), 1.0 - drop));
    let profile = [(0.0, 0.0), (1.0, 0.0)].into_iter().chain(out).chain(back).chain([(0.9, 1.0), (0.0, 2.0)]);
    lathe(12, &profile.collect::<Vec<_>>())
}

#[test]
fn a_fin_is_a_fault_however_finely_it_is_divided_but_a_folded_sliver_is_none() {
    let with_fin = |reach: f64, steps: u32| passes_through_itself(&pleated(reach, steps, 0.0));
    assert!(with_fin(0.3, 1) && with_fin(0.3, 100));
    assert!(!with_fin(0.003, 1) && !with_fin(1e-4, 2));
}

#[test]
fn faces_that_cross_by_a_hair_are_no_fault() {
    assert!(passes_through_itself(&exported(&pleated(1.0, 2, 0.02))));
    assert!(!passes_through_itself(&exported(&pleated(1.0, 2, 2e-4))));
}
