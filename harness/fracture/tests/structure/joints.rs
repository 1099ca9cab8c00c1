//! The usage of a single bond, against statics.

use shatterbench_fracture::DVec3;
use shatterbench_fracture::structure::{Bond, BondLoad, FRICTION, Failure, Loads, Node, Patch, Solver, Strength};

use crate::bodies::{CONCRETE, cuboid, ground};

/// Returns the load on a seat of 0.2 m along X by 0.1 m along Z, from a force through a point of its plane.
fn seat(force: [f64; 3], [x, z]: [f64; 2], strength: Strength, is_cracked: bool) -> BondLoad {
    let patch = Patch::between(&cuboid([-0.1, 0.0, -0.05], [0.1, 1.0, 0.05]), &ground(), 0.0, 0.0).unwrap();
    let node = Node { mass_kg: 1.0, centroid: DVec3::new(x, 0.0, z), beam: None };
    let bond = Bond { first: 0, second: None, patch, strength, is_cracked };
    Solver::new(vec![node], vec![bond], force.into()).advance(usize::MAX).unwrap().bonds[0]
}

#[test]
fn an_intact_bond_has_the_stress_of_beam_theory_over_its_strength() {
    // A force of 20 kN is 1 MPa. Off the centre by e, it adds 6e/h times that.
    for (force, point, usage, failure) in [
        ([0.0, 2e4, 0.0], [0.0, 0.0], 1.0 / 3.0, Failure::Parts),
        ([0.0, -2e4, 0.0], [0.0, 0.0], 1.0 / 30.0, Failure::Crushes),
        ([0.0, -2e4, 0.0], [0.2, 0.0], 5.0 / 3.0, Failure::Cracks),
        ([0.0, -2e4, 0.0], [0.0, -0.2], 11.0 / 3.0, Failure::Cracks),
        ([0.0, 2e4, 0.0], [0.2, 0.2], 19.0 / 3.0, Failure::Parts),
        ([2e4, 0.0, 0.0], [0.0, 0.0], 1.0 / 4.0, Failure::Parts),
        ([4e4, -2e4, 0.0], [0.0, 0.0], (2.0 - FRICTION) / 4.0, Failure::Cracks),
    ] {
        for factor in [1.0, 7.0] {
            let load = seat(force, point, CONCRETE.scaled(factor), false);
            assert!((load.usage * factor - usage).abs() < 1e-9 && load.failure == failure, "{force:?}: {load:?}");
        }
    }
}

#[test]
fn a_cracked_bond_holds_only_a_thrust_inside_its_patch_and_its_cone_of_friction() {
    let failure =
        |force, point| Some(seat(force, point, CONCRETE, true)).filter(|it| it.usage > 1.0).map(|it| it.failure);
    let down = [0.0, -2e4, 0.0];
    for inside in [[0.0, 0.0], [0.095, 0.0], [-0.095, 0.045], [0.0, -0.045]] {
        assert_eq!(failure(down, inside), None, "{inside:?}");
    }
    for outside in [[0.105, 0.0], [-0.105, 0.0], [0.0, 0.055], [0.05, -0.055]] {
        assert_eq!(failure(down, outside), Some(Failure::Parts), "{outside:?}");
    }
    assert_eq!(failure([0.95 * FRICTION * 2e4, -2e4, 0.0], [0.0; 2]), None);
    assert_eq!(failure([1.05 * FRICTION * 2e4, -2e4, 0.0], [0.0; 2]), Some(Failure::Parts));
    assert_eq!(failure([0.0, 10.0, 0.0], [0.0; 2]), Some(Failure::Parts));
    assert_eq!(failure([0.0, -7e5, 0.0], [0.0; 2]), Some(Failure::Crushes));
}

#[test]
fn a_joint_of_two_materials_has_the_lesser_of_each_strength() {
    let timber = Strength { compression: 20e6, tension: 40e6, shear: 3e6 };
    assert_eq!(CONCRETE.min(timber), Strength { compression: 20e6, tension: 3e6, shear: 3e6 });
}

#[test]
fn only_the_bonds_near_the_worst_fail_in_one_round() {
    let load = |&usage: &f64| BondLoad { force: DVec3::ZERO, moment: DVec3::ZERO, usage, failure: Failure::Parts };
    let failing = |usages: &[f64]| Loads { bonds: usages.iter().map(load).collect(), beams: Vec::new() }.failing();
    assert_eq!(failing(&[9.0, 1.5, 10.0, 0.5]), [0, 2]);
    assert_eq!(failing(&[0.99, 1.0, 1.01]), [2]);
}
