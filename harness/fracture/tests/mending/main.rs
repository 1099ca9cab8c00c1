//! `Solid::new` on meshes with every kind of fault.

mod attributes;
mod holes;
mod hollow;
mod overlaps;
mod parts;
mod random;
mod refusals;
mod shapes;
mod thickness;
mod visibility;
mod welding;

use std::collections::BTreeMap;

use shatterbench_fracture::{DVec3, Mending, MeshError, Repair, Solid, Surface};

type Triangles = Vec<[DVec3; 3]>;

/// Returns a surface whose triangles share no vertices.
fn soup(triangles: &[[DVec3; 3]]) -> Surface {
    Surface::new(triangles.concat(), (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect())
}

/// Mends the surfaces, and checks that what is drawn of each part is closed.
fn mend_surfaces(surfaces: Vec<Surface>, thickness: Option<f64>) -> Result<(Solid, Vec<Repair>), MeshError> {
    let mut mending = Mending::default();
    mending.thickness = thickness;
    let (solid, repairs) = Solid::new(surfaces, &mending)?;
    assert_closed(&solid);
    Ok((solid, repairs))
}

fn assert_closed(solid: &Solid) {
    for part in solid.split_parts() {
        let mut balances = BTreeMap::new();
        for surface in part.surfaces() {
            for triangle in &surface.triangles {
                let [a, b, c] = triangle.map(|at| (surface.positions[at as usize] + 0.0).to_array().map(f64::to_bits));
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *balances.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
                }
            }
        }
        assert!(balances.values().all(|&balance| balance == 0), "a part is open");
    }
}

#[track_caller]
fn mend(triangles: &[[DVec3; 3]]) -> (Solid, Vec<Repair>) {
    mend_surfaces(vec![soup(triangles)], None).unwrap()
}

#[track_caller]
fn refusal(triangles: &[[DVec3; 3]]) -> MeshError {
    mend_surfaces(vec![soup(triangles)], None).map(|(solid, repairs)| (solid.volume(), repairs)).unwrap_err()
}

/// Asserts that the parts have these volumes, smallest first, within a relative `error`.
#[track_caller]
fn assert_volumes_within(solid: &Solid, expected: &[f64], error: f64) {
    let mut volumes: Vec<f64> = solid.split_parts().iter().map(Solid::volume).collect();
    volumes.sort_by(f64::total_cmp);
    let agree = volumes.iter().zip(expected).all(|(volume, expected)| (volume / expected - 1.0).abs() <= error);
    assert!(agree && volumes.len() == expected.len(), "{volumes:?} is not {expected:?}");
}

#[track_caller]
fn assert_volumes(solid: &Solid, expected: &[f64]) {
    assert_volumes_within(solid, expected, 1e-9);
}
