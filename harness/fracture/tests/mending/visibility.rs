//! What a player sees decides a repair, and whether it is a guess. The assets crate's sweep compares depth images too.

use glam::{DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use shatterbench_fracture::{Repair, Solid};

use crate::shapes::*;
use crate::*;

/// The indices of two sides of a [`block`].
const BOTTOM: usize = 2;
const TOP: usize = 3;

fn without(sides: &[usize], block: Triangles) -> Triangles {
    block.chunks(2).enumerate().filter(|(side, _)| !sides.contains(side)).flat_map(|side| side.1.to_vec()).collect()
}

/// Mends a surface for each part, and returns the surfaces of each guess.
fn guesses(parts: &[&[[DVec3; 3]]]) -> (Solid, Vec<Vec<usize>>) {
    let (solid, repairs) = mend_surfaces(parts.iter().map(|part| soup(part)).collect(), None).unwrap();
    (solid, repairs.iter().filter(|repair| repair.is_guess()).map(|repair| repair.surfaces().to_vec()).collect())
}

#[test]
fn a_lid_in_view_is_a_guess_and_a_foot_or_an_end_is_not() {
    let wall = without(&[0, 1, BOTTOM], block([-3.0, 0.0, 0.0], [8.0, 3.0, 0.5]));
    let (cup, leg) = (without(&[TOP], block([0.0, 0.0, 2.0], [1.0; 3])), without(&[TOP], block([0.1; 3], [0.2; 3])));
    assert!(guesses(&[&wall, &leg]).1.is_empty());
    assert_eq!(guesses(&[&wall, &leg, &cup]).1, [[2]]);
}

#[test]
fn a_sheet_and_an_outline_are_guesses_that_name_their_surfaces() {
    let banner = grid([1, 1], |u, v| dvec3(3.0 + u, v, 0.0));
    let (solid, named) = guesses(&[&inverted(&cube(-0.02, 1.04)), &cube(0.0, 1.0), &banner]);
    assert_eq!(named, [[0], [2]]);
    assert_volumes(&solid, &[0.01, 1.0]);
    assert!(!mend_surfaces(vec![soup(&banner)], Some(0.1)).unwrap().1.iter().any(Repair::is_guess));
}

#[test]
fn an_outline_that_is_joined_to_the_rim_of_its_body_is_left_out() {
    let (body, outline) = ([(1.0, 0.0), (1.0, 2.0), (0.0, 2.0)], [(0.0, 2.03), (1.03, 2.03), (1.03, 0.0)]);
    let with_rim = [lathe(8, &body), lathe(8, &[(1.03, 0.0), (1.0, 0.0)])].concat();
    let (solid, named) = guesses(&[&with_rim, &lathe(8, &outline)]);
    assert_volumes(&solid, &[lathe_volume(8, &body)]);
    assert_eq!(named, [[1]]);
}

#[test]
fn the_outline_of_a_sheet_goes_with_the_others() {
    let flag = |z: f64| grid([1, 1], move |u, v| dvec3(3.0 + u, v, z));
    let outline = inverted(&[cube(-0.02, 1.04), flag(0.02)].concat());
    let (solid, _) = guesses(&[&[cube(0.0, 1.0), flag(0.0)].concat(), &outline]);
    assert_volumes(&solid, &[0.01, 1.0]);
}

#[test]
fn no_face_of_a_two_sided_sheet_is_reported_as_turned() {
    let front = grid([3, 3], |u, v| dvec3(u, v, 0.2 * u * u));
    let sides = front.iter().zip(inverted(&front)).enumerate();
    let mixed: Triangles = sides.flat_map(|(n, (&a, b))| if n % 3 == 0 { [b, a] } else { [a, b] }).collect();
    let (solid, repairs) = mend(&mixed);
    assert_eq!(solid.part_count(), 1);
    assert!(!repairs.iter().any(|repair| matches!(repair, Repair::Winding { .. })), "{repairs:?}");
}

#[test]
fn soil_with_a_slight_dip_gets_no_lid() {
    let soil = lathe(12, &[(1.0, 0.0), (0.6, 0.0), (0.0, -0.02)]);
    let (solid, _) = mend(&[&soil[..], &block([-0.1, 0.1, -0.1], [0.2, 20.0, 0.2])].concat());
    assert!(soil.iter().all(|front| solid.triangles().any(|kept| kept == *front)));
}

#[test]
fn small_sheets_that_face_each_other_are_no_outline() {
    let lower = grid([4, 1], |u, v| dvec3(2.0 + 0.3 * u, 0.3 * v, 0.03 * u * u));
    let upper = inverted(&moved(&lower, |at| at + 0.01 * DVec3::Z));
    let (solid, repairs) = mend(&[cube(0.0, 1.0), upper, lower].concat());
    assert_eq!(solid.part_count(), 3, "{repairs:?}");
}

#[test]
fn a_mirrored_part_or_a_full_drawer_is_no_outline() {
    let beside = inverted(&block([0.0, 0.05, 0.0], [4.0, 0.1, 0.1]));
    assert_volumes(&mend(&[block([0.0; 3], [4.0, 0.1, 0.1]), beside].concat()).0, &[0.04, 0.04]);

    let drawer = inverted(&without(&[TOP], cube(0.0, 1.0)));
    let (_, repairs) = mend(&[drawer, cube(0.02, 0.96)].concat());
    assert!(matches!(repairs[..], [Repair::Sheets { count: 1, .. }]), "{repairs:?}");
}

#[test]
fn a_vessel_that_shows_its_inside_stays_open() {
    let (cup, pipe) = ([(0.0, 0.0), (1.0, 0.0), (1.0, 8.0)], [(1.0, 0.0), (1.0, 100.0)]);
    let hat = [(2.0, 0.0), (1.0, 0.0), (1.0, 2.0), (0.0, 2.0)];
    for profile in [&meridian()[..9], &cup, &pipe, &hat] {
        let vessel = inverted(&lathe(24, profile));
        let (solid, repairs) = mend(&vessel);
        assert!(matches!(repairs[..], [Repair::Sheets { count: 1, .. }]), "{repairs:?}");
        assert!(vessel.iter().all(|front| solid.triangles().any(|kept| kept == *front)));
    }
}

#[test]
fn an_open_prop_that_is_inside_out_as_a_whole_is_turned() {
    let post = without(&[BOTTOM], block([0.0; 3], [1.0, 4.0, 1.0]));
    let peg = without(&[0], block([0.8, 2.0, 0.25], [1.0, 0.5, 0.5]));
    assert_volumes(&mend(&inverted(&[post, peg].concat())).0, &[0.25, 4.0]);
}

#[test]
fn a_turned_face_at_the_rim_of_an_open_shell_is_turned_back() {
    let post = without(&[BOTTOM], block([0.0; 3], [1.0, 4.0, 1.0]));
    let (solid, repairs) = mend(&[&inverted(&post[..2]), &post[2..]].concat());
    assert_volumes(&solid, &[4.0]);
    assert!(matches!(repairs[..], [Repair::Holes { .. }, Repair::Winding { count: 2, .. }]), "{repairs:?}");
}

#[test]
fn walls_with_no_foot_that_share_an_end_stay_apart() {
    let wall = |x: f64| without(&[BOTTOM], block([x, 0.0, 0.0], [4.0, 3.0, 0.5]));
    let (solid, repairs) = mend(&[wall(0.0), wall(4.0), wall(8.0)].concat());
    assert_volumes(&solid, &[6.0; 3]);
    assert!(matches!(repairs[..], [Repair::Holes { count: 3, .. }]), "{repairs:?}");
}

#[test]
fn a_front_and_a_back_become_one_slab_with_no_grid() {
    let (solid, _) = mend(&exported(&block([0.0; 3], [1.3, 0.7, 0.075])[8..]));
    assert_volumes_within(&solid, &[1.3 * 0.7 * 0.075], 1e-5);
    assert_eq!(solid.triangle_count(), 12);
}

#[test]
fn loose_boards_are_not_filled_over_what_they_hold() {
    let board = |side: &[[DVec3; 3]]| moved(side, |at| at.lerp(side[0][0].midpoint(side[0][2]), 0.01));
    let boards: Triangles = without(&[TOP], block([0.0; 3], [1.0, 2.0, 1.0])).chunks(2).flat_map(board).collect();
    assert!(mend(&boards).0.volume() > 1.8);
    let volume = mend(&[boards, block([0.05, 1.5, 0.05], [0.9, 0.3, 0.9])].concat()).0.volume();
    assert!(volume < 0.4, "{volume}");
}

#[test]
fn no_leaf_of_a_bush_is_an_outline() {
    let mut random = Pcg64::seed_from_u64(1);
    let mut point = || DVec3::from([(); 3].map(|()| random.random_range(-1.0..1.0)));
    let leaf = |_| {
        let (stem, along, across) = (point(), 0.1 * point(), 0.1 * point());
        quad([stem, stem + along, stem + along + across + 0.02 * point(), stem + across])
    };
    let (solid, repairs) = mend(&(0..1500).flat_map(leaf).collect::<Triangles>());
    assert!(!repairs.iter().any(|repair| matches!(repair, Repair::Outlines { .. })), "{repairs:?}");
    assert_eq!(solid.part_count(), 1500);
}
