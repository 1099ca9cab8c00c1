//! A plot of one method's GPU time against its piece count, with a line for each resolution.

use shatterbench_results::Renderer;
use shatterbench_results::stats::Estimate;

use super::canvas::{self, Canvas, Drawn, LineStyle, Swatch, chart, draw_estimate, draw_line, legend};
use super::capacity::LogAxis;
use super::timeline::TOP_ROOM;
use crate::ReportError;
use crate::model::distinct;

/// The GPU times of a per-pixel method on one adapter.
pub struct PixelCost {
    /// The method's name.
    pub method: String,
    /// The adapter's name.
    pub adapter: String,
    /// The kind of adapter: a GPU or a software rasteriser.
    pub renderer: Renderer,
    /// The measurements, in order of piece count within each resolution.
    pub points: Vec<PixelCostPoint>,
}

/// The measurement of one piece count at one resolution.
pub struct PixelCostPoint {
    /// The width and height in pixels.
    pub resolution: [u32; 2],
    /// The number of pieces in the break.
    pub pieces: u32,
    /// The time that a frame waits for the GPU.
    pub gpu_ms: Estimate,
}

impl PixelCost {
    /// Returns the plot as SVG, with the adapter's name in its subtitle.
    pub fn svg(&self) -> Result<String, ReportError> {
        let kind = if self.renderer == Renderer::Software { ": a software rasteriser, not a GPU" } else { "" };
        let title = format!("A frame of {}, by pieces and resolution", self.method);
        let subtitle = format!("{}{kind}", self.adapter);
        Ok(canvas::plot(self.method.clone(), title, &subtitle, |canvas| self.draw(canvas))?.svg)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let counts = || self.points.iter().map(|point| point.pieces);
        let axis = LogAxis { least: counts().min().unwrap_or(0), greatest: counts().max().unwrap_or(0) };
        let top_ms = self.points.iter().map(|point| point.gpu_ms.high()).fold(0.0, f64::max) * TOP_ROOM;
        let chart = chart(canvas, (None, 1.0), ("device ms", top_ms))?;
        axis.draw(canvas, &chart, "pieces")?;

        let pixel = |point: &PixelCostPoint, ms: f64| chart.backend_coord(&(axis.place(point.pieces), ms));
        let mut entries = Vec::new();
        for (index, resolution) in distinct(self.points.iter().map(|point| point.resolution)).into_iter().enumerate() {
            let (style, points) =
                (LineStyle::nth(index), self.points.iter().filter(|point| point.resolution == resolution));
            draw_line(
                canvas,
                &points.clone().map(|point| pixel(point, point.gpu_ms.value)).collect::<Vec<_>>(),
                style,
            )?;
            for point in points {
                draw_estimate(canvas, point.gpu_ms, style, |ms| pixel(point, ms))?;
            }
            entries.push((Swatch::Line(style), format!("{} × {}", resolution[0], resolution[1])));
        }
        legend(canvas, &entries)
    }
}
