//! Each method's worst frame against the value of a key, under one profile.

use plotters::style::text_anchor::{HPos, VPos};
use shatterbench_results::Outcome;
use shatterbench_results::capacity::{Capacity, Curve};

use super::canvas::{
    self, Canvas, Chart, Drawn, INK, LineStyle, MUTED, SIZE, Swatch, chart, draw_estimate, draw_line, fitted_size,
    font, legend,
};
use super::timeline::{LIMIT_STYLE, TOP_ROOM};
use super::{FileNames, Plot};
use crate::ReportError;
use crate::model::{profile_title, scope};
use crate::verdicts::emulation_remark;
use crate::words::number;

/// The number of characters of tick labels, with their gaps, that fit along the axis.
const AXIS_CHARS: f64 = 60.0;
/// The margin at each end of the axis, as a share of its length.
const END_MARGIN: f64 = 0.04;
const TICK_STYLE: LineStyle = LineStyle { colour: MUTED, width: 2, dashed: false };

/// Plots the curves of one profile. `curves` must not be empty.
pub(crate) fn plot(capacity: &Capacity, curves: &[&Curve], files: &mut FileNames) -> Result<Plot, ReportError> {
    let Curve { id, profile, .. } = curves[0];
    let headroom = profile.headroom_ms.map(|ms| format!("; {ms} ms of headroom")).unwrap_or_default();
    let seeds = Some(capacity.seeds.len()).filter(|seeds| *seeds > 1).map(|seeds| format!("; worst of {seeds} seeds"));
    let estimate = emulation_remark(profile);
    canvas::plot(
        files.take(&[&id.scene, &profile.name, "capacity"]),
        format!("Worst frame, {}", profile_title(profile)),
        &format!("{}; {}{headroom}{}{estimate}", id.scene, scope(&capacity.manifest), seeds.unwrap_or_default()),
        |canvas| draw(canvas, capacity, curves),
    )
}

/// A logarithmic x axis, which suits a search that doubles its values.
pub(super) struct LogAxis {
    pub least: u32,
    pub greatest: u32,
}

impl LogAxis {
    /// Returns a value's position on the axis, from 0 to 1. The value 0 is placed where 0.5 would be.
    pub(super) fn place(&self, value: u32) -> f64 {
        let [value, least, greatest] = [value, self.least, self.greatest].map(|value| f64::from(value).max(0.5).ln());
        let share = if greatest > least { (value - least) / (greatest - least) } else { 0.5 };
        END_MARGIN + share * (1.0 - 2.0 * END_MARGIN)
    }

    /// Returns the values to label: both ends, and the round values between them that fit.
    fn ticks(&self) -> Vec<u32> {
        let round = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
        let width = |value: u32| (value.to_string().len() + 1) as f64 / AXIS_CHARS;
        let mut ticks: Vec<u32> = Vec::new();
        for value in [self.least, self.greatest].into_iter().chain(round) {
            let is_clear =
                |tick: &u32| (self.place(*tick) - self.place(value)).abs() > (width(*tick) + width(value)) / 2.0;
            if (self.least..=self.greatest).contains(&value) && ticks.iter().all(is_clear) {
                ticks.push(value);
            }
        }
        ticks
    }

    pub(super) fn draw(&self, canvas: &Canvas, chart: &Chart, key: &str) -> Drawn {
        for tick in self.ticks() {
            let (x, y) = chart.backend_coord(&(self.place(tick), 0.0));
            draw_line(canvas, &[(x, y), (x, y + 7)], TICK_STYLE)?;
            canvas.draw_text(&tick.to_string(), &font(35, &INK, HPos::Center, VPos::Top), (x, y + 13))?;
        }
        let (name, (x, y)) = (format!("{key} (logarithmic)"), chart.backend_coord(&(0.5, 0.0)));
        let size = fitted_size(35, name.chars().count(), 0.8 * f64::from(SIZE.0));
        canvas.draw_text(&name, &font(size, &INK, HPos::Center, VPos::Top), (x, y + 52))
    }
}

fn draw(canvas: &Canvas, capacity: &Capacity, curves: &[&Curve]) -> Drawn {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let values = || points().map(|point| point.value);
    let axis = LogAxis { least: values().min().unwrap_or(0), greatest: values().max().unwrap_or(0) };
    let budget_ms = curves[0].profile.budget_ms();
    // One outlier can make a whisker many times as long as the curve is high, so whiskers are cut off.
    let top_ms = points().map(|point| point.worst.worst.frame_ms.value).fold(budget_ms, f64::max) * TOP_ROOM;
    let chart = chart(canvas, (None, 1.0), ("ms", top_ms))?;
    axis.draw(canvas, &chart, &capacity.key)?;
    draw_line(canvas, &[0.0, 1.0].map(|x| chart.backend_coord(&(x, budget_ms))), LIMIT_STYLE)?;

    let pixel = |value: u32, ms: f64| chart.backend_coord(&(axis.place(value), ms.min(top_ms)));
    let mut entries = Vec::new();
    for Curve { id, points, .. } in curves {
        let place = capacity.manifest.methods.iter().position(|method| method.name == id.method);
        let style = LineStyle::nth(place.unwrap_or_default());
        let pixels: Vec<_> = points.iter().map(|point| pixel(point.value, point.worst.worst.frame_ms.value)).collect();
        draw_line(canvas, &pixels, style)?;
        for (point, centre) in points.iter().zip(pixels) {
            draw_estimate(canvas, point.worst.worst.frame_ms, style, |ms| pixel(point.value, ms))?;
            if point.worst.outcome() != Outcome::Holds {
                Swatch::Break.draw(canvas, centre)?;
            }
        }
        entries.push((Swatch::Line(style), id.method.clone()));
    }
    entries.push((Swatch::Line(LIMIT_STYLE), format!("budget {} ms", number(budget_ms))));
    entries.push((Swatch::Break, "does not hold".into()));
    legend(canvas, &entries)
}
