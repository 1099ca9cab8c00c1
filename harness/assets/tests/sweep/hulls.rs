//! The colliders of awkward shapes reach as far as their pieces do.

use glam::dvec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_fracture::{DVec3, Mending, Solid};

use crate::checker::colliders::Colliders;
use crate::seen::shapes::{Triangles, lathe, moved, quad, surface};

pub(crate) const TESTS: [(&str, fn()); 2] = [
    ("a_flake_keeps_its_rim", a_flake_keeps_its_rim),
    ("a_pocket_that_is_inside_out_has_a_hull", a_pocket_that_is_inside_out_has_a_hull),
];

fn solid_of(triangles: &Triangles) -> Solid {
    Solid::new(vec![surface(triangles)], &Mending::default()).unwrap().0
}

/// Checks thin discs, whose blunt rims have more corners than a hull may, and which taper to a blade on one side.
fn a_flake_keeps_its_rim() {
    let fault = |seed: u64| {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let (height, blade) = (random.random_range(0.005..0.04), random.random_range(0.2..1.0));
        let ground = |at: DVec3| at.with_y(at.y * ((1.02 - at.x) / blade).min(1.0));
        let disc = lathe(random.random_range(24..48), &[(0.0, 0.0), (1.0, 0.0), (0.95, height), (0.0, height)]);
        let disc = solid_of(&moved(&disc, ground));
        let fault = Colliders::default().check(&disc, &disc.hulls(1.0, 1), 1).err()?;
        Some(format!("seed {seed}: {fault}"))
    };
    assert_eq!((0..100).filter_map(fault).collect::<Vec<_>>(), [""; 0]);
}

/// Checks a zigzag bar, whose top dips through its bottom along one arm.
fn a_pocket_that_is_inside_out_has_a_hull() {
    let section = |(x, y, height): (f64, f64, f64)| {
        [(0.0, 0.0), (height, 0.0), (height, 1.0), (0.0, 1.0)].map(|(up, z)| dvec3(x, y + up, z))
    };
    let sections =
        [(-2.0, 2.0, 1.0), (-1.0, 0.0, 1.0), (0.0, 1.0, 1.0), (0.5, 0.0, -0.05), (2.0, 1.0, -0.05), (3.0, 0.0, -0.05)]
            .map(section);
    let side =
        |pair: &[[DVec3; 4]], k: usize| quad([pair[0][k], pair[0][(k + 1) % 4], pair[1][(k + 1) % 4], pair[1][k]]);
    let mut bar: Triangles = sections.windows(2).flat_map(|pair| (0..4).flat_map(move |k| side(pair, k))).collect();
    bar.extend([quad([3, 2, 1, 0].map(|k| sections[0][k])), quad(sections[5])].concat());
    let bar = solid_of(&bar);
    assert_eq!(Colliders::default().check(&bar, &bar.collider_hulls(), 64), Ok(()));
}
