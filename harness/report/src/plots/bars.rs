//! Bar charts with one bar for each method in each group.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};
use shatterbench_results::stats::Estimate;
use shatterbench_results::{FrameCost, Phase, Summary};

use super::PlotInput;
use super::canvas::{Canvas, Drawn, INK, Swatch, chart, fitted_size, font, legend};
use super::timeline::TOP_ROOM;
use crate::words::number;

/// The share of a group's width that its bars fill.
const GROUP_FILL: f64 = 0.84;
const PERCENTILES: [f64; 5] = [50.0, 90.0, 95.0, 99.0, 100.0];

/// Draws the phases of one frame of each method. `frame` chooses that frame.
pub(super) fn by_phase(canvas: &Canvas, input: &PlotInput, frame: fn(&Summary) -> Option<FrameCost>) -> Drawn {
    let is_measured =
        |phase: &Phase| input.panel.summaries.iter().any(|summary| summary.worst.phase_ms(*phase).is_some());
    let phases: Vec<Phase> = Phase::ALL.into_iter().filter(is_measured).collect();
    let names = phases.iter().map(|phase| phase.name()).chain(["whole frame"]).map(String::from).collect();
    draw(canvas, input, names, |summary, group| match phases.get(group) {
        Some(phase) => frame(summary)?.phase_ms(*phase),
        None => Some(frame(summary)?.frame_ms),
    })
}

pub(super) fn percentiles(canvas: &Canvas, input: &PlotInput) -> Drawn {
    let names = PERCENTILES.map(|percent| format!("p{percent}")).into();
    draw(canvas, input, names, |summary, group| {
        Some(Estimate { value: summary.percentile_ms(PERCENTILES[group])?, interval: None })
    })
}

fn draw(
    canvas: &Canvas,
    input: &PlotInput,
    groups: Vec<String>,
    bar: impl Fn(&Summary, usize) -> Option<Estimate>,
) -> Drawn {
    let summaries = &input.panel.summaries;
    let highest = input.shared_max(|summary| {
        (0..groups.len()).filter_map(|group| bar(summary, group)).map(Estimate::high).fold(0.0, f64::max)
    });
    let chart = chart(canvas, (None, groups.len() as f64), ("ms", highest * TOP_ROOM))?;
    let pixel = |x: f64, ms: f64| chart.backend_coord(&(x, ms));
    let width = GROUP_FILL / summaries.len() as f64;
    let label_size = fitted_size(33, 5, f64::from(pixel(width, 0.0).0 - pixel(0.0, 0.0).0));

    for (group, name) in groups.iter().enumerate() {
        let (x, y) = pixel(group as f64 + 0.5, 0.0);
        canvas.draw_text(name, &font(35, &INK, HPos::Center, VPos::Top), (x, y + 16))?;
        for (place, summary) in summaries.iter().enumerate() {
            let Some(estimate) = bar(summary, group) else { continue };
            let left = group as f64 + (1.0 - GROUP_FILL) / 2.0 + place as f64 * width;
            let corners = [pixel(left + 0.03 * width, estimate.value), pixel(left + 0.97 * width, 0.0)];
            canvas.draw(&Rectangle::new(corners, input.style_of(summary).colour.filled()))?;

            let [(x, low), (_, high)] = [estimate.low(), estimate.high()].map(|ms| pixel(left + width / 2.0, ms));
            if estimate.interval.is_some() {
                let whisker = [(x - 9, low), (x + 9, low), (x, low), (x, high), (x - 9, high), (x + 9, high)];
                canvas.draw(&PathElement::new(whisker, INK.stroke_width(3)))?;
            }
            canvas.draw_text(
                &number(estimate.value),
                &font(label_size, &INK, HPos::Center, VPos::Bottom),
                (x, high - 4),
            )?;
        }
    }
    let entries =
        summaries.iter().map(|summary| (Swatch::Fill(input.style_of(summary).colour), summary.case.id.method.clone()));
    legend(canvas, &entries.collect::<Vec<_>>())
}
