//! Each method's worst frame against each of its three looks.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};
use shatterbench_results::MeasuredLooks;
use shatterbench_results::stats::Estimate;

use super::PlotInput;
use super::canvas::{Canvas, Drawn, INK, LineStyle, MUTED, Swatch, chart, draw_estimate, draw_line, font, legend};
use super::timeline::TOP_ROOM;
use crate::looks::{cost_ms, of_case};

/// The margin at each end of a figure's axis, as a share of its third of the plot.
const END_MARGIN: f64 = 0.14;
const RULE: LineStyle = LineStyle { colour: MUTED, width: 2, dashed: false };
/// The height at which a whisker is cut off, as a multiple of the highest point in the plot. One wide interval would
/// otherwise flatten the plot.
const MAX_WHISKER: f64 = 2.0;

struct Axis {
    name: &'static str,
    figure: fn(&MeasuredLooks) -> f64,
    /// The tick label at the value 1.
    full: &'static str,
}

const AXES: [Axis; 3] = [
    Axis { name: "variety", figure: |looks| looks.variety, full: "1" },
    Axis { name: "gathering at the hit", figure: |looks| looks.gathering, full: "1" },
    Axis { name: "breaks again", figure: |looks| looks.breaks_again, full: "100%" },
];

pub(super) fn against_cost(canvas: &Canvas, input: &PlotInput) -> Drawn {
    let PlotInput { report, panel, .. } = input;
    let highest = |end: fn(Estimate) -> f64| input.shared_max(|summary| cost_ms(summary).map_or(0.0, end));
    let top_ms = highest(Estimate::high).min(MAX_WHISKER * highest(|cost| cost.value)) * TOP_ROOM;
    let chart = chart(canvas, (None, AXES.len() as f64), ("worst frame, ms", top_ms))?;

    let (mut points, mut entries) = (Vec::new(), Vec::new());
    for summary in &panel.summaries {
        let (method, style) = (&summary.case.id.method, input.style_of(summary));
        entries.push(match (cost_ms(summary), of_case(report, panel, summary)) {
            (Some(cost), Some(looks)) => {
                points.push((cost, looks, style));
                (Swatch::Fill(style.colour), method.clone())
            }
            (None, _) => (Swatch::Fill(WHITE), format!("{method}: cost not measured")),
            (_, None) => (Swatch::Fill(WHITE), format!("{method}: looks not measured")),
        });
    }

    for (third, Axis { name, figure, full }) in (0..).map(f64::from).zip(AXES) {
        // A figure slightly below zero fits in the axis's margin.
        let least = if points.iter().any(|(_, looks, _)| figure(looks) < -END_MARGIN) { -1.0 } else { 0.0 };
        let pixel = |value: f64, ms: f64| {
            let share = END_MARGIN + (value - least) / (1.0 - least) * (1.0 - 2.0 * END_MARGIN);
            chart.backend_coord(&(third + share, ms.min(top_ms)))
        };
        let text = |text: &str, (x, y): (i32, i32), below: i32| {
            canvas.draw_text(text, &font(35, &INK, HPos::Center, VPos::Top), (x, y + below))
        };
        for (tick, label) in [(-1.0, "-1"), (0.0, "0"), (1.0, full)].into_iter().filter(|(tick, _)| *tick >= least) {
            let (x, y) = pixel(tick, 0.0);
            draw_line(canvas, &[(x, y), (x, y + 7)], RULE)?;
            text(label, (x, y), 13)?;
        }
        text(name, chart.backend_coord(&(third + 0.5, 0.0)), 52)?;
        draw_line(canvas, &[0.0, top_ms].map(|ms| chart.backend_coord(&(third, ms))), RULE)?;
        for (place, (cost, looks, style)) in points.iter().enumerate() {
            // Each dot is smaller than the one before, so that equal figures hide no method.
            let radius = 8 + 3 * (points.len() - place).min(5) as u32;
            canvas.draw(&Circle::new(pixel(figure(looks), cost.value), radius, style.colour.filled()))?;
            draw_estimate(canvas, *cost, *style, |ms| pixel(figure(looks), ms))?;
        }
    }
    legend(canvas, &entries)
}
