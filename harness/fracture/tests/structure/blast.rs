//! The forces in a wall, against those of NVIDIA Blast's stress solver.
//!
//! Blast finds the least impulses that hold the nodes still, and ignores the bonds' areas. So the walls here are of
//! equal cubes, for which that is an elastic solution too. Its joints are three times as stiff in bending as a
//! square's, so the two solvers share a load a little differently.

use blast_stress_solver::{
    StressBondDesc, StressDataParams, StressImpulse, StressNodeDesc, StressProcessor, StressSolverParams,
    StressVelocity, Vec3,
};
use shatterbench_fracture::DVec3;

use crate::bodies::{GRAVITY, Structure, block, ground};

fn wall(is_hole: impl Fn(u32, u32) -> bool) -> Structure {
    let places = (0..16).flat_map(|column| (0..10).map(move |row| (column, row)));
    let corner = |column: u32, row: u32, z: f64| [0.25 * f64::from(column), 0.25 * f64::from(row), z];
    let cubes =
        places.filter(|&(x, y)| !is_hole(x, y)).map(|(x, y)| block(corner(x, y, 0.0), corner(x + 1, y + 1, 0.25)));
    Structure::of(&Vec::from_iter(cubes), &[ground()])
}

/// Returns the force on each bond's first node. It is the impulse that undoes one second of gravity.
fn blast_forces(wall: &Structure) -> Vec<DVec3> {
    let vector = |it: DVec3| Vec3::new(it.x as f32, it.y as f32, it.z as f32);
    let node = |centroid, mass_kg: f64| StressNodeDesc {
        com: vector(centroid),
        mass: mass_kg as f32,
        inertia: mass_kg as f32 / 96.0,
    };
    // A node with no mass is an anchor.
    let mut nodes = Vec::from_iter(wall.nodes.iter().map(|it| node(it.centroid, it.mass_kg)));
    nodes.push(node(DVec3::ZERO, 0.0));
    let mut velocities = vec![StressVelocity { lin: vector(GRAVITY), ..Default::default() }; wall.nodes.len()];
    velocities.push(StressVelocity::default());
    let bonds = Vec::from_iter(wall.bonds.iter().map(|bond| StressBondDesc {
        centroid: vector(bond.patch.centre),
        node0: bond.first,
        node1: bond.second.unwrap_or(wall.nodes.len() as u32),
    }));

    let mut processor = StressProcessor::new(&nodes, &bonds, StressDataParams::default()).unwrap();
    let mut impulses = vec![StressImpulse::default(); bonds.len()];
    let settings = StressSolverParams { max_iterations: 5000, tolerance: 1e-5, warm_start: false };
    processor.solve(&mut impulses, &velocities, settings, false).expect("Blast converges");
    impulses.iter().map(|it| DVec3::new(it.lin.x.into(), it.lin.y.into(), it.lin.z.into())).collect()
}

/// Returns the root mean square of the difference and the worst difference, as shares of those of Blast's forces.
fn disagreement(wall: &Structure) -> (f64, f64) {
    let theirs = blast_forces(wall);
    let differences = Vec::from_iter(wall.loads().bonds.iter().zip(&theirs).map(|(ours, theirs)| ours.force - *theirs));
    let norm = |forces: &[DVec3]| forces.iter().map(|force| force.length_squared()).sum::<f64>().sqrt();
    let worst = |forces: &[DVec3]| forces.iter().map(|force| force.length()).fold(0.0, f64::max);
    let shares = (norm(&differences) / norm(&theirs), worst(&differences) / worst(&theirs));
    println!("The forces differ from Blast's by {:.4}% RMS, and {:.4}% at worst", 100.0 * shares.0, 100.0 * shares.1);
    shares
}

#[test]
fn an_intact_wall_has_blasts_forces() {
    let (typical, worst) = disagreement(&wall(|_, _| false));
    assert!(typical < 1e-3 && worst < 1e-3);
}

#[test]
fn a_wall_with_a_hole_has_blasts_forces_within_a_tenth() {
    let (typical, worst) = disagreement(&wall(|column, row| (4..10).contains(&column) && (2..6).contains(&row)));
    assert!(typical < 0.1 && worst < 0.1);
}
