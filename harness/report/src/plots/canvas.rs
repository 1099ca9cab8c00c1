//! The size, fonts, colours, axes and legend that all plots share.
//!
//! Colours come from the Okabe-Ito palette or are shades of it. Neighbours also differ in lightness,
//! and lines in width or dashes, so a plot survives colour blindness and a grey printer.

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use shatterbench_results::stats::Estimate;

use super::Plot;
use crate::ReportError;

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A plot's size in pixels. It is twice the size that a page shows, because plotters rounds to whole pixels.
pub(super) const SIZE: (u32, u32) = (1200, 680);
/// The height in pixels above the axes, for the title, the subtitle and the legend.
pub(super) const HEADER_HEIGHT: u32 = 150;
pub(super) const INK: RGBColor = RGBColor(0x1a, 0x1a, 0x1a);
pub(super) const MUTED: RGBColor = RGBColor(0x55, 0x55, 0x55);
pub(super) const SKY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub(super) const RUST: RGBColor = RGBColor(0xa6, 0x3a, 0x00);
pub(super) const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub(super) const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(super) const PALE: RGBColor = RGBColor(0xc4, 0xe3, 0xf6);
pub(super) const NAVY: RGBColor = RGBColor(0x00, 0x3a, 0x66);
const GRID: RGBColor = RGBColor(0xe2, 0xe2, 0xe2);

const MARGIN: i32 = 20;
const TEXT_SIZE: u32 = 35;
/// The mean width of a character, as a share of the font size that plotters is given.
const CHAR_WIDTH: f64 = 0.42;

pub(super) fn font(size: u32, colour: &RGBColor, align: HPos, vertical: VPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(colour).pos(Pos::new(align, vertical))
}

/// Returns the largest font size up to `size` at which `chars` characters fit in `width`.
pub(super) fn fitted_size(size: u32, chars: usize, width: f64) -> u32 {
    size.min((width / (CHAR_WIDTH * chars.max(1) as f64)) as u32).max(1)
}

pub(super) fn plot(
    file: String,
    title: String,
    subtitle: &str,
    draw: impl FnOnce(&Canvas) -> Drawn,
) -> Result<Plot, ReportError> {
    let mut svg = String::new();
    let drawn = {
        let canvas = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let line = |text: &str, y, size, colour| {
            let size = fitted_size(size, text.chars().count(), f64::from(SIZE.0) - 3.0 * f64::from(MARGIN));
            canvas.draw_text(text, &font(size, colour, HPos::Left, VPos::Center), (MARGIN, y))
        };
        (canvas.fill(&WHITE))
            .and_then(|()| line(&title, 30, 42, &INK))
            .and_then(|()| line(subtitle, 71, 32, &MUTED))
            .and_then(|()| draw(&canvas))
            .and_then(|()| canvas.present())
    };
    drawn.map_err(|error| ReportError::Plot(file.clone(), error.to_string()))?;
    Ok(Plot { file, description: format!("{title} ({subtitle})"), svg: crate::plain::printable(&svg) })
}

/// Draws axes that start at zero, each from a name and a maximum. An x axis with no name gets no ticks.
pub(super) fn chart<'a, 'b>(canvas: &'a Canvas<'b>, x: (Option<&str>, f64), y: (&str, f64)) -> Drawn<Chart<'a, 'b>> {
    // plotters loops for ever on an empty or NaN range.
    let range = |max: f64| 0.0..if max.is_finite() && max > 1e-9 { max } else { 1.0 };
    let mut chart = ChartBuilder::on(canvas)
        .margin_top(HEADER_HEIGHT)
        .margin_right(2 * MARGIN)
        .margin_left(MARGIN / 2)
        .x_label_area_size(90)
        .y_label_area_size(120)
        .build_cartesian_2d(range(x.1), range(y.1))?;
    let tick = |value: &f64| format!("{}", (value * 1e6).round() / 1e6);
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRID.stroke_width(2)).axis_style(MUTED.stroke_width(2));
    mesh.label_style(("sans-serif", TEXT_SIZE, &INK))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .y_labels(7)
        .y_desc(y.0);
    mesh.x_labels(if x.0.is_some() { 8 } else { 0 }).x_desc(x.0.unwrap_or_default()).draw()?;
    Ok(chart)
}

/// How one method is drawn in every plot.
#[derive(Clone, Copy)]
pub(super) struct LineStyle {
    pub colour: RGBColor,
    pub width: u32,
    pub dashed: bool,
}

impl LineStyle {
    pub(super) fn nth(index: usize) -> Self {
        let styles = [(SKY, 8, false), (RUST, 3, false), (ORANGE, 6, true), (NAVY, 3, true), (GREEN, 5, false)];
        let (colour, width, dashed) = styles[index % styles.len()];
        Self { colour, width, dashed }
    }
}

/// The sample beside a name in the legend.
#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Line(LineStyle),
    Fill(RGBColor),
    Shot,
    Break,
}

impl Swatch {
    /// Draws the swatch centred on a pixel. The markers inside a plot are drawn this way too.
    pub(super) fn draw(self, canvas: &Canvas, (x, y): (i32, i32)) -> Drawn {
        match self {
            Self::Line(style) => draw_line(canvas, &[(x - 22, y), (x + 22, y)], style),
            Self::Fill(colour) => {
                let corners = [(x - 16, y - 12), (x + 16, y + 12)];
                canvas.draw(&Rectangle::new(corners, colour.filled()))?;
                canvas.draw(&Rectangle::new(corners, MUTED))
            }
            Self::Shot => canvas.draw(&Polygon::new([(x - 10, y - 9), (x + 10, y - 9), (x, y + 9)], MUTED)),
            Self::Break => canvas.draw(&Circle::new((x, y), 11, INK.stroke_width(3))),
        }
    }
}

pub(super) fn draw_line(canvas: &Canvas, pixels: &[(i32, i32)], style: LineStyle) -> Drawn {
    let stroke = style.colour.stroke_width(style.width);
    if style.dashed {
        canvas.draw(&plotters::element::DashedPathElement::new(pixels.to_vec(), 14, 9, stroke))
    } else {
        canvas.draw(&PathElement::new(pixels, stroke))
    }
}

/// Draws a dot with a whisker over its interval. `pixel` maps a value to its position.
pub(super) fn draw_estimate(
    canvas: &Canvas,
    estimate: Estimate,
    style: LineStyle,
    pixel: impl Fn(f64) -> (i32, i32),
) -> Drawn {
    let [(x, low), (_, high), centre] = [estimate.low(), estimate.high(), estimate.value].map(pixel);
    if estimate.interval.is_some() {
        let whisker = [(x - 7, low), (x + 7, low), (x, low), (x, high), (x - 7, high), (x + 7, high)];
        canvas.draw(&PathElement::new(whisker, style.colour.stroke_width(3)))?;
    }
    canvas.draw(&Circle::new(centre, 8, style.colour.filled()))
}

/// Draws the legend as one row above the axes, where it cannot hide data.
pub(super) fn legend(canvas: &Canvas, entries: &[(Swatch, String)]) -> Drawn {
    const SWATCH_WIDTH: i32 = 56;
    const GAP: i32 = 26;
    let chars = entries.iter().map(|(_, name)| name.chars().count()).sum();
    let size =
        fitted_size(TEXT_SIZE, chars, f64::from(SIZE.0 as i32 - MARGIN - (SWATCH_WIDTH + GAP) * entries.len() as i32));
    let (mut x, y) = (MARGIN, 112);
    for (swatch, name) in entries {
        swatch.draw(canvas, (x + SWATCH_WIDTH / 2 - 5, y))?;
        canvas.draw_text(name, &font(size, &INK, HPos::Left, VPos::Center), (x + SWATCH_WIDTH, y))?;
        x += SWATCH_WIDTH + (CHAR_WIDTH * f64::from(size) * name.chars().count() as f64) as i32 + GAP;
    }
    Ok(())
}
