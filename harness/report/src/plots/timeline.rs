//! FPS and frame time along the median timeline or one captured run, with shots, breaks and the budget.

use std::collections::BTreeSet;
use std::ops::Range;

use shatterbench_results::{EventKind, Frame, Summary};

use super::canvas::{Canvas, Chart, Drawn, HEADER_HEIGHT, INK, LineStyle, Swatch, chart, draw_line, legend};
use super::{FileNames, Plot, PlotInput, hover};
use crate::ReportError;
use crate::words::number;

/// The most points in a curve, which is about one for every two pixels.
const MAX_POINTS: usize = 500;
/// The top of the y axis as a multiple of the highest value, which leaves room for the markers.
pub(super) const TOP_ROOM: f64 = 1.15;
pub(super) const LIMIT_STYLE: LineStyle = LineStyle { colour: INK, width: 3, dashed: true };

/// Downsamples a long timeline to the slowest of each group of consecutive frames, so that no spike is lost.
pub(super) fn downsampled(timeline: &[Frame]) -> impl Iterator<Item = &Frame> {
    let stretches = timeline.chunks(timeline.len().div_ceil(MAX_POINTS).max(1));
    stretches.filter_map(|stretch| stretch.iter().max_by(|a, b| a.frame_ms.total_cmp(&b.frame_ms)))
}

pub(super) fn time_axis(input: &PlotInput) -> Option<&'static str> {
    Some(if input.panel.manifest.source().is_deterministic() { "simulated time (s)" } else { "time (s)" })
}

pub(super) fn end_s(summary: &Summary) -> f64 {
    match summary.timeline[..] {
        [.., last] if !summary.case.repeats => last.time_s + last.frame_ms / 1000.0,
        [.., before, last] => 2.0 * last.time_s - before.time_s,
        _ => 0.0,
    }
}

pub(super) fn fps(canvas: &Canvas, input: &PlotInput) -> Drawn {
    let target = input.panel.profile.target_fps;
    draw(canvas, input, "frames a second", (target, format!("target {target}")), |frame| 1000.0 / frame.frame_ms)
        .map(drop)
}

/// Plots frame times, with a tooltip for the frame under the pointer.
pub(super) fn frame_time(input: &PlotInput, files: &mut FileNames) -> Result<Plot, ReportError> {
    let (budget, mut area) = (input.panel.profile.budget_ms(), Default::default());
    let mut plot = input.plot(files, "frame-time", "Frame time", |canvas| {
        area = draw(canvas, input, "ms", (budget, format!("budget {} ms", number(budget))), |frame| frame.frame_ms)?;
        Ok(())
    })?;
    let end = plot.svg.rfind("</svg>").unwrap_or(plot.svg.len());
    plot.svg.insert_str(end, &hover::layer(&input.panel.summaries, input.shared_max(end_s), area));
    Ok(plot)
}

/// Draws each method's curve, and returns the pixel ranges in x and y of the area inside the axes.
fn draw(
    canvas: &Canvas,
    input: &PlotInput,
    unit: &str,
    (limit, limit_name): (f64, String),
    value: fn(&Frame) -> f64,
) -> Drawn<(Range<i32>, Range<i32>)> {
    let highest = input.shared_max(|summary| downsampled(&summary.timeline).map(value).fold(limit, f64::max));
    let end_s = input.shared_max(end_s);
    let chart = chart(canvas, (time_axis(input), end_s), (unit, highest * TOP_ROOM))?;
    draw_line(canvas, &[0.0, end_s].map(|time_s| chart.backend_coord(&(time_s, limit))), LIMIT_STYLE)?;

    let mut entries = Vec::new();
    for summary in &input.panel.summaries {
        let pixels: Vec<_> =
            downsampled(&summary.timeline).map(|frame| chart.backend_coord(&(frame.time_s, value(frame)))).collect();
        draw_line(canvas, &pixels, input.style_of(summary))?;
        let method = &summary.case.id.method;
        let name = summary.shown_run.map_or(method.clone(), |run| format!("{method}, run {run}"));
        entries.push((Swatch::Line(input.style_of(summary)), name));
    }
    mark_events(canvas, &chart, &input.panel.summaries, |frame| (frame.time_s, value(frame)))?;
    entries.push((Swatch::Line(LIMIT_STYLE), limit_name));
    legend(canvas, &if input.panel.manifest.imported { entries } else { with_event_entries(entries) })?;
    Ok(chart.plotting_area().get_pixel_range())
}

/// Draws a triangle along the top for each shot, and a ring on the curve for each break.
pub(super) fn mark_events(
    canvas: &Canvas,
    chart: &Chart,
    summaries: &[Summary],
    point: impl Fn(&Frame) -> (f64, f64),
) -> Drawn {
    let mut drawn = BTreeSet::new();
    for summary in summaries {
        for event in summary.events() {
            let (x, y) = chart.backend_coord(&point(&summary.timeline[event.frame as usize]));
            let (swatch, pixel) = match event.kind {
                EventKind::Shot => (Swatch::Shot, (x, HEADER_HEIGHT as i32 + 9)),
                EventKind::Break => (Swatch::Break, (x, y)),
                EventKind::Hit => continue,
            };
            // Markers a few pixels apart would only hide each other.
            if drawn.insert((pixel.0 / 4, pixel.1 / 4)) {
                swatch.draw(canvas, pixel)?;
            }
        }
    }
    Ok(())
}

pub(super) fn with_event_entries(mut entries: Vec<(Swatch, String)>) -> Vec<(Swatch, String)> {
    entries.extend([(Swatch::Shot, "shot".into()), (Swatch::Break, "break".into())]);
    entries
}
