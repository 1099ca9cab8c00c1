//! Each frame's phases, stacked.

use plotters::prelude::*;
use shatterbench_results::{Frame, Phase, Summary};

use super::PlotInput;
use super::canvas::{Canvas, Drawn, GREEN, MUTED, NAVY, ORANGE, PALE, Swatch, chart, legend};
use super::timeline::{TOP_ROOM, downsampled, end_s, mark_events, time_axis, with_event_entries};

fn colour(phase: Phase) -> RGBColor {
    match phase {
        Phase::Script => NAVY,
        Phase::Physics => ORANGE,
        Phase::Render => PALE,
        Phase::Gpu => GREEN,
        Phase::Other => MUTED,
    }
}

/// Returns the sum of a frame's phases up to and including this one.
fn top_of(frame: &Frame, phase: Phase) -> f64 {
    frame.phases_ms[..=phase as usize].iter().flatten().sum()
}

pub(super) fn phases(canvas: &Canvas, input: &PlotInput, summary: &Summary) -> Drawn {
    let highest = input.shared_max(|summary| {
        downsampled(&summary.timeline).map(|frame| top_of(frame, Phase::Other)).fold(0.0, f64::max)
    });
    let mut chart = chart(canvas, (time_axis(input), input.shared_max(end_s)), ("ms", highest * TOP_ROOM))?;
    let frames: Vec<&Frame> = downsampled(&summary.timeline).collect();
    let ends: Vec<f64> = frames.iter().skip(1).map(|frame| frame.time_s).chain([end_s(summary)]).collect();
    let measured: Vec<Phase> =
        Phase::ALL.into_iter().filter(|phase| summary.worst.phase_ms(*phase).is_some()).collect();

    // Each band is filled down to zero, the top one first.
    for &phase in measured.iter().rev() {
        let steps = frames
            .iter()
            .zip(&ends)
            .flat_map(|(frame, end)| [frame.time_s, *end].map(|time_s| (time_s, top_of(frame, phase))));
        let outline: Vec<_> = steps.chain([(end_s(summary), 0.0), (frames[0].time_s, 0.0)]).collect();
        chart.draw_series([Polygon::new(outline, colour(phase))])?;
    }
    let half_frame_s = end_s(summary) / summary.timeline.len() as f64 / 2.0;
    mark_events(canvas, &chart, std::slice::from_ref(summary), |frame| {
        (frame.time_s + half_frame_s, top_of(frame, Phase::Other))
    })?;
    let entries = measured.iter().map(|phase| (Swatch::Fill(colour(*phase)), phase.name().into()));
    legend(canvas, &with_event_entries(entries.collect()))
}
