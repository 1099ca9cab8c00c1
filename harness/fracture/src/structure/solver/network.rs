//! The structure as a network of springs, which applies its stiffness matrix without storing it.

use glam::{DMat3, DVec3};

use super::budget::WorkBudget;
use super::spatial::{Block, Spatial};
use crate::structure::model::{Bond, Node};

/// The share of its stiffness against turning and sliding that a cracked bond keeps. That is too little to clamp a
/// slender beam's end, so the bond takes only the moment and shear that have no other path.
const CRACKED_STIFFNESS: f64 = 1e-4;
/// The least length of a spring, as a share of its patch's width, since a centroid can lie in the patch's plane.
const LEAST_DEPTH: f64 = 0.1;
/// The cost of finding one spring's load and adding it to a node, in the work budget's units of about a nanosecond.
pub(super) const SPRING_WORK: usize = 18;
/// The cost of adding one spring's stiffness to a block, in units of the work budget.
pub(super) const COUPLING_WORK: usize = 36;

/// A bond's stiffness, for a Young's modulus of 1. The loads do not depend on a modulus that all bonds share.
#[derive(Clone, Copy)]
pub(super) struct Spring {
    /// The two nodes. An anchor is the index after the last node.
    pub ends: [usize; 2],
    /// The offset of the patch's centre from each node's centroid.
    pub arms: [DVec3; 2],
    /// The stiffness along the patch's normal.
    pub axial: f64,
    /// The patch's area times the spring's length, in m³.
    pub volume: f64,
    pub is_cracked: bool,
    linear: DMat3,
    angular: DMat3,
}

impl Spring {
    /// Makes a bond's spring. A bond that is not finite, or does not join two different things, gets one with no
    /// stiffness or nodes.
    fn new(bond: &Bond, nodes: &[Node]) -> Self {
        let (patch, anchor) = (&bond.patch, nodes.len());
        let arm = |node: u32| nodes.get(node as usize).map(|it| patch.centre - it.centroid).filter(|it| it.is_finite());
        let arms = arm(bond.first).zip(bond.second.map_or(Some(DVec3::ZERO), arm));
        let Some((first, second)) = arms.filter(|_| bond.second != Some(bond.first) && patch.is_finite()) else {
            let (linear, angular) = (DMat3::ZERO, DMat3::ZERO);
            return Self {
                ends: [anchor; 2],
                arms: [DVec3::ZERO; 2],
                axial: 0.0,
                volume: 0.0,
                is_cracked: false,
                linear,
                angular,
            };
        };
        // Depth is taken along the normal, so that a floor is as stiff under its edge as under its middle.
        let depth = first.dot(patch.normal).abs() + second.dot(patch.normal).abs();
        let length = depth.max(LEAST_DEPTH * patch.bearing_area().sqrt());
        let kept = if bond.is_cracked { CRACKED_STIFFNESS } else { 1.0 };
        let along = |axis: DVec3| DMat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z);
        let (axial, turning) = (patch.bearing_area() / length, patch.bearing_moments() * kept / length);
        Self {
            ends: [bond.first as usize, bond.second.map_or(anchor, |node| node as usize)],
            arms: [first, second],
            axial,
            volume: patch.bearing_area() * length,
            is_cracked: bond.is_cracked,
            // Equal shear and axial stiffness lets Voronoi cells carry a uniform stress evenly (Bolander, Saito 1998).
            linear: (DMat3::IDENTITY * kept + along(patch.normal) * (1.0 - kept)) * axial,
            angular: along(patch.axis) * turning.y
                + along(patch.normal.cross(patch.axis)) * turning.x
                + along(patch.normal) * turning.element_sum(),
        }
    }

    /// Returns the load on the first node, at the patch's centre.
    #[inline]
    pub(super) fn load(&self, displacements: &[Spatial]) -> Spatial {
        let at = |side: usize| displacements[self.ends[side]].displacement_at(self.arms[side]);
        let stretch = at(1) - at(0);
        Spatial { linear: self.linear * stretch.linear, angular: self.angular * stretch.angular }
    }

    /// Adds `sign` times the stiffness between a load on one body and a displacement of another, given their arms.
    pub(super) fn add_coupling(&self, block: &mut Block, sign: f64, loaded_arm: DVec3, moved_arm: DVec3) {
        let moments = |forces: DMat3| {
            DMat3::from_cols(
                loaded_arm.cross(forces.x_axis),
                loaded_arm.cross(forces.y_axis),
                loaded_arm.cross(forces.z_axis),
            )
        };
        let DVec3 { x, y, z } = moved_arm;
        let turned = self.linear * DMat3::from_cols_array_2d(&[[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]]);
        block.add_quarters(sign, [[self.linear, moments(self.linear)], [turned, moments(turned) + self.angular]]);
    }
}

/// One end of a spring.
#[derive(Clone, Copy, Default)]
pub(super) struct End(u32);

impl End {
    #[inline]
    pub(super) fn spring(self) -> usize {
        (self.0 / 2) as usize
    }

    /// Returns 0 for the end on the bond's first node, and 1 for the other.
    #[inline]
    pub(super) fn side(self) -> usize {
        (self.0 % 2) as usize
    }
}

/// The springs, and those at each node. A list of loads or displacements has an entry for each node and a last one for
/// the anchor, whose displacement is zero.
pub(super) struct Network {
    /// The springs, in the order of the bonds.
    pub springs: Vec<Spring>,
    /// Where each node's entries in `ends` begin, then the anchor's, and then where those finish.
    starts: Vec<usize>,
    ends: Vec<End>,
}

impl Network {
    pub(super) async fn new(nodes: &[Node], bonds: &[Bond], budget: &WorkBudget) -> Self {
        let springs = budget.map(bonds.len(), 160, |bond| Spring::new(&bonds[bond], nodes)).await;
        let node_of = |end: usize| springs[end / 2].ends[end % 2];
        let (mut starts, mut ends) = (vec![0; nodes.len() + 3], vec![End::default(); 2 * springs.len()]);
        budget.for_each(ends.len(), 3, |end| starts[node_of(end) + 2] += 1).await;
        budget.for_each(nodes.len() + 2, 1, |node| starts[node + 1] += starts[node]).await;
        let place = |end: usize| {
            let next = &mut starts[node_of(end) + 1];
            ends[*next] = End(end as u32);
            *next += 1;
        };
        budget.for_each(2 * springs.len(), 5, place).await;
        starts.pop();
        Self { springs, starts, ends }
    }

    /// Returns the number of nodes, which is also the anchor's index.
    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 2
    }

    #[inline]
    pub(super) fn ends_at(&self, node: usize) -> &[End] {
        &self.ends[self.starts[node]..self.starts[node + 1]]
    }

    /// Returns the spring that an end belongs to, and the node at its other end.
    #[inline]
    pub(super) fn across(&self, end: End) -> (&Spring, usize) {
        let spring = &self.springs[end.spring()];
        (spring, spring.ends[1 - end.side()])
    }

    /// Returns the load that its springs put on one node.
    #[inline]
    pub(super) fn load_on(&self, node: usize, displacements: &[Spatial]) -> Spatial {
        let (own, mut sum) = (displacements[node], Spatial::ZERO);
        for &end in self.ends_at(node) {
            let (spring, other) = self.across(end);
            let (arm, other_arm) = (spring.arms[end.side()], spring.arms[1 - end.side()]);
            let stretch = displacements[other].displacement_at(other_arm) - own.displacement_at(arm);
            let load = Spatial { linear: spring.linear * stretch.linear, angular: spring.angular * stretch.angular };
            sum += load.load_from(arm);
        }
        sum
    }

    /// Adds to each node's entry the load that its springs put on it.
    pub(super) async fn add_loads(&self, displacements: &[Spatial], loads: &mut [Spatial], budget: &WorkBudget) {
        let add = |index: usize| {
            let spring = &self.springs[index];
            let load = spring.load(displacements);
            loads[spring.ends[0]] += load.load_from(spring.arms[0]);
            loads[spring.ends[1]] -= load.load_from(spring.arms[1]);
        };
        budget.for_each(self.springs.len(), SPRING_WORK, add).await;
    }
}
