//! The contact graph of a solid's parts, and samples of where they meet, found at load.
//!
//! Cuts hand each sample on to the fragment that it lies in. A sample proves that two fragments are one piece, and says
//! how much of their volume is counted twice, with no test of their triangles.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use glam::DVec3;

use super::adjacency::FragmentIndex;
use crate::brep::part::Part;
use crate::brep::sample::Sample;
use crate::math::bounds::Bounds;
use crate::math::triangle::sides;
use crate::memory::bytes_of;
use crate::spatial::mesh_query::MeshQuery;
use crate::spatial::scanline::{Interval, intervals};

/// The total number of times that the sampling lines cross the surface.
const CROSSINGS: usize = 10_000;
/// The volume below which samples are merged, as a share of the solid's. Every cut has to test each sample.
const LEAST_SAMPLE: f64 = 1.0 / 12_000.0;
/// The smallest piece whose overlap is estimated, as a share of the solid's volume. A smaller piece has too few
/// samples.
const LEAST_SHARE: f64 = 1.0 / 180.0;
/// The number of grid cubes along the solid's diagonal. Two parts get a sample in each cube where they touch.
const CUBES: f64 = 24.0;
/// To find where parts touch, the edges of at most about this many triangles are sampled.
const MOST_TRIANGLES: usize = 8_000;
/// The most neighbours of a part that are tested. A part with more, such as a leaf in a bush, may touch any of them.
const MOST_NEIGHBOURS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// The pairs of parts whose boxes meet but which do not touch, sorted, each with the lower index first.
    apart: Vec<[u32; 2]>,
    /// The smallest piece volume for which the overlap samples give a reliable mass.
    pub least_volume: f64,
}

impl Contacts {
    /// Finds the parts that do not touch, and gives each part its samples. `excess` is the volume that overlaps add to
    /// the sum of the parts' volumes.
    pub(crate) fn find(parts: &mut [Part], excess: f64, gap: f64) -> Self {
        let (fragments, volume) = (FragmentIndex::new(parts), Part::gross(parts).volume);
        let mut samples = overlaps(parts, &fragments, excess);
        samples.iter_mut().for_each(|samples| thin_out(samples, LEAST_SAMPLE * volume));
        let stride = parts.iter().map(|part| part.triangles.len()).sum::<usize>().div_ceil(MOST_TRIANGLES);
        let whole = Bounds::of(parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max]));
        let mut apart = Vec::new();
        for (own, samples) in samples.iter_mut().enumerate() {
            let mut others: Vec<usize> = fragments.near(own, gap).take(MOST_NEIGHBOURS + 1).collect();
            if others.len() > MOST_NEIGHBOURS {
                continue;
            }
            others.retain(|&other| other != own);
            for &other in &others {
                if other > own && !fragments.touch(own, other, gap) {
                    apart.push([own as u32, other as u32]);
                }
            }
            let others: Vec<_> = others.into_iter().map(|other| (other as u32, fragments.query(other))).collect();
            add_touches(&parts[own], stride, &others, &whole, gap, samples);
        }
        apart.sort_unstable();
        for (part, mut samples) in parts.iter_mut().zip(samples) {
            samples.sort_by_key(|sample| sample.other);
            samples.shrink_to_fit();
            part.samples = samples;
        }
        Self { apart, least_volume: LEAST_SHARE * volume }
    }

    /// Returns whether two fragments are known not to touch, because the parts that they were cut from did not.
    pub(crate) fn are_apart(&self, a: &Part, b: &Part) -> bool {
        self.apart.binary_search(&[a.source_part.min(b.source_part), a.source_part.max(b.source_part)]).is_ok()
    }

    pub(crate) fn bytes(&self) -> usize {
        bytes_of(&self.apart)
    }
}

/// Returns, for each part, samples of its overlap with earlier parts or with itself. Their volumes add up to `excess`.
fn overlaps(parts: &[Part], fragments: &FragmentIndex, excess: f64) -> Vec<Vec<Sample>> {
    let mut samples = vec![Vec::new(); parts.len()];
    if excess <= 0.0 {
        return samples;
    }
    let triangles: Vec<_> = parts.iter().flat_map(Part::corners).collect();
    let tolerance = parts.iter().map(|part| part.tolerance).fold(0.0, f64::max);
    for Interval { middle, length, winding_number } in intervals(&triangles, CROSSINGS, tolerance) {
        if winding_number > 1 {
            let mut holders: Vec<usize> = fragments.within(Bounds::of([middle])).collect();
            holders.retain(|&part| fragments.query(part).winding_number_at(middle) > 0);
            holders.sort_unstable();
            let Some(&first) = holders.first() else { continue };
            let owners = &holders[usize::from(holders.len() > 1)..];
            let (volume, other) = (f64::from(winding_number - 1) * length / owners.len() as f64, first as u32);
            owners.iter().for_each(|&owner| samples[owner].push(Sample { middle, length, volume, other }));
        }
    }
    let factor = excess / samples.iter().flatten().map(|sample| sample.volume).sum::<f64>();
    samples.iter_mut().flatten().for_each(|sample| sample.volume *= factor);
    samples
}

/// Merges small samples by systematic resampling: of neighbours that together have the `least` volume, the middle one
/// stands for all.
fn thin_out(samples: &mut Vec<Sample>, least: f64) {
    samples.sort_by_key(|sample| sample.other);
    let mut owed = 0.0;
    samples.retain_mut(|sample| {
        if sample.volume >= least {
            return true;
        }
        owed += sample.volume;
        let is_due = owed > least / 2.0;
        (sample.volume, owed) = (least, if is_due { owed - least } else { owed });
        is_due
    });
}

/// Adds point samples along a part's edges, in each grid cube where it touches another part and has no sample for that
/// part yet.
fn add_touches(
    part: &Part,
    stride: usize,
    others: &[(u32, &MeshQuery)],
    whole: &Bounds,
    gap: f64,
    samples: &mut Vec<Sample>,
) {
    let cube = whole.diagonal() / CUBES;
    let place = |point: DVec3, other: u32| (((point - whole.min) / cube).as_uvec3(), other);
    let mut taken: HashSet<_, FixedState> = samples.iter().map(|sample| place(sample.middle, sample.other)).collect();
    let edges = part.triangles.iter().step_by(stride).flat_map(|&triangle| sides(triangle));
    for [from, to] in edges.filter(|[from, to]| from < to).map(|ends| ends.map(|end| part.shell.points[end as usize])) {
        let steps = (from.distance(to) / cube).ceil();
        for point in (0..steps as u32).map(|step| from.lerp(to, (f64::from(step) + 0.5) / steps)) {
            for &(other, query) in others {
                if query.bounds.grown(gap).contains(point)
                    && !taken.contains(&place(point, other))
                    && (query.is_near(point, gap) || query.winding_number_at(point) > 0)
                {
                    taken.insert(place(point, other));
                    samples.push(Sample { middle: point, length: 0.0, volume: 0.0, other });
                }
            }
        }
    }
}
