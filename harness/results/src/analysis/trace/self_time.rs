//! Divides a frame among its spans by self time: a span's time without what is nested in it.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::trace::sort_outermost_first;
use crate::{Phase, Span, TracedFrame};

/// The total self time of the spans that have one name in one phase.
#[derive(Debug, Clone, PartialEq)]
pub struct FramePart {
    /// The phase that the spans are in.
    pub phase: Phase,
    /// The spans' name, or `None` for the time in the phase that no span covers.
    pub name: Option<String>,
    /// The spans' self time: their duration without the spans nested in them.
    pub ms: f64,
}

impl TracedFrame {
    /// Returns the frame's parts, ordered by phase and then by their start. They sum to the frame, because threads that
    /// work for the script at the same moment share that moment equally.
    pub fn parts(&self) -> Vec<FramePart> {
        let mut spans = self.spans.clone();
        spans.retain(|span| span.end_us() > span.start_us && span.object.is_none());
        sort_outermost_first(&mut spans);
        let ends = spans.iter().enumerate().flat_map(|(index, span)| [(span.start_us, index), (span.end_us(), index)]);
        let mut ends: Vec<(f64, usize)> = ends.collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));

        // The indices of the open spans, of which the last is the innermost.
        let (mut phases, mut by_thread) = (BTreeSet::new(), BTreeMap::<u32, BTreeSet<usize>>::new());
        let mut totals = BTreeMap::<(usize, Option<&str>), (usize, f64)>::new();
        for (&(from_us, index), &(to_us, _)) in ends.iter().zip(ends.iter().skip(1)) {
            let span = &spans[index];
            let open = if span.phase().is_some() { &mut phases } else { by_thread.entry(span.thread).or_default() };
            if !open.remove(&index) {
                open.insert(index);
            }
            let phase = phases.last().and_then(|index| spans[*index].phase());
            let Some(phase) = phase.filter(|_| to_us > from_us) else { continue };
            let working = by_thread.values().filter_map(|open| open.last().copied());
            let working: Vec<usize> = working.filter(|index| blocks_the_frame(&spans[*index], phase)).collect();
            let share_us = (to_us - from_us) / working.len().max(1) as f64;
            let names = working.iter().map(|index| (Some(spans[*index].name.as_str()), *index));
            for (name, order) in names.chain(working.is_empty().then_some((None, usize::MAX))) {
                totals.entry((phase as usize, name)).or_insert((order, 0.0)).1 += share_us;
            }
        }

        let mut totals = Vec::from_iter(totals);
        totals.sort_by_key(|&((phase, _), (order, _))| (phase, order));
        let parts = totals.into_iter().map(|((phase, name), (_, us))| FramePart {
            phase: Phase::ALL[phase],
            name: name.map(str::to_owned),
            ms: us / 1000.0,
        });
        parts.collect()
    }
}

/// Returns whether the frame waits for a span. Outside the script phase, a span on another thread is background
/// fracture, which it does not wait for.
fn blocks_the_frame(span: &Span, phase: Phase) -> bool {
    phase == Phase::Script || (phase == Phase::Physics && span.thread == 0)
}
