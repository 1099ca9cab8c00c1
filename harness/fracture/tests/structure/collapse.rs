//! Rounds of failure, run to the end, and walls and roofs that must stand or fall.

use shatterbench_fracture::structure::{Failure, Loads, Solver, Strength};

use crate::bodies::{GRAVITY, Structure, block, cells, ground};

impl Structure {
    pub(crate) fn loads(&self) -> Loads {
        Solver::new(self.nodes.clone(), self.bonds.clone(), GRAVITY).advance(usize::MAX).unwrap()
    }

    /// Cracks and removes the failing bonds until none fails, and returns the number of rounds that had any.
    pub(crate) fn settle(&mut self) -> usize {
        let mut rounds = 0;
        loop {
            let loads = self.loads();
            let failing = loads.failing();
            if failing.is_empty() {
                return rounds;
            }
            for bond in failing.into_iter().rev() {
                match loads.bonds[bond].failure {
                    Failure::Cracks => self.bonds[bond].is_cracked = true,
                    Failure::Parts | Failure::Crushes => _ = self.bonds.remove(bond),
                }
            }
            rounds += 1;
        }
    }

    /// Returns the share of the mass that has no path to an anchor.
    pub(crate) fn fallen_share(&self) -> f64 {
        let anchor = self.nodes.len();
        let mut is_held = Vec::from_iter((0..=anchor).map(|node| node == anchor));
        let ends = self.bonds.iter().map(|bond| (bond.first as usize, bond.second.map_or(anchor, |it| it as usize)));
        while let Some((first, second)) = ends.clone().find(|&(first, second)| is_held[first] != is_held[second]) {
            (is_held[first], is_held[second]) = (true, true);
        }
        let fallen = self.nodes.iter().zip(is_held).filter(|(_, is_held)| !is_held);
        fallen.map(|(node, _)| node.mass_kg).sum::<f64>() / self.nodes.iter().map(|node| node.mass_kg).sum::<f64>()
    }
}

#[test]
fn a_pillar_holds_a_roof_and_one_chip_does_not() {
    // The roof weighs 118 kN. That is 0.7 MPa on the pillar, and 47 MPa on the chip.
    let fallen_share = |side: f64, offset: f64| {
        let post = block([offset - side / 2.0, 0.0, -side / 2.0], [offset + side / 2.0, 0.1, side / 2.0]);
        let mut structure = Structure::of(&[post, block([-2.5, 0.1, -2.5], [2.5, 0.3, 2.5])], &[ground()]);
        structure.settle();
        structure.fallen_share()
    };
    assert_eq!(fallen_share(0.4, 0.0), 0.0);
    assert!(fallen_share(0.05, 0.0) > 0.99);
    // A chip of 15 cm bears the weight, at 5 MPa, but not the moment of a roof that is off its centre.
    assert_eq!(fallen_share(0.15, 0.0), 0.0);
    assert!(fallen_share(0.15, 0.2) > 0.99);
}

#[test]
fn a_wall_stands_with_any_one_cell_removed() {
    for seed in 0..40 {
        let mut bodies = cells([0.0; 3], [4.0, 3.0, 0.2], 100, seed);
        bodies.sort_by(|a, b| a.node.centroid.y.total_cmp(&b.node.centroid.y));
        bodies.remove(seed as usize);
        let mut wall = Structure::of(&bodies, &[ground()]);
        assert_eq!((wall.settle(), wall.fallen_share()), (0, 0.0), "seed {seed}");
    }
}

#[test]
fn a_wall_on_one_corner_comes_down_in_few_rounds() {
    for seed in 0..10 {
        let stump = block([0.0, -1.0, 0.0], [0.3, 0.0, 0.2]).triangles;
        let mut wall = Structure::of(&cells([0.0; 3], [4.0, 3.0, 0.2], 100, seed), &[stump]);
        let rounds = wall.settle();
        assert!(wall.fallen_share() > 0.9 && rounds <= 10, "seed {seed}: {rounds} rounds");
    }
}

#[test]
fn a_wall_whose_heel_lifts_stands_while_its_centroid_is_over_its_footing() {
    for seed in 0..10 {
        let bodies = cells([0.0; 3], [4.0, 3.0, 0.2], 100, seed);
        let settled = |footing_m: f64| {
            let mut wall = Structure::of(&bodies, &[block([0.0, -1.0, 0.0], [footing_m, 0.0, 0.2]).triangles]);
            for bond in wall.bonds.iter_mut().filter(|bond| bond.second.is_none()) {
                bond.strength = Strength { tension: 1e3, shear: 1e3, ..bond.strength };
            }
            (wall.settle(), wall.fallen_share())
        };
        let (rounds, fallen_share) = settled(2.4);
        assert!(rounds > 0 && fallen_share == 0.0, "seed {seed}: {rounds} rounds, {fallen_share} fell");
        assert_eq!(settled(1.9).1, 1.0, "seed {seed}");
    }
}
