//! The result of a solve.

use glam::DVec3;

/// Overloaded bonds give way together if their usage is above this share of the worst bond's usage. A higher share
/// takes more rounds, and a lower one breaks bonds that the first failure would have relieved.
const NEAR_WORST: f64 = 0.75;

/// The loads in a structure at equilibrium. Every number is finite.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Loads {
    /// The load on each bond, in the order of the bonds.
    pub bonds: Vec<BondLoad>,
    /// The worst cross-section of each node that has a beam, in the order of the nodes.
    pub beams: Vec<BeamLoad>,
}

impl Loads {
    /// Returns the bonds that give way in this round, in order: those over 1 that are near the worst usage.
    /// The others may be relieved once the load has found new paths.
    pub fn failing(&self) -> Vec<usize> {
        let worst = self.bonds.iter().map(|bond| bond.usage).fold(0.0, f64::max);
        let least = (NEAR_WORST * worst).max(1.0);
        (0..self.bonds.len()).filter(|&bond| self.bonds[bond].usage > least).collect()
    }
}

/// What one bond carries.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BondLoad {
    /// The force on the first node, in newtons. It points along the patch's normal in tension.
    pub force: DVec3,
    /// The moment on the first node about the patch's centre, in newton metres.
    pub moment: DVec3,
    /// Stress divided by strength. Over 1, the bond fails.
    ///
    /// A cracked bond that opens, tips or slips has 1 plus the usage of the stress that it cannot hold.
    pub usage: f64,
    /// The way in which the bond fails if its usage is over 1.
    pub failure: Failure,
}

/// The way in which a bond fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// The two sides part.
    Parts,
    /// The bond cracks but still bears in compression. Solve again with [`is_cracked`](super::Bond::is_cracked).
    Cracks,
    /// The material is crushed.
    Crushes,
}

/// The most stressed cross-section of a node's [`Beam`](super::Beam).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BeamLoad {
    /// The index of the node.
    pub node: u32,
    /// Stress divided by strength. Over 1, the object breaks here.
    pub usage: f64,
    /// The usage that the beam would have if no deeper object stiffened it, as when a wall on it is in pieces.
    pub unstiffened_usage: f64,
    /// The middle of the cross-section.
    pub point: DVec3,
    /// The unit normal of the cross-section, which is an axis of the beam.
    pub normal: DVec3,
}
