//! Properties of every solve: balance, elastic sharing, repeatability, and finite results from any input.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use shatterbench_fracture::DVec3;
use shatterbench_fracture::structure::{Beam, Bond, DQuat, Loads, Node, Patch, Solver, WORK_PER_FRAME};

use crate::bodies::{CONCRETE, GRAVITY, Structure, block, cells, ground};

/// Returns a connected graph with areas from 1e-4 to 10 m², masses from 1e-3 to 3e4 kg, and some cracked bonds.
fn random_structure(count: u32, seed: u64) -> Structure {
    let mut random = Pcg64::seed_from_u64(seed);
    let point = |random: &mut Pcg64| DVec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)));
    let mut random_structure = Structure { nodes: Vec::new(), bonds: Vec::new() };
    for first in 0..count {
        let centroid = point(&mut random) + DVec3::new(500.0, 0.1 * f64::from(first), 0.0);
        random_structure.nodes.push(Node {
            mass_kg: 10_f64.powf(random.random_range(-3.0..4.5)),
            centroid,
            beam: None,
        });
        for _ in 0..random.random_range(1..5) {
            let side = 10_f64.powf(random.random_range(-2.0..0.5));
            let patch = Patch::square(centroid + point(&mut random), point(&mut random), side);
            let second = first.checked_sub(random.random_range(1..12));
            random_structure.bonds.push(Bond {
                first,
                second,
                patch,
                strength: CONCRETE,
                is_cracked: random.random_bool(0.1),
            });
        }
    }
    random_structure
}

#[test]
fn every_node_is_in_equilibrium() {
    for seed in 0..30 {
        let structure = random_structure(1 + 13 * seed as u32, seed);
        let mut sums = Vec::from_iter(structure.nodes.iter().map(|node| (node.mass_kg * GRAVITY, DVec3::ZERO)));
        let weight: f64 = sums.iter().map(|sum| sum.0.length()).sum();
        for (bond, load) in structure.bonds.iter().zip(structure.loads().bonds) {
            for (node, sign) in [(bond.first, 1.0)].into_iter().chain(bond.second.map(|node| (node, -1.0))) {
                let arm = bond.patch.centre - structure.nodes[node as usize].centroid;
                sums[node as usize].0 += sign * load.force;
                sums[node as usize].1 += sign * (load.moment + arm.cross(load.force));
            }
        }
        assert!(sums.iter().all(|(force, moment)| force.length() + moment.length() < 1e-11 * weight), "seed {seed}");
    }
}

#[test]
fn the_loads_do_not_depend_on_the_order_of_the_nodes() {
    // Each order has its own aggregates, so the two agree only if both have converged.
    let wall = Structure::of(&cells([0.0; 3], [8.0, 4.0, 0.4], 400, 1), &[ground()]);
    for structure in [wall, random_structure(100, 1), random_structure(300, 2), random_structure(600, 3)] {
        let (mut reversed, last) = (structure.clone(), structure.nodes.len() as u32 - 1);
        reversed.nodes.reverse();
        for bond in &mut reversed.bonds {
            (bond.first, bond.second) = (last - bond.first, bond.second.map(|node| last - node));
        }
        let (loads, others) = (structure.loads().bonds, reversed.loads().bonds);
        let worst = loads.iter().map(|load| load.usage).fold(0.0, f64::max);
        for (load, other) in loads.iter().zip(others) {
            assert!((load.usage - other.usage).abs() < 1e-3 * worst, "{load:?} against {other:?}, of {worst}");
        }
    }
}

#[test]
fn one_overloaded_chip_does_not_spoil_the_loads_in_the_wall_on_it() {
    // Statics gives a sole support the same load whatever its size, so the rest of the wall cannot tell.
    for count in [100, 400] {
        let wall = Structure::of(&cells([0.0; 3], [8.0, 4.0, 0.4], count, 2), &[]);
        let [on_chip, on_block] = [0.01, 1.0].map(|side| {
            let (mut wall, patch) = (wall.clone(), Patch::square(DVec3::ZERO, DVec3::NEG_Y, side));
            wall.bonds.push(Bond { first: 0, second: None, patch, strength: CONCRETE, is_cracked: false });
            wall.loads().bonds
        });
        for (load, expected) in on_chip.iter().zip(on_block).take(wall.bonds.len()) {
            assert!((load.usage - expected.usage).abs() < 0.01, "{load:?} against {expected:?}");
        }
    }
}

#[test]
fn two_seats_in_one_place_share_a_load_by_their_areas() {
    let seat = |side| Patch::square(DVec3::ZERO, DVec3::NEG_Y, side);
    let bond = |side| Bond { first: 0, second: None, patch: seat(side), strength: CONCRETE, is_cracked: false };
    let nodes = vec![Node { mass_kg: 5.0, centroid: DVec3::Y, beam: None }];
    let loads = Structure { nodes, bonds: vec![bond(1.0), bond(2.0)] }.loads().bonds;
    assert!(loads[0].force.distance(-GRAVITY) < 1e-9 && loads[1].force.distance(-4.0 * GRAVITY) < 1e-9);
}

/// Returns the loads, and the number of slices that they took.
fn in_slices(structure: &Structure, work: usize) -> (Loads, usize) {
    let mut solver = Solver::new(structure.nodes.clone(), structure.bonds.clone(), GRAVITY);
    assert_eq!(solver.advance(0), None);
    let found = (1..).find_map(|slices| Some((solver.advance(work)?, slices))).unwrap();
    assert_eq!(solver.advance(work), None);
    found
}

#[test]
fn the_loads_are_the_same_however_the_work_is_sliced() {
    let structure = random_structure(200, 5);
    for work in [1, 10_000, WORK_PER_FRAME] {
        assert_eq!(in_slices(&structure, work).0, structure.loads());
    }
}

#[test]
fn a_wall_of_five_thousand_bonds_takes_twenty_frames_and_a_hundred_cells_take_two() {
    let large = Structure::of(&cells([0.0; 3], [12.0, 6.0, 0.7], 1000, 1), &[ground()]);
    assert!(large.bonds.len() >= 5000, "{}", large.bonds.len());
    assert!(in_slices(&large, WORK_PER_FRAME).1 <= 20);
    assert!(in_slices(&Structure::of(&cells([0.0; 3], [4.0, 3.0, 0.2], 100, 1), &[ground()]), WORK_PER_FRAME).1 <= 2);
}

#[test]
fn nothing_is_loaded_without_gravity_or_without_bonds() {
    let Structure { nodes, bonds } = random_structure(200, 1);
    let loads = Solver::new(nodes.clone(), bonds, DVec3::ZERO).advance(usize::MAX).unwrap();
    assert!(loads.bonds.iter().all(|load| load.usage == 0.0 && load.force == DVec3::ZERO));
    for nodes in [nodes, Vec::new()] {
        assert_eq!(Structure { nodes, bonds: Vec::new() }.loads(), Loads::default());
    }
}

#[test]
fn degenerate_nodes_and_bonds_give_finite_loads_and_leave_the_rest_alone() {
    let faults: [fn(&mut Node, &mut Bond); 11] = [
        |_, bond| bond.patch = Patch::square(bond.patch.centre, DVec3::ZERO, 0.0),
        |_, bond| bond.patch.area = f64::NAN,
        |_, bond| bond.first = 99,
        |_, bond| bond.second = Some(99),
        |_, bond| bond.second = Some(bond.first),
        |_, bond| bond.strength = CONCRETE.scaled(0.0),
        |_, bond| bond.strength = CONCRETE.scaled(f64::INFINITY),
        |node, _| node.mass_kg = 0.0,
        |node, _| node.mass_kg = f64::INFINITY,
        |node, _| node.centroid = DVec3::NAN,
        |node, bond| node.centroid = bond.patch.centre,
    ];
    let flat = Beam { centre: DVec3::ZERO, rotation: DQuat::IDENTITY, size: DVec3::X, fill: 0.0, strength: CONCRETE };
    for (index, fault) in faults.into_iter().enumerate() {
        let mut pair =
            Structure::of(&[block([0.0; 3], [1.0; 3]), block([2.0, 0.0, 0.0], [3.0, 1.0, 1.0])], &[ground()]);
        pair.nodes[1].beam = Some(flat);
        fault(&mut pair.nodes[1], &mut pair.bonds[1]);
        let Loads { bonds, beams } = pair.loads();
        assert!(bonds[0].force.distance(-2400.0 * GRAVITY) < 1e-6, "fault {index}");
        assert!((bonds[1].force + bonds[1].moment + bonds[1].usage).is_finite(), "fault {index}");
        assert!((beams[0].point + beams[0].normal + beams[0].usage).is_finite(), "fault {index}");
    }
}
