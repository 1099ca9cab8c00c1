//! Turns the force and moment in a bond into its usage, and its way of failing.

use glam::{DVec2, DVec3};

use super::loads::{BondLoad, Failure};
use super::model::{Bond, usage};
use super::patch::Patch;

/// The coefficient of friction in every bond, which is about that of rough concrete or dry masonry.
pub const FRICTION: f64 = 0.7;
/// The stress that any cracked bond holds, the weight of 1 cm of water, so that the solver's error cannot open it.
const SLACK_PA: f64 = 100.0;
/// The least share of its area that a cracked bond bears on, since the edge that it tips on flattens.
const LEAST_BEARING: f64 = 0.05;

pub(super) fn bond_load(bond: &Bond, force: DVec3, moment: DVec3) -> BondLoad {
    let stress = Stress::new(&bond.patch, force, moment);
    let (usage, failure) = if bond.is_cracked { stress.on_cracked(bond) } else { stress.on_intact(bond) };
    BondLoad { force, moment, usage, failure }
}

/// The stresses over a patch by beam theory, in pascals.
struct Stress {
    /// The mean normal stress, positive in tension.
    normal: f64,
    /// The first moment of the normal stress about the centre, in newton metres along each principal axis.
    first_moment: DVec2,
    /// The greatest tension and the greatest compression that bending adds.
    bending: [f64; 2],
    /// The greatest shear stress, with torsion.
    shear: f64,
}

impl Stress {
    fn new(patch: &Patch, force: DVec3, moment: DVec3) -> Self {
        let (area, second_moments) = (patch.bearing_area(), patch.bearing_moments());
        let first_moment = patch.in_plane(moment).perp();
        let gradient = first_moment / second_moments;
        let (sliding, twist) = (patch.in_plane(force) / area, moment.dot(patch.normal) / second_moments.element_sum());
        let (mut tension, mut compression, mut shear_squared) = (0.0_f64, 0.0_f64, 0.0_f64);
        for point in patch.outline {
            tension = tension.max(gradient.dot(point));
            compression = compression.max(-gradient.dot(point));
            shear_squared = shear_squared.max((sliding + twist * point.perp()).length_squared());
        }
        let normal = force.dot(patch.normal) / area;
        Self { normal, first_moment, bending: [tension, compression], shear: shear_squared.sqrt() }
    }

    /// Applies the Mohr-Coulomb criterion, with limits on tension and compression.
    fn on_intact(&self, Bond { strength, .. }: &Bond) -> (f64, Failure) {
        let pressure = (-self.normal).max(0.0);
        let crushing = usage(self.bending[1] - self.normal, strength.compression);
        let tearing = usage(self.bending[0] + self.normal, strength.tension)
            .max(usage(self.shear - FRICTION * pressure, strength.shear));
        if crushing > tearing {
            (crushing, Failure::Crushes)
        } else {
            (tearing, if pressure > SLACK_PA { Failure::Cracks } else { Failure::Parts })
        }
    }

    /// Checks that the resultant presses on the patch, inside its outline and inside the cone of friction.
    fn on_cracked(&self, Bond { strength, patch, .. }: &Bond) -> (f64, Failure) {
        let pressure = (-self.normal).max(0.0);
        let tipping = self.tipping_pressure(patch);
        let opening = holding(self.normal + pressure + tipping, pressure, strength.tension);
        let parting = opening.max(holding(self.shear, FRICTION * pressure, strength.shear));
        // An eccentric load bears on the part of the patch that is centred on it (Meyerhof 1953).
        let bearing = (1.0 - tipping / (pressure + SLACK_PA)).max(LEAST_BEARING);
        let crushing = usage(pressure / bearing, strength.compression);
        if parting > 1.0 || parting > crushing { (parting, Failure::Parts) } else { (crushing, Failure::Crushes) }
    }

    /// Returns the least mean pressure that keeps the resultant inside the outline.
    fn tipping_pressure(&self, patch: &Patch) -> f64 {
        let over_edge = |corner: usize| {
            let from = patch.outline[corner];
            let edge = patch.outline[(corner + 1) % patch.outline.len()] - from;
            // Points that differ only by rounding make an edge with no direction.
            let is_edge = edge.length_squared() > f64::EPSILON * patch.area && from.perp_dot(edge) > 0.0;
            if is_edge { -self.first_moment.perp_dot(edge) / from.perp_dot(edge) } else { 0.0 }
        };
        (0..patch.outline.len()).map(over_edge).fold(0.0, f64::max) / patch.bearing_area()
    }
}

/// Returns the usage of a cracked bond. Past 1 it grows with the excess stress, so that it ranks with intact bonds.
fn holding(demand_pa: f64, capacity_pa: f64, strength_pa: f64) -> f64 {
    let excess_pa = demand_pa - capacity_pa - SLACK_PA;
    if excess_pa > 0.0 {
        1.0_f64.next_up() + usage(excess_pa, strength_pa)
    } else {
        usage(demand_pa, capacity_pa + SLACK_PA)
    }
}
