//! Writes each picture as the pixels that differ from the one before.

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::ClipError;
use super::palette::{Palette, UNCHANGED};

pub(super) struct GifFile {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    shown: Vec<u8>,
    /// The latest frame. It is not written yet, because an identical next picture only adds to its delay.
    last: Option<Frame<'static>>,
}

impl GifFile {
    pub(super) fn new((width, height): (u32, u32), palette: &Palette) -> Result<Self, ClipError> {
        let side = |side: u32| u16::try_from(side).map_err(ClipError::encoding);
        let mut encoder =
            Encoder::new(Vec::new(), side(width)?, side(height)?, palette.bytes()).map_err(ClipError::encoding)?;
        encoder.set_repeat(Repeat::Infinite).map_err(ClipError::encoding)?;
        let width = width as usize;
        Ok(Self { encoder, width, shown: vec![UNCHANGED; width * height as usize], last: None })
    }

    pub(super) fn add(&mut self, indices: Vec<u8>, delay_cs: u16) -> Result<(), ClipError> {
        if let Some(changes) = self.changes_to(&indices) {
            self.write_last()?;
            (self.last, self.shown) = (Some(changes), indices);
        }
        self.last.iter_mut().for_each(|last| last.delay += delay_cs);
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Vec<u8>, ClipError> {
        self.write_last()?;
        self.encoder.into_inner().map_err(ClipError::encoding)
    }

    fn write_last(&mut self) -> Result<(), ClipError> {
        self.last.take().map_or(Ok(()), |last| self.encoder.write_frame(&last)).map_err(ClipError::encoding)
    }

    /// Returns the smallest rectangle that holds the changed pixels, with its unchanged pixels transparent, or `None`
    /// if nothing changed.
    fn changes_to(&self, indices: &[u8]) -> Option<Frame<'static>> {
        let changed = (0..indices.len()).filter(|at| indices[*at] != self.shown[*at]);
        let [left, top, right, bottom] = changed
            .map(|at| [at % self.width, at / self.width, at % self.width, at / self.width])
            .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
        let inside = (top..=bottom).flat_map(|y| (left..=right).map(move |x| y * self.width + x));
        Some(Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            buffer: inside.map(|at| if indices[at] == self.shown[at] { UNCHANGED } else { indices[at] }).collect(),
            transparent: Some(UNCHANGED),
            dispose: DisposalMethod::Keep,
            ..Frame::default()
        })
    }
}
