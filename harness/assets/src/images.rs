//! Textures are kept as their files' bytes, and decoded only when asked for.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use image::{ImageError, ImageFormat, ImageReader, Limits, RgbImage, RgbaImage};

use crate::limits::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE};

#[derive(Clone)]
pub(crate) struct Image {
    pub name: String,
    bytes: Arc<[u8]>,
    format: ImageFormat,
}

impl Image {
    /// Checks an image's header, and keeps its bytes. The error says why the image cannot be used.
    pub(crate) fn new(name: &str, bytes: &[u8]) -> Result<Self, String> {
        // TGA has no signature.
        let by_name = || ImageFormat::from_path(name).ok().filter(|&format| format == ImageFormat::Tga);
        let is_read = |format: &ImageFormat| {
            matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Bmp)
        };
        let format = image::guess_format(bytes).ok().filter(is_read).or_else(by_name);
        let format = format.ok_or("it is not a PNG, JPEG, WebP, BMP or TGA image")?;
        let (width, height) = reader(bytes, format).into_dimensions().map_err(|error| error.to_string())?;
        let pixels = u64::from(width) * u64::from(height);
        if width.max(height) > MAX_IMAGE_SIDE || !(1..=MAX_IMAGE_PIXELS).contains(&pixels) {
            let side = MAX_IMAGE_PIXELS.isqrt();
            return Err(format!("it has {width} x {height} pixels, and the limit is {side} x {side}"));
        }
        Ok(Self { name: name.into(), bytes: bytes.into(), format })
    }

    pub(crate) fn encode(name: &str, pixels: &RgbImage) -> Result<Self, String> {
        let mut png = Cursor::new(Vec::new());
        pixels.write_to(&mut png, ImageFormat::Png).map_err(|error| error.to_string())?;
        Self::new(name, png.get_ref())
    }

    pub(crate) fn decode(&self) -> Result<RgbaImage, ImageError> {
        Ok(reader(&self.bytes, self.format).decode()?.into_rgba8())
    }

    /// Returns whether every pixel is grey, which tells a height map from a normal map.
    pub(crate) fn is_grey(&self) -> bool {
        /// The largest difference that JPEG's rounding can put between the channels of a grey.
        const MAX_CHANNEL_DIFFERENCE: u8 = 8;
        let is_grey =
            |&image::Rgba([r, g, b, _]): &image::Rgba<u8>| r.abs_diff(g).max(r.abs_diff(b)) <= MAX_CHANNEL_DIFFERENCE;
        self.decode().is_ok_and(|pixels| pixels.pixels().all(is_grey))
    }

    /// Returns the image's bytes and media type as PNG or JPEG, the two formats that glTF holds.
    pub(crate) fn for_gltf(&self) -> Result<(Arc<[u8]>, &'static str), ImageError> {
        if matches!(self.format, ImageFormat::Png | ImageFormat::Jpeg) {
            return Ok((self.bytes.clone(), self.format.to_mime_type()));
        }
        let mut png = Cursor::new(Vec::new());
        self.decode()?.write_to(&mut png, ImageFormat::Png)?;
        Ok((png.into_inner().into(), "image/png"))
    }
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    /// The size of an RGBA pixel with 16 bits a channel.
    const MAX_BYTES_PER_PIXEL: u64 = 8;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_BYTES_PER_PIXEL * MAX_IMAGE_PIXELS);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    reader
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({:?}, {} bytes)", self.name, self.format, self.bytes.len())
    }
}
