//! Lays the reels' frames out side by side, under their captions.

use image::{GenericImage, ImageFormat, Rgb, RgbImage};

use super::caption::{self, Band};
use super::schedule::Cue;
use super::{Clip, ClipError, Reel};

const BACKGROUND: Rgb<u8> = Rgb([0x1a; 3]);
const GAP: u32 = 4;

pub(super) struct Sheet {
    pub image: RgbImage,
    size: [u32; 2],
    places: Vec<Place>,
}

struct Place {
    left: u32,
    top: u32,
    shown: Option<u32>,
}

impl Sheet {
    pub(super) fn new(&Clip { reels, size: [width, height], footnote, font, .. }: &Clip) -> Result<Self, ClipError> {
        let count = reels.len().max(1) as u32;
        let columns = if count == 4 { 2 } else { count.min(3) };
        let caption_height = if count > 1 { (width / 14).clamp(18, 96) } else { 0 };
        let footnote_height = if footnote.is_empty() { 0 } else { caption_height * 3 / 4 };
        let row_height = caption_height + height;
        let (whole_width, rows_height) = (columns * (width + GAP) - GAP, count.div_ceil(columns) * row_height);
        let mut image = RgbImage::from_pixel(whole_width, rows_height + footnote_height, BACKGROUND);

        let mut places = Vec::new();
        for (index, reel) in (0..).zip(reels) {
            let (left, top) = (index % columns * (width + GAP), index / columns * row_height);
            caption::write(&mut image, font, &reel.caption, Band { left, top, width, height: caption_height })?;
            places.push(Place { left, top: top + caption_height, shown: None });
        }
        let foot = Band { left: 0, top: rows_height, width: whole_width, height: footnote_height };
        caption::write(&mut image, font, footnote, foot)?;
        Ok(Self { image, size: [width, height], places })
    }

    pub(super) fn show(&mut self, reels: &[Reel], cue: &Cue) -> Result<(), ClipError> {
        for ((place, reel), &frame) in self.places.iter_mut().zip(reels).zip(&cue.frames) {
            if place.shown.replace(frame) == Some(frame) {
                continue;
            }
            let png =
                reel.frames.get(&frame).ok_or_else(|| ClipError::encoding(format!("there is no frame {frame}")))?;
            let picture = image::load_from_memory_with_format(png, ImageFormat::Png).map_err(ClipError::encoding)?;
            if [picture.width(), picture.height()] != self.size {
                return Err(ClipError::encoding(format!("frame {frame} has another size")));
            }
            self.image.copy_from(&picture.into_rgb8(), place.left, place.top).map_err(ClipError::encoding)?;
        }
        Ok(())
    }
}
