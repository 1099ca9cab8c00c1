use std::f64::consts::TAU;

use glam::{DVec3, dvec3};
use shatterbench_fracture::Repair;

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
    assert_eq!(repairs[0].to_string(), "capped 2 open rims near (0, 0, -0.92388) and (0, 0, 0.98079)");
}

#[test]
fn every_rim_is_capped_however_large() {
    let (cup, pipe) = ([(0.0, 0.0), (1.0, 0.0), (1.0, 8.0)], [(1.0, 0.0), (1.0, 100.0)]);
    let bottle = [(0.0, 0.0), (3.0, 0.0), (3.0, 5.0), (0.5, 6.0), (0.5, 8.0)];
    let (tray, hoop) = ([(0.0, 0.0), (1.0, 0.0), (1.0, 0.01)], [(5.0, 0.0), (6.0, 0.0), (6.0, 1.0), (5.0, 1.0)]);
    let washer = [(5.0, 0.0), (5.0, 1.0), (2.0, 1.0), (2.0, 0.0)];
    for profile in [&meridian()[..9], &cup, &pipe, &bottle, &tray, &hoop, &washer] {
        let closed =
            if profile == hoop || profile == washer { [profile, &profile[..1]].concat() } else { profile.into() };
        for sides in [24, 200] {
            let (solid, repairs) = mend(&exported(&lathe(sides, profile)));
            assert_volumes_within(&solid, &[lathe_volume(sides, &closed)], 1e-4);
            assert!(matches!(repairs[0], Repair::Capped { .. }) && repairs[0].was_open(), "{repairs:?}");
        }
    }
}

#[test]
fn a_cap_leaves_a_window_open() {
    let (solid, _) = mend(&lathe(24, &[(5.0, 0.0), (5.0, 1.0), (2.0, 1.0), (2.0, 0.0)]));
    let nearest = solid.triangles().map(|[a, b, c]| ((a + b + c) / 3.0).truncate().length()).fold(f64::MAX, f64::min);
    assert!(nearest > 1.9, "a face lies {nearest} from the middle");
}

#[test]
fn a_rim_in_no_plane_gets_the_faces_that_were_deleted() {
    // A wall without its foot and ends, also with a long rim; and a beam without its foot and back.
    for cells in [1, 40] {
        let side = |at: &dyn Fn(f64, f64) -> DVec3| grid([cells, cells], at);
        let wall = [
            side(&|u, v| dvec3(4.0 * u, 3.0 * v, 0.5)),
            side(&|u, v| dvec3(4.0 * v, 3.0 * u, 0.0)),
            side(&|u, v| dvec3(4.0 * v, 3.0, 0.5 * u)),
        ];
        assert_volumes_within(&mend(&exported(&wall.concat())).0, &[6.0], 1e-5);
    }
    let beam = block([0.0; 3], [10.0, 1.0, 1.0]);
    assert_volumes(&mend(&[&beam[..4], &beam[6..8], &beam[10..]].concat()).0, &[10.0]);
}

#[test]
fn a_brim_gets_a_thickness_under_its_crown() {
    for hat in [[(2.0, 0.0), (1.0, 0.0), (1.0, 2.0), (0.0, 2.0)], [(2.0, 0.0), (0.2, 0.0), (0.2, 1.0), (0.0, 1.0)]] {
        let (solid, repairs) = mend(&lathe(24, &hat));
        assert!(repairs.iter().any(Repair::is_guess));
        let brim = -solid.bounds().min.z;
        assert!((0.03..0.06).contains(&brim), "{brim}");
        assert_volumes(&solid, &[lathe_volume(24, &hat) + disc(24, 2.0) * brim]);
    }
}

#[test]
fn doorways_with_no_reveals_stay_open_and_lost_faces_do_not() {
    for (gaps, volume) in [(&[6, 8][..], 1.3), (&[6], 1.5)] {
        let face = |z: f64| -> Triangles {
            let cells = grid([5, 3], |u, v| dvec3(5.0 * u, 3.0 * v, z));
            cells
                .chunks(2)
                .enumerate()
                .filter(|(cell, _)| !gaps.contains(cell))
                .flat_map(|cell| cell.1.to_vec())
                .collect()
        };
        let wall = [block([0.0; 3], [5.0, 3.0, 0.1])[..8].to_vec(), inverted(&face(0.0)), face(0.1)].concat();
        assert_volumes(&mend(&wall).0, &[volume]);
    }
}

#[test]
fn what_is_meant_to_be_seen_from_inside_is_not_filled() {
    let room = inverted(&block([0.0; 3], [5.0, 5.0, 3.0])[..10]);
    let (solid, _) = mend(&[room, cube(1.0, 1.0)].concat());
    // Every point of the room is a corner, where a wall is thinner than the default by the root of 2 or of 3.
    let [least, most] = [3f64, 2.0].map(|faces| 1.0 + 0.01 * 85f64.powf(1.5) / faces.sqrt());
    assert!((least..most).contains(&solid.volume()) && solid.bounds().min.x < 0.0, "{}", solid.volume());

    let cup = lathe(24, &[(0.0, 0.0), (1.0, 0.0), (1.0, 2.0)]);
    assert!(mend(&[inverted(&cup), cup].concat()).0.volume() < 0.7);
}

#[test]
fn a_sheet_does_not_grow_through_its_own_back() {
    let side = |z: f64| grid([2, 2], move |u, v| dvec3(2.0 * u, 2.0 * v, z));
    let bounds = mend(&[side(0.001), inverted(&side(0.0))].concat()).0.bounds();
    assert_eq!((bounds.min.z, bounds.max.z), (0.0, 0.001));

    let cloth = |u: f64, v: f64| dvec3(u, v, 0.03 * (7.0 * u + 3.0 * v * v).sin());
    let (solid, _) = mend(&[grid([4, 4], cloth), grid([4, 4], |u, v| cloth(1.0 - u, v))].concat());
    assert_volumes_within(&solid, &[0.01], 0.05);
}

#[test]
fn a_sheet_gets_the_default_thickness_behind_it_however_it_is_bent() {
    let flat = |u: f64, v: f64| dvec3(u, 4.0 * v, 0.0);
    let sheets = [
        grid([4, 4], flat),
        grid([16, 4], |u, v| flat(u.sin(), v).with_z(u.cos())),
        grid([32, 8], |u, v| flat(u, v).with_z(0.08 * (3.0 * TAU * u).sin())),
        grid([32, 32], |u, v| flat(u, v).with_z(0.1 * (TAU * u).sin() * (4.0 * TAU * v).sin())),
        lathe(24, &[(1.0, 0.0), (1.0, 0.3)]),
    ];
    for sheet in sheets {
        let area: f64 = sheet.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        let (solid, repairs) = mend(&sheet);
        assert_volumes_within(&solid, &[0.01 * area.powf(1.5)], 0.03);
        assert!(matches!(repairs[0], Repair::Sheets { count: 1, .. }), "{repairs:?}");
        assert!(sheet.iter().all(|front| solid.triangles().any(|kept| kept == *front)));
    }
}

#[test]
fn a_decal_a_fin_and_a_loose_leaf_are_all_kept() {
    let leaf = vec![[dvec3(2.0, 0.0, 0.0), dvec3(2.1, 0.0, 0.0), dvec3(2.0, 0.1, 0.0)]];
    let fin = |tip: f64| vec![[DVec3::ZERO, DVec3::X, dvec3(0.5, tip, tip)]];
    let decal = grid([1, 1], |u, v| dvec3(0.5 * u, 0.5 * v, 1.001));
    for extra in [leaf, fin(-0.1), fin(0.1), inverted(&fin(0.1)), fin(0.9), decal] {
        let (solid, repairs) = mend(&[extra.clone(), cube(0.0, 1.0)].concat());
        assert!((solid.volume() - 1.0).abs() < 5e-4, "{}", solid.volume());
        assert!(extra.iter().all(|front| solid.triangles().any(|kept| kept == *front)));
        assert!(matches!(repairs[..], [Repair::Sheets { count: 1, .. }]), "{repairs:?}");
    }
}

#[test]
fn mirrored_halves_with_a_gap_between_them_are_each_closed() {
    let profile = &meridian()[..9];
    let half = lathe(24, profile);
    let (solid, _) = mend(&[inverted(&moved(&half, |at| at.with_z(0.01 - at.z))), half].concat());
    assert_volumes(&solid, &[lathe_volume(24, profile); 2]);
}

fn is_filling(repair: &Repair) -> bool {
    matches!(repair, Repair::Filled | Repair::FilledInView { .. })
}

#[test]
fn what_loose_boards_enclose_together_is_filled() {
    let board = |side: &[[DVec3; 3]]| {
        let middle = side[0][0].midpoint(side[0][2]);
        moved(side, |at| middle + (at - middle) * 0.99)
    };
    let boards: Triangles = block([0.0; 3], [1.0, 2.0, 3.0]).chunks(2).flat_map(board).collect();
    let front_and_back = block([0.0; 3], [4.0, 3.0, 0.2])[8..].to_vec();
    let under_an_awning = [boards.clone(), grid([1, 1], |u, v| dvec3(20.0 * u, 20.0 * v, 9.0))].concat();
    for (triangles, volume) in [(boards, 6.0), (front_and_back, 2.4), (under_an_awning, 86.0)] {
        let (solid, repairs) = mend(&triangles);
        assert!(
            (solid.volume() / volume - 1.0).abs() * volume < 0.05 * volume.min(6.0),
            "{} is not {volume}",
            solid.volume()
        );
        assert!(repairs.iter().any(is_filling));
    }
}

#[test]
fn the_air_among_leaves_is_not_filled() {
    let leaf = |n: u32| {
        let way = DVec3::from([0.819, 0.671, 0.549].map(|step| (step * f64::from(n)).fract() - 0.5)).normalize();
        let (across, up) = way.any_orthonormal_pair();
        [way, way + 0.4 * across, way + 0.4 * up]
    };
    assert!(!mend(&(1..100).map(leaf).collect::<Triangles>()).1.iter().any(is_filling));
}
