//! Closes a clipped face again with edges along the plane. A concave face may need several.

use super::chain::Chain;
use super::{FaceId, Shell};
use crate::math::bounds::Bounds;

/// A sequence of kept corners of a ring, from where the ring passes behind the plane to where it comes out.
pub(super) struct CornerRun {
    /// The index of the run's first corner in [`Shell::corners`].
    start: usize,
    end: usize,
    /// The run that the face's new edge along the plane leads to.
    next: usize,
    is_traced: bool,
}

impl CornerRun {
    /// Makes a run. `number` is its index among the face's runs.
    #[inline]
    pub(super) fn new(start: usize, end: usize, number: usize) -> Self {
        Self { start, end, next: number, is_traced: false }
    }
}

/// Closes the runs of one face with edges along the plane. Those edges, reversed, outline the cap.
#[inline]
pub(super) fn join_runs(runs: &mut Vec<CornerRun>, face: FaceId, work: &mut Shell, cap: &mut Chain) {
    if let [CornerRun { start, end, .. }] = runs[..] {
        cap.add(work.corners[start], work.corners[end - 1]);
        work.close_ring_from(start, face);
        return runs.clear();
    }
    pair_runs(runs, work);
    for first in 0..runs.len() {
        let (mut index, start) = (first, work.corners.len());
        while !std::mem::replace(&mut runs[index].is_traced, true) {
            let run = &runs[index];
            work.corners.extend_from_within(run.start..run.end);
            cap.add(work.corners[runs[run.next].start], work.corners[run.end - 1]);
            index = run.next;
        }
        work.close_ring_from(start, face);
    }
    runs.clear();
}

/// Links each run to the next. The plane meets a face in separate intervals of one line, so the nth exit along that
/// line leads to the nth entry. Exits and entries are sorted separately, which pairs them however near they are.
fn pair_runs(runs: &mut [CornerRun], shell: &Shell) {
    let end_of = |run: &CornerRun, is_exit: bool| {
        shell.points[shell.corners[if is_exit { run.end - 1 } else { run.start }] as usize]
    };
    let line = Bounds::of(runs.iter().flat_map(|run| [end_of(run, false), end_of(run, true)]));
    let axis = line.size().max_position();
    let [entries, exits] = [false, true].map(|is_exit| {
        let mut order: Vec<usize> = (0..runs.len()).collect();
        order.sort_by(|&a, &b| end_of(&runs[a], is_exit)[axis].total_cmp(&end_of(&runs[b], is_exit)[axis]));
        order
    });
    for (exit, entry) in exits.into_iter().zip(entries) {
        runs[exit].next = entry;
    }
}
