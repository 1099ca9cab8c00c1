//! Plots one figure of each method along a series of folders.

use plotters::style::text_anchor::{HPos, VPos};
use shatterbench_results::TrendFigure;
use shatterbench_results::compare::MILLION_INSTRUCTIONS;

use super::canvas::{
    self, Canvas, Drawn, INK, LineStyle, MUTED, Swatch, chart, draw_estimate, draw_line, font, legend,
};
use super::timeline::TOP_ROOM;
use super::{FileNames, Plot};
use crate::ReportError;
use crate::model::{distinct, scope};
use crate::series::{CaseGroup, Series, figure_title};
use crate::verdicts::emulation_remark;

/// The most labels on the axis. A longer series labels every few folders.
const MAX_LABELS: usize = 10;
/// The number of characters of folder names that fit along the whole axis.
const AXIS_CHARS: usize = 76;
const CHANGE_STYLE: LineStyle = LineStyle { colour: MUTED, width: 2, dashed: true };

pub(crate) fn plot(
    series: &Series,
    group: &CaseGroup,
    figure: TrendFigure,
    files: &mut FileNames,
) -> Result<Plot, ReportError> {
    let manifests = || group.cases.iter().map(|(index, _)| &series.steps[*index].manifest);
    let scopes = distinct(manifests().map(scope));
    let mut profiles = manifests().flat_map(|manifest| &manifest.profiles);
    let estimate = profiles.rfind(|profile| profile.name == group.profile && profile.is_emulated());
    let estimate = estimate.filter(|_| !series.is_counted);
    let (emulated, estimate) = estimate.map(|profile| (" (emulated)", emulation_remark(profile))).unwrap_or_default();
    canvas::plot(
        files.take(&[group.scene, group.profile, figure.name()]),
        format!("{}, {}{emulated}", figure_title(figure), group.profile),
        &format!("{}; {}{estimate}", group.scene, scopes.join(" or ")),
        |canvas| draw(canvas, series, group, figure),
    )
}

fn draw(canvas: &Canvas, series: &Series, group: &CaseGroup, figure: TrendFigure) -> Drawn {
    let steps = series.steps.len();
    let highest =
        group.cases.iter().filter_map(|(_, case)| case.figure(figure)).map(|ms| ms.high()).fold(0.0, f64::max);
    let chart = chart(
        canvas,
        (None, steps as f64),
        (if series.is_counted { MILLION_INSTRUCTIONS } else { "ms" }, highest * TOP_ROOM),
    )?;
    let pixel = |x: f64, ms: f64| chart.backend_coord(&(x, ms));

    let stride = steps.div_ceil(MAX_LABELS).max(1);
    for (index, step) in series.steps.iter().enumerate().step_by(stride) {
        let (x, y) = pixel(index as f64 + 0.5, 0.0);
        let name = ending(&step.name, AXIS_CHARS / steps.div_ceil(stride));
        canvas.draw_text(&format!("[{}]", index + 1), &font(32, &INK, HPos::Center, VPos::Top), (x, y + 12))?;
        canvas.draw_text(&name, &font(27, &MUTED, HPos::Center, VPos::Top), (x, y + 48))?;
    }
    let changes: Vec<usize> = (0..steps).filter(|index| !series.changes[*index].is_empty()).collect();
    for index in &changes {
        draw_line(canvas, &[0.0, highest * TOP_ROOM].map(|ms| pixel(*index as f64, ms)), CHANGE_STYLE)?;
    }

    let mut entries = Vec::new();
    for (place, method) in series.methods.iter().enumerate() {
        let own = group.cases.iter().filter(|(_, case)| case.id.method == *method);
        let points: Vec<_> = own.filter_map(|(index, case)| Some((*index, case.figure(figure)?))).collect();
        let style = LineStyle::nth(place);
        // Methods stand a little apart, so that their whiskers do not hide each other.
        let x_of = |index: usize| index as f64 + 0.4 + 0.2 * (place as f64 + 0.5) / series.methods.len() as f64;
        // A folder without the figure leaves a gap.
        for stretch in points.chunk_by(|a, b| a.0 + 1 == b.0) {
            let pixels: Vec<_> = stretch.iter().map(|(index, ms)| pixel(x_of(*index), ms.value)).collect();
            draw_line(canvas, &pixels, style)?;
        }
        for (index, ms) in &points {
            draw_estimate(canvas, *ms, style, |ms| pixel(x_of(*index), ms))?;
        }
        entries.extend((!points.is_empty()).then(|| (Swatch::Line(style), (*method).to_owned())));
    }
    entries.extend((!changes.is_empty()).then(|| (Swatch::Line(CHANGE_STYLE), "not like for like".into())));
    legend(canvas, &entries)
}

/// Shortens a name from the front, because the folders of a series mostly differ at the end of their names.
fn ending(name: &str, most_chars: usize) -> String {
    match name.chars().count().saturating_sub(most_chars) {
        0 => name.into(),
        excess => std::iter::once('…').chain(name.chars().skip(excess + 1)).collect(),
    }
}
