//! The nodes and bonds that describe a structure.

use glam::{DQuat, DVec3};

use super::patch::Patch;

/// The floor on a strength, so that a usage is always finite.
const LEAST_STRENGTH_PA: f64 = 1e-6;

/// The stresses that a material bears, in pascals. A strength may be infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strength {
    /// The pressure that crushes the material.
    pub compression: f64,
    /// The stress that pulls the material apart.
    pub tension: f64,
    /// The shear stress that the material bears without the help of friction.
    pub shear: f64,
}

impl Strength {
    /// Returns the lesser of each strength, which is what a bond between two materials bears.
    pub fn min(self, other: Self) -> Self {
        Self {
            compression: self.compression.min(other.compression),
            tension: self.tension.min(other.tension),
            shear: self.shear.min(other.shear),
        }
    }

    /// Returns each strength multiplied by `factor`.
    pub fn scaled(self, factor: f64) -> Self {
        Self { compression: self.compression * factor, tension: self.tension * factor, shear: self.shear * factor }
    }
}

/// Returns the share of a strength that a stress uses. A negative stress uses none.
pub(super) fn usage(stress_pa: f64, strength_pa: f64) -> f64 {
    stress_pa.max(0.0) / strength_pa.max(LEAST_STRENGTH_PA)
}

/// A rigid body in a structure: a piece, or a whole object.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Node {
    /// The body's mass.
    pub mass_kg: f64,
    /// The body's centre of mass.
    pub centroid: DVec3,
    /// The shape by which the body's own cross-sections are checked. Without one, only its bonds can fail.
    pub beam: Option<Beam>,
}

/// The oriented box round a whole unbroken object, by which its own bending is checked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Beam {
    /// The middle of the box.
    pub centre: DVec3,
    /// The rotation from the box's axes to the structure's.
    pub rotation: DQuat,
    /// The sides of the box, in metres.
    pub size: DVec3,
    /// The object's volume divided by the box's.
    pub fill: f64,
    /// The strength of the object's material.
    pub strength: Strength,
}

/// An elastic connection between two nodes, or between a node and an anchor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bond {
    /// The index of the node that the patch's normal points out of.
    pub first: u32,
    /// The index of the other node. `None` is an anchor, which does not move.
    pub second: Option<u32>,
    /// The area over which the two touch.
    pub patch: Patch,
    /// The strength of the bond.
    pub strength: Strength,
    /// Whether the bond has cracked into a dry joint, as in masonry with no mortar. Such a joint turns and slides
    /// easily, and holds only by pressure and friction.
    pub is_cracked: bool,
}
