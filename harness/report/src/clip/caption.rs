//! Draws one line of white text, without needing a system font.

use image::RgbImage;
use swash::FontRef;
use swash::scale::{Render, ScaleContext, Source};

use super::ClipError;

/// The font size, as a share of the band's height.
const FONT_SHARE: f32 = 0.62;
/// The distance from the top of the band to the text's baseline, as a share of the band's height.
const BASELINE_SHARE: f32 = 0.7;
/// The greatest share of the band's width that the text may take.
const MAX_FILL: f32 = 0.96;

/// A rectangle of a picture.
pub(super) struct Band {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

/// Centres the text in the band, smaller if it is long. A character that the font lacks becomes `?`.
pub(super) fn write(image: &mut RgbImage, font: &[u8], text: &str, band: Band) -> Result<(), ClipError> {
    if band.height == 0 {
        return Ok(());
    }
    let font = FontRef::from_index(font, 0).ok_or_else(|| ClipError::encoding("the font cannot be read"))?;
    let glyph_of = |c: char| Some(font.charmap().map(c)).filter(|glyph| *glyph != 0).unwrap_or(font.charmap().map('?'));
    let glyphs: Vec<u16> = text.chars().map(glyph_of).collect();
    let metrics = font.glyph_metrics(&[]).scale(1.0);
    let length_em: f32 = glyphs.iter().map(|glyph| metrics.advance_width(*glyph)).sum();
    let size = (band.height as f32 * FONT_SHARE).min(band.width as f32 * MAX_FILL / length_em);

    let mut context = ScaleContext::new();
    let mut scaler = context.builder(font).size(size).build();
    let (mut pen, baseline) = ((band.width as f32 - length_em * size) / 2.0, band.height as f32 * BASELINE_SHARE);
    for glyph in glyphs {
        let mask = Render::new(&[Source::Outline]).offset((pen.fract(), 0.0).into()).render(&mut scaler, glyph);
        for (place, coverage) in mask.iter().map(|mask| (mask.placement, &mask.data)) {
            for (at, &covered) in (0_u32..).zip(coverage) {
                let x = (at % place.width).wrapping_add_signed(pen as i32 + place.left);
                let y = (at / place.width).wrapping_add_signed(baseline as i32 - place.top);
                if x < band.width && y < band.height {
                    let pixel = image.get_pixel_mut(band.left + x, band.top + y);
                    pixel.0 = pixel.0.map(|shade| shade.max(covered));
                }
            }
        }
        pen += metrics.advance_width(glyph) * size;
    }
    Ok(())
}
