//! Parts that touch or overlap break as one solid.

use glam::{DMat3, DQuat, DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use shatterbench_fracture::{Axes, Broken, Pattern, Plane, Recipe};

use crate::shapes::*;
use crate::*;

fn by_voronoi_and_slice(solid: &Solid, recipe: &Recipe) -> [Broken; 2] {
    [solid.voronoi(recipe), solid.slice(recipe)].map(Result::unwrap)
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not {expected}");
}

/// Returns a slab of 4 x 4 x 0.5, with bricks that are sunk into it by half and have no backs.
fn brick_wall() -> Solid {
    let brick = |n: u32| {
        let whole = block([0.2 + 0.9 * f64::from(n % 4), 0.2 + 0.6 * f64::from(n / 4), 0.4], [0.6, 0.3, 0.2]);
        [&whole[..8], &whole[10..]].concat()
    };
    mend(&[block([0.0; 3], [4.0, 4.0, 0.5]), (0..22).flat_map(brick).collect()].concat()).0
}

#[test]
fn two_boxes_that_overlap_weigh_what_the_one_box_that_they_make_does() {
    let (solid, _) = mend(&[block([0.0; 3], [2.0, 1.0, 2.0]), block([0.5, 0.0, 0.0], [2.5, 1.0, 2.0])].concat());
    for (solid, scale) in [(solid.placed(2.0, DVec3::ZERO).unwrap(), 2.0f64), (solid, 1.0)] {
        assert_near(solid.volume(), 6.0 * scale.powi(3), 3e-4);
        assert!(solid.centroid().abs_diff_eq(dvec3(1.5, 0.5, 1.0) * scale, 1e-3));
        let inertia = DMat3::from_diagonal(dvec3(1.0 + 4.0, 9.0 + 4.0, 9.0 + 1.0) * 6.0 / 12.0);
        assert!((solid.inertia() / scale.powi(5)).abs_diff_eq(inertia, 5e-3), "{}", solid.inertia());
    }
}

#[test]
fn each_piece_weighs_what_its_cell_of_the_union_does() {
    let (parts, _) = mend(&[block([0.0; 3], [2.0, 1.0, 2.0]), block([0.5, 0.0, 0.0], [2.5, 1.0, 2.0])].concat());
    let (union, _) = mend(&block([0.0; 3], [3.0, 1.0, 2.0]));
    let mut random = Pcg64::seed_from_u64(1);
    for count in [2, 15, 200] {
        let sites: Vec<DVec3> =
            (0..count).map(|_| DVec3::from([3.0, 1.0, 2.0].map(|side| random.random_range(0.0..side)))).collect();
        let [pieces, cells] = [&parts, &union].map(|solid| solid.voronoi_at(&sites, Axes::XYZ).unwrap().pieces);
        assert_eq!(pieces.len(), cells.len());
        for (piece, cell) in pieces.iter().zip(&cells) {
            assert_near(piece.volume(), cell.volume(), 0.03);
            assert!(piece.centroid().distance(cell.centroid()) < 0.02 * cell.bounds().diagonal());
            assert_eq!(piece.part_count(), 1);
        }
        assert_near(pieces.iter().map(Solid::volume).sum(), parts.volume(), 1e-9);
    }
}

#[test]
fn a_brick_wall_gives_the_pieces_that_are_asked_for_and_they_break_again() {
    let wall = brick_wall();
    assert_near(wall.volume(), 8.0 + 22.0 * 0.6 * 0.3 * 0.1, 3e-4);
    for seed in 0..10 {
        let mut recipe = Recipe::new(15, seed);
        (recipe.hit, recipe.radius) = (Some(dvec3(1.5, 1.5, 0.6)), (seed % 2 == 1).then_some(1.0));
        for broken in by_voronoi_and_slice(&wall, &recipe) {
            assert!((15..=20).contains(&broken.pieces.len()), "{}", broken.pieces.len());
            assert_eq!(broken.rest.is_some(), recipe.radius.is_some());
            let solids: Vec<Solid> = broken.into_solids().collect();
            solids.iter().for_each(assert_closed);
            assert_near(solids.iter().map(Solid::volume).sum(), wall.volume(), 1e-6);
            let again = solids[0].voronoi(&Recipe::new(4, seed)).unwrap().pieces;
            assert_near(again.iter().map(Solid::volume).sum(), solids[0].volume(), 0.01);
        }
    }
}

#[test]
fn a_cut_leaves_the_bricks_on_their_half() {
    let halves = brick_wall().cut(&Plane::new(DVec3::splat(2.2), DVec3::X).unwrap());
    assert_eq!(halves.each_ref().map(Vec::len), [1, 1]);
    assert_eq!(halves[0][0].hulls(0.2, 8).len(), 1);
    assert!((2..=8).contains(&halves[0][0].hulls(0.01, 8).len()));
}

#[test]
fn parts_are_one_if_they_touch_in_any_way_and_two_if_they_do_not() {
    let on_edge = |at: DVec3| DQuat::from_rotation_x(std::f64::consts::FRAC_PI_4) * at;
    let beam = moved(&block([-2.0, -0.5, -0.5], [4.0, 1.0, 1.0]), on_edge);
    let across = |lift: f64| moved(&beam, |at| dvec3(-at.y, at.x, at.z + 2f64.sqrt() + lift));
    let inside = cube(-0.1, 0.2);
    for (other, count) in [(across(1e-4), 1), (across(-0.1), 1), (inside, 1), (across(0.05), 2)] {
        let (solid, _) = mend(&exported(&[beam.clone(), other].concat()));
        assert_eq!(solid.voronoi_at(&[DVec3::ZERO], Axes::XYZ).unwrap().pieces.len(), count);
    }
}

#[test]
fn leaves_ride_on_a_piece_but_solids_that_stand_apart_do_not() {
    let leaf = |n: u32| {
        let at = dvec3(1.02, 0.3 * f64::from(n % 3), 0.1 * f64::from(n / 3));
        [at, at + 0.2 * DVec3::X, at + 0.2 * DVec3::Y]
    };
    let (tree, _) = mend(&[block([0.0; 3], [1.0, 1.0, 6.0]), (0..180).map(leaf).collect()].concat());
    for broken in by_voronoi_and_slice(&tree, &Recipe::new(15, 1)) {
        assert_eq!(broken.pieces.len(), 15);
        assert_eq!(broken.pieces.iter().filter(|piece| piece.volume() > 0.01).count(), 15);
    }
    let (apart, _) = mend(&(0..6).flat_map(|n| cube(5.0 * f64::from(n), 1.0)).collect::<Triangles>());
    assert!(by_voronoi_and_slice(&apart, &Recipe::new(2, 1)).iter().all(|broken| broken.pieces.len() >= 6));
}

#[test]
fn a_crumb_is_fused_to_the_piece_that_it_was_cut_from() {
    // A ring with a deep groove, whose cells often take a corner off the far wall.
    let profile =
        [(1.0, 0.0), (3.0, 0.0), (3.0, 2.0), (2.6, 2.0), (2.6, 0.4), (1.4, 0.4), (1.4, 2.0), (1.0, 2.0), (1.0, 0.0)];
    let (ring, _) = mend(&lathe(12, &profile));
    for seed in 0..30 {
        let mut recipe = Recipe::new(15, seed);
        recipe.pattern = Pattern::Even;
        let Broken { pieces, islands, .. } = ring.voronoi(&recipe).unwrap();
        let crumbs = pieces.iter().filter(|piece| piece.volume() < 0.05 * ring.volume() / 15.0).count();
        assert!(crumbs <= 1 && pieces.len() == 15 + islands, "seed {seed}: {crumbs} crumbs");
        for piece in &pieces {
            // Two shells that only lay against each other would share edges.
            let sides = piece.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            let mut edges: Vec<_> =
                sides.map(|side| side.map(|end| (end * 1e9).round().as_i64vec3().to_array())).collect();
            edges.sort_unstable();
            assert!(edges.is_sorted_by(|a, b| a < b), "seed {seed}");
        }
    }
}

#[test]
fn heaps_of_open_boxes_and_sheets_break_into_closed_pieces_that_add_up() {
    for seed in 0..150 {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut triangles = Triangles::new();
        for _ in 0..random.random_range(1..8) {
            let mut point = |least: f64| DVec3::from([(); 3].map(|()| random.random_range(least..1.0)));
            let (turn, size, place) =
                (DQuat::from_scaled_axis(point(-1.0) * f64::from(seed as u8 % 2)), point(0.05), point(0.0));
            let sides = moved(&block_with(DVec3::ZERO, size, false), |at| turn * at + place);
            triangles.extend(sides.chunks(2).filter(|_| random.random_bool(0.7)).flatten());
        }
        triangles.extend(cube(0.4, 0.1));
        let (solid, _) = mend(&triangles);
        println!("seed {seed}");
        for Broken { pieces, .. } in by_voronoi_and_slice(&solid, &Recipe::new(15, seed)) {
            assert!((15..=30).contains(&pieces.len()));
            pieces.iter().for_each(assert_closed);
            assert!(pieces.iter().all(|piece| piece.volume() > 0.0 && !piece.hulls(0.05, 8).is_empty()));
            assert_near(pieces.iter().map(Solid::volume).sum(), solid.volume(), 1e-3);
        }
    }
}

#[test]
fn slice_cuts_a_table_however_many_cups_stand_over_it() {
    let cup = |n: u32| block([0.5 * f64::from(n % 4), 0.5 * f64::from(n / 4), 0.3], [0.2; 3]);
    let (table, _) = mend(&[block([0.0; 3], [2.0, 2.0, 0.2]), (0..15).flat_map(cup).collect()].concat());
    let pieces = table.slice(&Recipe::new(15, 1)).unwrap().pieces;
    assert!(pieces.len() <= 30 && pieces.iter().all(|piece| piece.volume() < 0.3));
}
