//! Computes variety and gathering, two of the figures for how breaks look. docs/looks.md defines both.

use bevy::math::DVec3;
use bevy::platform::collections::HashMap;

use super::scan::Scan;

/// The number of bins in the histogram of distances from the hit, which spans the object's diagonal.
const DISTANCE_BINS: usize = 2048;
/// The greatest spacing of the sample points along a segment, as a share of the object's diagonal.
const POINT_SPACING: f64 = 1.0 / 64.0;

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// Returns the mean dissimilarity of all pairs of breaks of one object. It is 0 if the breaks are all the same.
pub(super) fn variety(breaks: &[Scan]) -> Option<f64> {
    let pairs = breaks.iter().enumerate().flat_map(|(index, a)| breaks[..index].iter().map(move |b| (a, b)));
    mean(pairs.filter_map(|(a, b)| Some(1.0 - similarity(a, b)?)))
}

/// Returns the similarity of two breaks: the mean, over the pieces of both, of a piece's best intersection over union
/// with a piece of the other break.
fn similarity(a: &Scan, b: &Scan) -> Option<f64> {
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

/// Returns how strongly small pieces gather round the hit: the chance that a point of a random piece is nearer to the
/// hit than a random point of the object, less the chance that it is further. Pieces of one size give 0, wherever the
/// hit is.
pub(super) fn gathering(scan: &Scan, hit: DVec3) -> Option<f64> {
    let diagonal = scan.bounds.diagonal();
    let bin_of = |point: DVec3| {
        let bin = point.distance(hit) / diagonal * DISTANCE_BINS as f64;
        (bin as usize).min(DISTANCE_BINS - 1)
    };
    // These are two histograms by distance: of the object's volume, and of the pieces, each of which has a weight of 1
    // spread over its own volume.
    let (mut volume, mut pieces) = (vec![0.0; DISTANCE_BINS], vec![0.0; DISTANCE_BINS]);
    for (line, segments) in scan.lines.iter().enumerate() {
        for segment in segments.iter().filter(|segment| segment.to_z > segment.from_z) {
            let points = ((segment.to_z - segment.from_z).min(diagonal) / (diagonal * POINT_SPACING)).ceil();
            let length = (segment.to_z - segment.from_z) / points;
            for point in 0..points as u32 {
                let bin = bin_of(scan.line_xy(line).extend(segment.from_z + (f64::from(point) + 0.5) * length));
                volume[bin] += length;
                pieces[bin] += length / scan.lengths[segment.piece];
            }
        }
    }
    // The smallest pieces matter most here, so those that slip between the lines count as points.
    for (centre, _) in scan.centres.iter().zip(&scan.lengths).filter(|(_, length)| **length == 0.0) {
        pieces[bin_of(*centre)] += 1.0;
    }

    let whole: f64 = volume.iter().sum();
    let (mut nearer, mut balance) = (0.0, 0.0);
    for (here, pieces) in volume.into_iter().zip(pieces) {
        balance += pieces * ((whole - nearer - here) - nearer);
        nearer += here;
    }
    (whole > 0.0).then(|| balance / whole / scan.lengths.len() as f64)
}
