//! Pieces that are spoiled on purpose, each of which the checker must notice.

use shatterbench_fracture::{DVec3, Hull, Recipe, Solid, Surface, Vec3};

use crate::checker::measures::{deepest_fold, is_edge_manifold, open_edges};
use crate::checker::{Tally, Whole};

pub(crate) const TESTS: [(&str, fn()); 8] = [
    ("a_missing_triangle_fails", a_missing_triangle_fails),
    ("a_piece_inside_out_fails", a_piece_inside_out_fails),
    ("a_little_extra_volume_fails", a_little_extra_volume_fails),
    ("a_folded_cap_fails", a_folded_cap_fails),
    ("only_an_outline_that_crosses_itself_excuses_a_fold", only_an_outline_that_crosses_itself_excuses_a_fold),
    ("a_spoiled_hull_fails", a_spoiled_hull_fails),
    ("a_short_count_fails", a_short_count_fails),
    ("cubes_that_share_an_edge_are_closed_but_counted", cubes_that_share_an_edge_are_closed_but_counted),
];

/// Halves a cube, spoils the first half, and returns the faults that the checks before and after export find.
fn faults(spoil: impl FnOnce(&mut Vec<Surface>)) -> [String; 2] {
    let cube = Solid::cuboid(DVec3::ONE).unwrap();
    let mut halves: Vec<_> = cube.slice(&Recipe::new(2, 1)).unwrap().pieces.iter().map(Solid::surfaces).collect();
    spoil(&mut halves[0]);
    let (mut tally, whole) = (Tally::default(), Whole::of(&cube));
    [tally.check_pieces(&halves, &whole), tally.check_exported(&halves, &whole)]
        .map(|verdict| verdict.err().unwrap_or_default())
}

fn move_points(surfaces: &mut [Surface], place: impl Fn(DVec3) -> DVec3) {
    surfaces.iter_mut().flat_map(|surface| &mut surface.positions).for_each(|point| *point = place(*point));
}

fn a_missing_triangle_fails() {
    assert_eq!(faults(|half| _ = half[0].triangles.pop()), ["piece 0 is open at 3 edges"; 2]);
}

fn a_piece_inside_out_fails() {
    let faults = faults(|half| move_points(half, |point| -point));
    assert_eq!(faults, ["piece 0 does not face outwards: its volume is -5.0e-1"; 2]);
}

fn a_little_extra_volume_fails() {
    let stretched = |factor: f64| faults(|half| move_points(half, |point| point * DVec3::new(factor, 1.0, 1.0)));
    assert_eq!(stretched(1.000_01), ["", ""]);
    assert_eq!(stretched(1.000_04), ["the sum of the volumes is off by 2.0e-5", ""]);
    assert_eq!(stretched(1.000_4), ["the sum of the volumes is off by 2.0e-4"; 2]);
}

fn a_folded_cap_fails() {
    // A triangle and its reverse leave the piece closed and its volume the same.
    let [fault, _] = faults(|half| {
        let cap = half.iter_mut().find(|surface| surface.material.is_none()).unwrap();
        let [a, b, c] = cap.triangles[0];
        cap.triangles.extend([[a, b, c], [c, b, a]]);
    });
    assert!(fault.starts_with("a cap of piece 0 is folded"), "{fault}");
}

fn only_an_outline_that_crosses_itself_excuses_a_fold() {
    let folds = |corners: [[f64; 2]; 4]| {
        let mut cap = Surface::new(corners.map(|[x, y]| DVec3::new(x, y, 0.0)).into(), vec![[0, 1, 2], [0, 2, 3]]);
        (cap.material, cap.normals) = (None, vec![Vec3::Z; 4]);
        [false, true].map(|may_cross| deepest_fold(std::slice::from_ref(&cap), may_cross) > 0.0)
    };
    // The first outline is a dart, split along the diagonal that is outside it. The second is a bow tie.
    assert_eq!(folds([[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 3.0]]), [true, true]);
    assert_eq!(folds([[0.0, 0.0], [4.0, 0.0], [1.0, 3.0], [3.0, 3.0]]), [true, false]);
}

fn a_spoiled_hull_fails() {
    let cube = Solid::cuboid(DVec3::ONE).unwrap();
    let fault = |spoil: fn(&mut Hull)| {
        let mut hulls = cube.collider_hulls();
        spoil(&mut hulls[0]);
        Tally::default().colliders.check(&cube, &hulls, 1).err().unwrap_or_default()
    };
    assert_eq!(fault(|_| {}), "");
    assert_eq!(fault(|hull| _ = hull.triangles.pop()), "a hull is not closed");
    assert_eq!(fault(|hull| hull.points[0] = [0.0; 3]), "a hull is not convex");
    assert!(fault(|hull| hull.points.iter_mut().for_each(|point| point[1] *= 1.01)).starts_with("it hovers"));
    assert!(fault(|hull| hull.points.iter_mut().for_each(|point| point[1] *= 0.82)).starts_with("it sinks"));
}

fn a_short_count_fails() {
    assert!(Tally::default().check_count(14, 15, 0).is_err());
    assert!(Tally::default().check_count(17, 15, 2).is_ok());
}

fn cubes_that_share_an_edge_are_closed_but_counted() {
    let cube = Solid::cuboid(DVec3::ONE).unwrap();
    let pair = |offset: DVec3| [cube.surfaces(), cube.placed(1.0, offset).unwrap().surfaces()].concat();
    let nearly_touching = pair(DVec3::new(1.000_000_1, 1.0, 0.0));
    assert_eq!(open_edges(&nearly_touching), 0);
    assert!(!is_edge_manifold(&nearly_touching));
    assert!(is_edge_manifold(&pair(DVec3::new(1.000_01, 1.0, 0.0))));
}
