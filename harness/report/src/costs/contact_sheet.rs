//! Cuts one picture of many props into a picture of each.

use std::io::Cursor;

use image::{ImageFormat, ImageResult};

/// Cuts the first `count` squares out of a PNG file that has `columns` squares in each row, and returns them as PNG
/// files.
pub fn cut_contact_sheet(png: &[u8], columns: u32, count: u32) -> ImageResult<Vec<Vec<u8>>> {
    let sheet = image::load_from_memory_with_format(png, ImageFormat::Png)?;
    let side = sheet.width() / columns;
    let cut = |index: u32| {
        let mut file = Cursor::new(Vec::new());
        sheet
            .crop_imm(index % columns * side, index / columns * side, side, side)
            .write_to(&mut file, ImageFormat::Png)?;
        Ok(file.into_inner())
    };
    (0..count).map(cut).collect()
}
