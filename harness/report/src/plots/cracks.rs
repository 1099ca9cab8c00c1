//! The crack patterns, drawn on the face of each box that broke.

use plotters::prelude::*;
use shatterbench_results::CrackedObject;

use super::canvas::{self, Canvas, Drawn, HEADER_HEIGHT, INK, NAVY, ORANGE, PALE, SIZE, Swatch, legend};
use super::{CrackPlot, FileNames};
use crate::ReportError;
use crate::model::{Report, SceneView};
use crate::words::number;

/// The most cells (the outlines of pieces) that are drawn. More would fill the plot with lines, and the file would take
/// megabytes.
const MAX_CELLS: usize = 20_000;

/// Plots each distinct crack pattern of a scene once, however many machines made it.
pub(super) fn of_scene(
    report: &Report,
    scene: &SceneView,
    files: &mut FileNames,
) -> Result<Vec<CrackPlot>, ReportError> {
    let mut drawn = Vec::new();
    let mut plots = Vec::new();
    for machine in &report.machines {
        for pictures in machine.results.pictures.iter().filter(|pictures| pictures.scene == scene.name) {
            for object in &pictures.objects {
                if drawn.contains(&(&pictures.method, object)) {
                    continue;
                }
                drawn.push((&pictures.method, object));
                let [width, height] = object.size.map(|side| number(side.into()));
                let subtitle = format!(
                    "{}; {}, {width} m by {height} m; seed {}",
                    scene.name, object.name, machine.results.manifest.seed
                );
                let file = files.take(&[scene.name, "cracks", &pictures.method, &object.name]);
                let title = format!("Cracks of {}", pictures.method);
                let plot = canvas::plot(file, title, &subtitle, |canvas| draw(canvas, object))?;
                plots.push(CrackPlot { method: pictures.method.clone(), plot });
            }
        }
    }
    Ok(plots)
}

fn draw(canvas: &Canvas, object: &CrackedObject) -> Drawn {
    let room = [SIZE.0 as f32 - 60.0, (SIZE.1 - HEADER_HEIGHT) as f32 - 20.0];
    let scale = (room[0] / object.size[0]).min(room[1] / object.size[1]);
    let pixel = |[x, y]: [f32; 2]| {
        let (x, y) = (SIZE.0 as f32 / 2.0 + x * scale, HEADER_HEIGHT as f32 + room[1] / 2.0 - y * scale);
        (x.clamp(0.0, SIZE.0 as f32).round() as i32, y.clamp(0.0, SIZE.1 as f32).round() as i32)
    };

    let cells =
        object.cracks.iter().enumerate().flat_map(|(hit, crack)| crack.cells.iter().map(move |cell| (hit, cell)));
    let count = cells.clone().count();
    // A partial fracture's cells do not reach the edges.
    let [x, y] = object.size.map(|side| side / 2.0);
    canvas.draw(&Rectangle::new([pixel([-x, y]), pixel([x, -y])], NAVY))?;
    for (hit, cell) in cells.take(MAX_CELLS) {
        let corners: Vec<_> = cell.iter().chain(cell.first()).copied().map(pixel).collect();
        canvas.draw(&Polygon::new(corners.clone(), if hit == 0 { PALE } else { ORANGE }))?;
        canvas.draw(&PathElement::new(corners, NAVY.stroke_width(if count > 200 { 1 } else { 3 })))?;
    }
    for crack in &object.cracks {
        canvas.draw(&Circle::new(pixel(crack.hit), 10, WHITE.filled()))?;
        Swatch::Break.draw(canvas, pixel(crack.hit))?;
        canvas.draw(&Circle::new(pixel(crack.hit), 3, INK.filled()))?;
    }

    let mut entries = vec![(Swatch::Fill(PALE), "first break".to_owned())];
    if object.cracks.iter().skip(1).any(|crack| !crack.cells.is_empty()) {
        entries.push((Swatch::Fill(ORANGE), "broken again".into()));
    }
    entries.push((
        Swatch::Break,
        if count > MAX_CELLS { format!("hit; only {MAX_CELLS} pieces are drawn") } else { "hit".into() },
    ));
    legend(canvas, &entries)
}
