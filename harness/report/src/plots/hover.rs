//! The tooltips of the frame plot. They are SVG elements that CSS shows on hover, so they need no script.

use std::collections::BTreeMap;
use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use shatterbench_results::{BreakFrame, Phase, Summary};

use super::canvas::{HEADER_HEIGHT, SIZE};
use crate::plain::printable;
use crate::words::{counted, number};
use crate::worst_frame::destruction;

/// The number of columns along the time axis, which bounds a plot's size. Each is about two pixels wide on a page.
const MAX_COLUMNS: usize = 240;
/// The height of a tooltip's line, in pixels.
const LINE_HEIGHT: usize = 32;
/// The size of a tooltip's text, in pixels.
const FONT_SIZE: usize = 26;
/// The number of characters that fit in a line at [`FONT_SIZE`]. A longer line is set smaller.
const LINE_CHARS: usize = 84;
/// The number of characters at which a tooltip's line is cut.
const MAX_LINE_CHARS: usize = 130;
/// The longest part of a method's name that is shown, so that the name leaves room for the times.
const MAX_NAME_CHARS: usize = 24;

/// The style sheet that shows a tooltip on hover. An attribute hides the tooltip, so it stays hidden in a program that
/// drops this sheet.
const STYLE: &str = ".frames>g{cursor:crosshair}.frames>g:hover>rect{fill:#1a1a1a;fill-opacity:.25}\
    .frames>g:hover>g{display:inline;pointer-events:none}.frames g g rect{fill:#fff;stroke:#555;stroke-width:2}";

/// One method's frames in one column of the plot.
struct Stretch<'a> {
    summary: &'a Summary<'a>,
    /// The number of the slowest frame, which the tooltip describes.
    slowest: usize,
    frames: usize,
    breaks: Vec<BreakFrame<'a>>,
}

impl Stretch<'_> {
    fn slowest_ms(&self) -> f64 {
        self.summary.timeline[self.slowest].frame_ms
    }

    fn slowest_time_s(&self) -> f64 {
        self.summary.timeline[self.slowest].time_s
    }

    /// Returns a line with the frame's phases, and a line with what broke if anything did.
    fn lines(&self) -> impl Iterator<Item = String> {
        let (index, frame) = (self.slowest, &self.summary.timeline[self.slowest]);
        let method = shortened(&self.summary.case.id.method, MAX_NAME_CHARS);
        let phase = |phase: Phase| Some(format!("{} {}", phase.name(), number(frame.phase_ms(phase)?)));
        let phases = Vec::from_iter(Phase::ALL.into_iter().filter_map(phase)).join(", ");
        let phases = if phases.is_empty() { phases } else { format!(" ({phases})") };
        let times = format!("{method}, frame {index}: {} ms{phases}", number(frame.frame_ms));

        let shown = self.breaks.iter().max_by_key(|breaks| (breaks.frame == index, breaks.pieces()));
        let broken = shown.map(|breaks| {
            let when = if self.frames > 1 { format!("in frame {}, ", breaks.frame) } else { String::new() };
            let others = (self.breaks.len() > 1).then(|| counted(self.breaks.len() as u64 - 1, "other frame"));
            let others = others.map(|others| format!("; also breaks in {others}")).unwrap_or_default();
            format!("↳ {when}{}{others}", destruction(breaks))
        });
        [times].into_iter().chain(broken)
    }
}

/// Returns the SVG elements that go on top of a plot whose axes span `end_s` seconds and enclose the pixels `area`.
pub(super) fn layer(summaries: &[Summary], end_s: f64, (xs, ys): (Range<i32>, Range<i32>)) -> String {
    let columns = columns(summaries, end_s);
    let pixel =
        |time_s: f64| xs.start + (share_of_axis(time_s, end_s) * f64::from(xs.end - 1 - xs.start)).round() as i32;
    // Each tooltip belongs to the pixels that are nearest to its slowest frame, so a spike is easy to point at.
    let slowest_time_s = |column: &Vec<Stretch>| {
        column.iter().max_by(|a, b| a.slowest_ms().total_cmp(&b.slowest_ms())).map_or(0.0, Stretch::slowest_time_s)
    };
    let times_s = Vec::from_iter(columns.iter().map(slowest_time_s));
    let between = times_s.windows(2).map(|pair| pixel((pair[0] + pair[1]) / 2.0));
    let edges = Vec::from_iter([xs.start].into_iter().chain(between).chain([xs.end]));
    let layer = html! {
        style { (PreEscaped(STYLE)) }
        g.frames fill="none" pointer-events="all" font-family="sans-serif" font-size=(FONT_SIZE) {
            @for ((column, time_s), edges) in columns.iter().zip(times_s).zip(edges.windows(2)) {
                g {
                    rect x=(edges[0]) y=(ys.start) width=((edges[1] - edges[0]).max(1)) height=(ys.end - ys.start) {}
                    (tooltip(column, time_s))
                }
            }
        }
    };
    printable(&layer.into_string())
}

fn share_of_axis(time_s: f64, end_s: f64) -> f64 {
    if end_s > 0.0 { (time_s / end_s).clamp(0.0, 1.0) } else { 0.0 }
}

/// Groups the frames of all methods by time, from left to right. Columns with no frame are left out.
fn columns<'a>(summaries: &'a [Summary<'a>], end_s: f64) -> Vec<Vec<Stretch<'a>>> {
    let mut columns: BTreeMap<usize, Vec<Stretch>> = BTreeMap::new();
    for summary in summaries {
        let column_of =
            |frame: usize| (share_of_axis(summary.timeline[frame].time_s, end_s) * MAX_COLUMNS as f64).round() as usize;
        let mut stretches: BTreeMap<usize, Stretch> = BTreeMap::new();
        for (index, frame) in summary.timeline.iter().enumerate() {
            let first = Stretch { summary, slowest: index, frames: 0, breaks: Vec::new() };
            let stretch = stretches.entry(column_of(index)).or_insert(first);
            stretch.frames += 1;
            if frame.frame_ms > stretch.slowest_ms() {
                stretch.slowest = index;
            }
        }
        for breaks in BreakFrame::all(summary.events()) {
            stretches.entry(column_of(breaks.frame)).and_modify(|stretch| stretch.breaks.push(breaks));
        }
        stretches.into_iter().for_each(|(column, stretch)| columns.entry(column).or_default().push(stretch));
    }
    columns.into_values().collect()
}

/// Draws a tooltip over the plot's title, where it hides the least of the curves.
fn tooltip(column: &[Stretch], time_s: f64) -> Markup {
    let frames = column.iter().map(|stretch| stretch.frames).max().unwrap_or_default();
    let among = if frames > 1 { format!(", the slowest of {frames} frames") } else { String::new() };
    let lines = [format!("At {time_s:.2} s{among}")].into_iter().chain(column.iter().flat_map(Stretch::lines));
    let lines = Vec::from_iter(lines.map(|line| shortened(&line, MAX_LINE_CHARS)));
    let smaller_font = |chars: usize| (chars > LINE_CHARS).then(|| FONT_SIZE * LINE_CHARS / chars);
    let height = (LINE_HEIGHT * lines.len() + 10).max(HEADER_HEIGHT as usize - 10);
    html! {
        g display="none" fill="#1a1a1a" {
            rect x="2" y="2" width=(SIZE.0 - 4) height=(height) {}
            @for (row, line) in (1..).zip(&lines) {
                text x="16" y=(LINE_HEIGHT * row) font-size=[smaller_font(line.chars().count())] { (line) }
            }
        }
    }
}

fn shortened(text: &str, max_chars: usize) -> String {
    if text.chars().count() <= max_chars {
        text.into()
    } else {
        text.chars().take(max_chars - 1).chain(['…']).collect()
    }
}
