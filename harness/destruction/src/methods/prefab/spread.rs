//! Spreads points evenly over a surface, as the centres of pre-fractured patterns. It uses k-means (Lloyd 1982) from
//! farthest-point seeds.

use bevy::math::{DVec2, DVec3};
use shatterbench_fracture::Solid;

const SAMPLES: u32 = 1024;
const ROUNDS: usize = 8;
/// The increments of the R2 sequence, which spreads any number of points evenly over a square.
const R2_INCREMENTS: DVec2 = DVec2::new(0.754_877_666_2, 0.569_840_291);

pub(super) fn over(solid: &Solid, count: usize) -> Vec<DVec3> {
    let samples = samples_of(solid);
    let mut centres = vec![solid.centroid()];
    for _ in 0..count {
        let gap = |sample: &&DVec3| centres[nearest(&centres, **sample)].distance_squared(**sample);
        let farthest = samples.iter().max_by(|a, b| gap(a).total_cmp(&gap(b))).copied();
        centres.extend(farthest);
    }
    centres.remove(0);
    for _ in 0..ROUNDS {
        let mut sums = vec![(DVec3::ZERO, 0.0); centres.len()];
        for &sample in &samples {
            let (sum, count) = &mut sums[nearest(&centres, sample)];
            (*sum, *count) = (*sum + sample, *count + 1.0);
        }
        for (centre, (sum, count)) in centres.iter_mut().zip(sums).filter(|(_, (_, count))| *count > 0.0) {
            *centre = samples[nearest(&samples, sum / count)];
        }
    }
    centres
}

fn nearest(points: &[DVec3], to: DVec3) -> usize {
    (0..points.len())
        .min_by(|&a, &b| points[a].distance_squared(to).total_cmp(&points[b].distance_squared(to)))
        .unwrap_or(0)
}

/// Returns sample points on a solid's surface. Each triangle gets a number in proportion to its area.
fn samples_of(solid: &Solid) -> Vec<DVec3> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length();
    let per_area = f64::from(SAMPLES) / solid.triangles().map(area).sum::<f64>();
    let (mut samples, mut due) = (Vec::new(), 0.0);
    for triangle @ [a, b, c] in solid.triangles() {
        due += area(triangle) * per_area;
        while (samples.len() as f64) + 0.5 < due {
            let DVec2 { x: along, y: across } = (0.5 + R2_INCREMENTS * samples.len() as f64).fract();
            samples.push(a.lerp(b.lerp(c, across), along.sqrt()));
        }
    }
    samples
}
