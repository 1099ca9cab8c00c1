//! Each prop's worst frame against its triangles, under one profile and piece count.

use plotters::style::text_anchor::{HPos, VPos};
use shatterbench_results::costs::{Price, PricedAsset};
use shatterbench_results::stats::Estimate;
use shatterbench_results::{Manifest, Outcome, ProfileRecord};

use super::canvas::{self, Canvas, Drawn, INK, LineStyle, Swatch, chart, draw_estimate, draw_line, font, legend};
use super::capacity::LogAxis;
use super::timeline::{LIMIT_STYLE, TOP_ROOM};
use super::{FileNames, Plot};
use crate::ReportError;
use crate::model::{distinct, profile_title, scope};
use crate::verdicts::emulation_remark;
use crate::words::number;

/// The most characters of a prop's name that are shown, counted from its end. This many fit in half of the plot.
const MAX_NAME_CHARS: usize = 32;

/// Plots the prices of one profile and piece count. `points` must not be empty.
pub(crate) fn plot(
    manifest: &Manifest,
    profile: &ProfileRecord,
    points: &[(&PricedAsset, &Price)],
    files: &mut FileNames,
) -> Result<Plot, ReportError> {
    let pieces = points[0].1.pieces_asked.map(|pieces| format!("{pieces} pieces; ")).unwrap_or_default();
    canvas::plot(
        files.take(&[&profile.name, &pieces, "costs"]),
        format!("Each prop's worst frame, {}", profile_title(profile)),
        &format!("{pieces}{}{}", scope(manifest), emulation_remark(profile)),
        |canvas| draw(canvas, manifest, profile.budget_ms(), points),
    )
}

fn draw(canvas: &Canvas, manifest: &Manifest, budget_ms: f64, points: &[(&PricedAsset, &Price)]) -> Drawn {
    let triangles = || points.iter().filter_map(|(asset, _)| asset.triangles);
    let axis = LogAxis { least: triangles().min().unwrap_or(0), greatest: triangles().max().unwrap_or(0) };
    let worst_ms = |price: &Price| price.seed_summary.worst.frame_ms.value;
    let top_ms = points.iter().map(|(_, price)| worst_ms(price)).fold(budget_ms, f64::max) * TOP_ROOM;
    let chart = chart(canvas, (None, 1.0), ("ms", top_ms))?;
    axis.draw(canvas, &chart, "triangles")?;
    draw_line(canvas, &[0.0, 1.0].map(|x| chart.backend_coord(&(x, budget_ms))), LIMIT_STYLE)?;

    let place = |asset: &PricedAsset| axis.place(asset.triangles.unwrap_or(axis.least));
    let pixel = |asset: &PricedAsset, ms: f64| chart.backend_coord(&(place(asset), ms));
    let measured = points.iter().map(|(_, price)| &price.seed_summary.id.method);
    let methods = distinct(manifest.methods.iter().map(|method| &method.name).chain(measured));
    let mut entries = Vec::new();
    for (method, style) in methods.into_iter().zip((0..).map(LineStyle::nth)) {
        let own: Vec<_> = points.iter().filter(|(_, price)| price.seed_summary.id.method == *method).collect();
        for (asset, price) in &own {
            // Hundreds of whiskers would hide the dots.
            draw_estimate(canvas, Estimate { value: worst_ms(price), interval: None }, style, |ms| pixel(asset, ms))?;
            if price.seed_summary.outcome() == Outcome::Misses {
                Swatch::Break.draw(canvas, pixel(asset, worst_ms(price)))?;
            }
        }
        entries.extend((!own.is_empty()).then(|| (Swatch::Fill(style.colour), method.clone())));
    }
    if let Some((asset, price)) = points.iter().max_by(|a, b| worst_ms(a.1).total_cmp(&worst_ms(b.1))) {
        let name: String = asset.name.chars().skip(asset.name.chars().count().saturating_sub(MAX_NAME_CHARS)).collect();
        let ((x, y), (side, gap)) =
            (pixel(asset, worst_ms(price)), if place(asset) > 0.5 { (HPos::Right, -20) } else { (HPos::Left, 20) });
        canvas.draw_text(&name, &font(30, &INK, side, VPos::Bottom), (x + gap, y))?;
    }
    entries.push((Swatch::Line(LIMIT_STYLE), format!("budget {} ms", number(budget_ms))));
    entries.push((Swatch::Break, "misses".into()));
    legend(canvas, &entries)
}
