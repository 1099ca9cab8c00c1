//! Variety and gathering. docs/looks.md defines both.

use bevy::math::DVec3;
use bevy::platform::collections::HashMap;

use super::scan::Scan;

/// Distances from the hit are ranked in this many steps across the object.
const DISTANCE_STEPS: usize = 2048;
/// A span is measured at points no further apart than this share of the object's diagonal.
const POINT_SPACING: f64 = 1.0 / 64.0;

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// How unlike the breaks of one object are, over every pair of them: 0 if they are all the same.
pub(super) fn variety(breaks: &[Scan]) -> Option<f64> {
    let pairs = breaks.iter().enumerate().flat_map(|(index, a)| breaks[..index].iter().map(move |b| (a, b)));
    mean(pairs.filter_map(|(a, b)| Some(1.0 - likeness(a, b)?)))
}

/// The mean, over the pieces of both, of a piece's best intersection over union with one of the other break.
fn likeness(a: &Scan, b: &Scan) -> Option<f64> {
    let mut shared: HashMap<(usize, usize), f64> = HashMap::new();
    for (in_a, in_b) in a.lines.iter().zip(&b.lines) {
        for (one, other) in in_a.iter().flat_map(|one| in_b.iter().map(move |other| (one, other))) {
            let length = one.to_z.min(other.to_z) - one.from_z.max(other.from_z);
            if length > 0.0 {
                *shared.entry((one.piece, other.piece)).or_default() += length;
            }
        }
    }
    let (mut best_in_a, mut best_in_b) = (vec![0.0; a.lengths.len()], vec![0.0; b.lengths.len()]);
    for ((one, other), length) in shared {
        let overlap = length / (a.lengths[one] + b.lengths[other] - length);
        best_in_a[one] = overlap.max(best_in_a[one]);
        best_in_b[other] = overlap.max(best_in_b[other]);
    }
    let pieces = best_in_a.into_iter().zip(&a.lengths).chain(best_in_b.into_iter().zip(&b.lengths));
    mean(pieces.filter(|(_, length)| **length > 0.0).map(|(best, _)| best))
}

/// The chance that a point of a random piece is nearer to the hit than a random point of the object, less
/// the chance that it is further. Pieces of one size give 0, wherever the hit is.
pub(super) fn gathering(scan: &Scan, hit: DVec3) -> Option<f64> {
    let diagonal = scan.bounds.diagonal();
    let step_of = |point: DVec3| {
        let step = point.distance(hit) / diagonal * DISTANCE_STEPS as f64;
        (step as usize).min(DISTANCE_STEPS - 1)
    };
    // At each distance: the object's volume, and the number of pieces, each spread over its own volume.
    let (mut volume, mut pieces) = (vec![0.0; DISTANCE_STEPS], vec![0.0; DISTANCE_STEPS]);
    for (line, spans) in scan.lines.iter().enumerate() {
        for span in spans.iter().filter(|span| span.to_z > span.from_z) {
            let points = ((span.to_z - span.from_z).min(diagonal) / (diagonal * POINT_SPACING)).ceil();
            let length = (span.to_z - span.from_z) / points;
            for point in 0..points as u32 {
                let step = step_of(scan.foot(line).extend(span.from_z + (f64::from(point) + 0.5) * length));
                volume[step] += length;
                pieces[step] += length / scan.lengths[span.piece];
            }
        }
    }
    // The smallest pieces matter most here, so those that slip between the lines count as points.
    for (middle, _) in scan.middles.iter().zip(&scan.lengths).filter(|(_, length)| **length == 0.0) {
        pieces[step_of(*middle)] += 1.0;
    }

    let whole: f64 = volume.iter().sum();
    let (mut nearer, mut balance) = (0.0, 0.0);
    for (here, pieces) in volume.into_iter().zip(pieces) {
        balance += pieces * ((whole - nearer - here) - nearer);
        nearer += here;
    }
    (whole > 0.0).then(|| balance / whole / scan.lengths.len() as f64)
}
