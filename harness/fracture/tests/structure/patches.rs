//! Contact patches, against areas and second moments from formulas.

use shatterbench_fracture::structure::{DQuat, Patch};
use shatterbench_fracture::{DVec2, DVec3};

use crate::bodies::{Triangles, cells, cuboid, ground};

/// Finds a patch with the gap and the overlap that suit a modular kit.
fn kit_patch(first: &[[DVec3; 3]], second: &[[DVec3; 3]]) -> Option<Patch> {
    Patch::between(first, second, 0.02, 0.15)
}

fn mapped(triangles: &[[DVec3; 3]], map: impl Fn(DVec3) -> DVec3) -> Triangles {
    triangles.iter().map(|triangle| triangle.map(&map)).collect()
}

#[test]
fn boxes_face_to_face_share_a_rectangle_however_they_are_turned() {
    let (turn, shift) = (DQuat::from_scaled_axis(DVec3::new(0.3, 1.1, -0.6)), DVec3::new(40.0, -7.0, 3.0));
    let place = |min, max| mapped(&cuboid(min, max), |point| turn * point + shift);
    for gap in [0.0, 0.01, -0.01] {
        let (below, above) = (place([0.0; 3], [4.0, 1.0, 1.0]), place([1.0, 1.0 + gap, 0.5], [5.0, 2.0, 2.0]));
        let patch = kit_patch(&below, &above).unwrap();
        assert!((patch.area - 1.5).abs() < 1e-9, "{patch:?}");
        assert!(patch.centre.distance(turn * DVec3::new(2.5, 1.0 + gap / 2.0, 0.75) + shift) < 1e-9);
        assert!(patch.normal.distance(turn * DVec3::Y) < 1e-9);
        assert!(patch.second_moments.distance(DVec2::new(0.5 * 27.0, 3.0 * 0.125) / 12.0) < 1e-9);
        assert!(patch.extent().distance(DVec2::new(3.0, 0.5)) < 1e-9);
        assert!(kit_patch(&above, &below).unwrap().normal.distance(patch.flipped().normal) < 1e-9);
    }
}

#[test]
fn boxes_that_meet_at_an_edge_or_a_corner_or_not_at_all_have_no_patch() {
    let brick = cuboid([0.0; 3], [0.1; 3]);
    for min in [[0.1, 0.1, 0.0], [0.1, 0.1, 0.1], [0.0, 0.13, 0.0]] {
        assert_eq!(kit_patch(&brick, &cuboid(min, min.map(|it| it + 0.1))), None, "{min:?}");
    }
    for nothing in [Vec::new(), vec![[DVec3::ZERO; 3]], vec![[DVec3::NAN; 3]], vec![[DVec3::INFINITY; 3]]] {
        assert_eq!(kit_patch(&brick, &nothing), None);
    }
}

#[test]
fn voronoi_siblings_share_exactly_their_common_face() {
    for (size, seed) in [([1.0; 3], 1), ([0.3; 3], 2), ([2.0, 1.0, 0.02], 3)] {
        let pieces = cells([0.0; 3], size, 30, seed);
        for (index, piece) in pieces.iter().enumerate() {
            for other in &pieces[index + 1..] {
                let is_shared =
                    |corner: &DVec3| other.triangles.as_flattened().iter().any(|it| it.distance(*corner) < 1e-9);
                let face = piece.triangles.iter().filter(|triangle| triangle.iter().all(is_shared));
                let expected = face.map(|&[a, b, c]| (b - a).cross(c - a) / 2.0).sum::<DVec3>();
                if expected.length() > 1e-4 {
                    let patch = kit_patch(&piece.triangles, &other.triangles).unwrap();
                    assert!((patch.area * patch.normal).distance(expected) < 1e-6, "{patch:?} against {expected}");
                }
            }
        }
    }
}

#[test]
fn thin_plates_touch_by_their_near_faces_only() {
    let patch = kit_patch(&cuboid([0.0; 3], [1.0, 0.01, 2.0]), &cuboid([0.0, 0.01, 0.0], [1.0, 0.02, 2.0])).unwrap();
    assert!((patch.area - 2.0).abs() < 1e-9 && patch.normal.distance(DVec3::Y) < 1e-9, "{patch:?}");
}

#[test]
fn a_beam_pushed_into_a_wall_touches_by_its_cross_section() {
    for thickness in [1.0, 0.05] {
        let wall = cuboid([-thickness, -2.0, -2.0], [0.0, 2.0, 2.0]);
        let patch = kit_patch(&cuboid([-0.1, 0.0, 0.0], [3.0, 0.3, 0.2]), &wall).unwrap();
        assert!((patch.area - 0.06).abs() < 1e-9 && patch.normal.distance(DVec3::NEG_X) < 1e-9, "{patch:?}");
    }
}

#[test]
fn a_box_stands_on_one_open_quad() {
    let quad = Vec::from_iter(ground().into_iter().filter(|triangle| triangle.iter().all(|corner| corner.y == 0.0)));
    let patch = kit_patch(&cuboid([-1.0, -0.05, -1.0], [1.0, 3.0, 0.5]), &quad).unwrap();
    assert!((patch.area - 3.0).abs() < 1e-9 && patch.normal.distance(DVec3::NEG_Y) < 1e-9, "{patch:?}");
}

#[test]
fn two_legs_make_one_patch_with_the_second_moment_of_both() {
    let legs = [cuboid([-1.1, 0.0, 0.0], [-0.9, 1.0, 0.1]), cuboid([0.9, 0.0, 0.0], [1.1, 1.0, 0.1])].concat();
    let patch = kit_patch(&legs, &ground()).unwrap();
    assert!((patch.area - 0.04).abs() < 1e-9);
    assert!((patch.second_moments.x - 0.04 * (1.0 + 0.04 / 12.0)).abs() < 1e-9, "{patch:?}");
}

#[test]
fn bricks_that_stand_out_of_a_wall_are_not_counted_twice() {
    let bricks = [0.0, 0.5].map(|x| cuboid([x, 0.0, -0.1], [x + 0.5, 0.25, 0.01]));
    let wall = [cuboid([0.0, 0.0, -0.5], [1.0, 1.0, 0.0]), bricks.concat()].concat();
    let panel = cuboid([0.0, 0.0, 0.01], [1.0, 1.0, 0.5]);
    assert!((kit_patch(&wall, &panel).unwrap().area - 1.0).abs() < 1e-9);
    assert!((Patch::between(&wall, &panel, 0.005, 0.0).unwrap().area - 0.25).abs() < 1e-9);
}

#[test]
fn a_flipped_patch_keeps_its_corners_in_place_and_counter_clockwise() {
    let corners = [DVec3::ZERO, 3.0 * DVec3::X, DVec3::Z];
    let patch = kit_patch(&[corners], &ground()).unwrap().flipped();
    let placed = patch.outline.map(|it| patch.centre + it.x * patch.axis + it.y * patch.normal.cross(patch.axis));
    assert!(placed.iter().all(|point| corners.iter().any(|corner| corner.distance(*point) < 1e-9)));
    let double_area: f64 = (0..8).map(|point| patch.outline[point].perp_dot(patch.outline[(point + 1) % 8])).sum();
    assert!((double_area - 3.0).abs() < 1e-9);
}

#[test]
fn dense_bumpy_surfaces_touch_over_their_whole_plan() {
    // Each sheet is a metre square of 7,200 triangles, with bumps of up to 4 mm.
    let sheet = |height: f64, waves: f64| -> Triangles {
        let at = |[x, z]: [u32; 2]| {
            let (x, z) = (f64::from(x) / 60.0, f64::from(z) / 60.0);
            DVec3::new(x, height + 0.004 * (waves * x).sin() * (waves * z).cos(), z)
        };
        let quad = |[x, z]: [u32; 2]| [[[x, z], [x, z + 1], [x + 1, z + 1]], [[x, z], [x + 1, z + 1], [x + 1, z]]];
        (0..3600).flat_map(|index| quad([index % 60, index / 60])).map(|triangle| triangle.map(at)).collect()
    };
    let underside = Vec::from_iter(sheet(0.003, 31.0).into_iter().map(|[a, b, c]| [a, c, b]));
    let patch = kit_patch(&sheet(0.0, 20.0), &underside).unwrap();
    assert!((patch.area - 1.0).abs() < 0.02 && patch.normal.distance(DVec3::Y) < 0.01, "{patch:?}");
}
