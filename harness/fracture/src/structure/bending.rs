//! Checks the cross-sections of a whole object, which the solver treats as rigid.

use glam::{DMat3, DVec3};

use super::loads::{BeamLoad, BondLoad};
use super::model::{Beam, Bond, Node, usage};

/// The number of equal spans along each axis. Their ends are the stations: the places whose cross-sections are checked.
/// The count is even, so that one station is midway.
const SPANS: usize = 12;
/// The number of a beam's patches that count as its supports, most loaded first. Their edges are stations too, since an
/// overhang bends most at its support.
const SUPPORTS: usize = 4;
/// The share of the length that stations stay within, so that a bond on an end face lies wholly on one side of them.
const STATION_RANGE_SHARE: f64 = 0.99;
/// The least share of its extent that a continuous patch covers. Less may be two seats with a span between them.
const CONTINUOUS_SHARE: f64 = 0.6;
/// A neighbour that is at least this many times as deep as a beam takes all the bending along their bond. The neighbour
/// is then 27 times as stiff.
const STIFFENING_DEPTHS: f64 = 3.0;
/// The most cross-sections that are checked in one beam.
pub(super) const STATIONS: usize = 2 * (SPANS + 1 + 2 * SUPPORTS);

/// A force and a moment on a beam, spread over a box, all in the beam's coordinates.
pub(super) struct SpreadLoad {
    force: DVec3,
    moment: DVec3,
    centre: DVec3,
    min: DVec3,
    max: DVec3,
    /// The support that holds the beam all over the box, so that it cannot bend there.
    bedding: Option<Bedding>,
}

#[derive(Clone, Copy, PartialEq)]
enum Bedding {
    Anchor,
    /// A much deeper object, such as a wall on a slab.
    Stiffener,
}

impl SpreadLoad {
    pub(super) fn of_weight(node: &Node, beam: &Beam, weight: DVec3) -> Self {
        let to_beam = beam.rotation.conjugate();
        let (force, moment) = (to_beam * weight, to_beam * (node.centroid - beam.centre).cross(weight));
        Self { force, moment, centre: DVec3::ZERO, min: -beam.size / 2.0, max: beam.size / 2.0, bedding: None }
    }

    pub(super) fn of_bond(bond: &Bond, load: &BondLoad, nodes: &[Node], node: u32, beam: &Beam) -> Self {
        let (to_beam, patch) = (beam.rotation.conjugate(), &bond.patch);
        let (sign, other) = if bond.first == node { (1.0, bond.second) } else { (-1.0, Some(bond.first)) };
        let depth = |beam: &Beam| (beam.rotation.conjugate() * patch.normal).abs().dot(beam.size);
        let stiffens =
            |other: u32| nodes[other as usize].beam.is_some_and(|it| depth(&it) >= STIFFENING_DEPTHS * depth(beam));
        let bedding = other.map_or(Some(Bedding::Anchor), |other| stiffens(other).then_some(Bedding::Stiffener));
        let centre = to_beam * (patch.centre - beam.centre);
        let (x, y) = (to_beam * patch.axis, to_beam * patch.normal.cross(patch.axis));
        let points = patch.outline.map(|point| centre + point.x * x + point.y * y);
        Self {
            force: to_beam * load.force * sign,
            moment: to_beam * load.moment * sign,
            centre,
            min: points.into_iter().fold(centre, DVec3::min),
            max: points.into_iter().fold(centre, DVec3::max),
            bedding: bedding.filter(|_| patch.area >= CONTINUOUS_SHARE * patch.extent().element_product()),
        }
    }

    /// Returns the force of the part beyond a station on an axis, and that part's moment about the station.
    fn beyond(&self, axis: usize, station: f64) -> (DVec3, DVec3) {
        let (from, to) = (self.min[axis], self.max[axis]);
        if to <= station {
            return (DVec3::ZERO, DVec3::ZERO);
        }
        let share = if from >= station { 1.0 } else { (to - station) / (to - from) };
        let mut arm = self.centre;
        arm[axis] = from.midpoint(to);
        let moment = self.moment + (self.centre - arm).cross(self.force);
        arm[axis] = from.max(station).midpoint(to) - station;
        // The force is uniform, and the moment is a load that varies linearly, whose bending is this cubic.
        (share * self.force, share * arm.cross(self.force) + share * share * (3.0 - 2.0 * share) * moment)
    }
}

/// Checks cross-sections at stations along each of the beam's two longer axes, and returns the one whose stress is the
/// greatest share of the beam's strength. `loads` are those of the beam's bonds, and must balance its `weight`.
pub(super) fn worst_section(node: u32, beam: &Beam, weight: SpreadLoad, mut loads: Vec<SpreadLoad>) -> BeamLoad {
    let mut worst = BeamLoad { node, usage: 0.0, unstiffened_usage: 0.0, point: DVec3::ZERO, normal: DVec3::X };
    if !(beam.centre.is_finite() && beam.rotation.is_finite()) {
        return worst;
    }
    worst.point = beam.centre;
    loads.sort_by(|a, b| b.force.length_squared().total_cmp(&a.force.length_squared()));
    let supports = loads.len().min(SUPPORTS);
    loads.push(weight);
    for axis in (0..3).filter(|&axis| axis != beam.size.min_position()) {
        let (length, normal) = (beam.size[axis], DMat3::from_quat(beam.rotation).col(axis));
        let even = (0..=SPANS).map(|station| length * (station as f64 / SPANS as f64 - 0.5));
        let edges = loads[..supports].iter().flat_map(|load| [load.min[axis], load.max[axis]]);
        for station in even
            .chain(edges)
            .map(|station| station.min(STATION_RANGE_SHARE * length / 2.0).max(-STATION_RANGE_SHARE * length / 2.0))
        {
            let across = |load: &&SpreadLoad| load.min[axis] < station && station < load.max[axis];
            let lies_on = |bedding| loads.iter().filter(across).any(|load| load.bedding == Some(bedding));
            let usage = section_usage(beam, &loads, axis, station);
            if !usage.is_finite() || lies_on(Bedding::Anchor) {
                continue;
            }
            worst.unstiffened_usage = worst.unstiffened_usage.max(usage);
            if usage > worst.usage && !lies_on(Bedding::Stiffener) {
                worst = BeamLoad { usage, point: beam.centre + station * normal, normal, ..worst };
            }
        }
    }
    worst
}

fn section_usage(beam: &Beam, loads: &[SpreadLoad], axis: usize, station: f64) -> f64 {
    let parts = loads.iter().map(|load| load.beyond(axis, station));
    let (force, moment) = parts.fold((DVec3::ZERO, DVec3::ZERO), |sum, part| (sum.0 + part.0, sum.1 + part.1));
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let area = beam.fill * beam.size[u] * beam.size[v];
    let bending = 6.0 * (moment[u].abs() / beam.size[v] + moment[v].abs() / beam.size[u]);
    let tension = usage((bending + force[axis]) / area, beam.strength.tension);
    tension.max(usage((bending - force[axis]) / area, beam.strength.compression))
}
