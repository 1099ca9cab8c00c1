//! Texture statements of MTL files: options, then a file name.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::Vec2;

use crate::error::quoted;
use crate::files::Files;
use crate::images::Image;
use crate::model::Model;
use crate::pbr::{Texture, UvTransform, Wrap};

/// The images read so far, so that each is read once.
#[derive(Default)]
pub(super) struct Maps(HashMap<PathBuf, Result<usize, String>>);

impl Maps {
    /// Converts a texture statement, and adds its image to the model on first use. `folder` is that of the MTL file. An
    /// unusable texture gives a warning and `None`.
    pub(super) fn load(
        &mut self,
        statement: &str,
        folder: &str,
        files: &mut Files,
        model: &mut Model,
    ) -> Option<Texture> {
        let (name, transform, wrap) = split_options(statement);
        let image = match files.find(&format!("{folder}{name}")).or_else(|| files.find(name)) {
            None => Err("it was not found".to_owned()),
            Some(path) => (self.0.entry(path))
                .or_insert_with_key(|path| {
                    let bytes = files.read(path).map_err(|error| error.cause)?;
                    model.images.push(Image::new(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes)?);
                    Ok(model.images.len() - 1)
                })
                .clone(),
        };
        let image = image.map_err(|cause| model.warn(format!("the texture {} was left out: {cause}", quoted(name))));
        Some(Texture { image: image.ok()?, uv_set: 0, wrap: [wrap; 2], transform })
    }
}

/// Splits a texture statement into its file name, and the transform and wrapping that its options give.
fn split_options(mut rest: &str) -> (&str, UvTransform, Wrap) {
    fn first_word(text: &str) -> (&str, &str) {
        text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
    }
    let (mut offset, mut scale, mut wrap) = (Vec2::ZERO, Vec2::ONE, Wrap::Repeat);
    loop {
        let (option, after) = first_word(rest);
        match option {
            "-o" | "-s" | "-t" | "-mm" | "-bm" | "-boost" | "-texres" => {
                rest = after;
                let mut axis = 0;
                while let Some(number) = first_word(rest).0.parse::<f32>().ok().filter(|number| number.is_finite()) {
                    match option {
                        "-o" if axis < 2 => offset[axis] = number,
                        "-s" if axis < 2 => scale[axis] = number,
                        _ => {}
                    }
                    (rest, axis) = (first_word(rest).1, axis + 1);
                }
            }
            "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                if (option, first_word(after).0) == ("-clamp", "on") {
                    wrap = Wrap::Clamp;
                }
                rest = first_word(after).1;
            }
            _ => break,
        }
    }
    // The options act on a V that runs up the image.
    offset.y = 1.0 - scale.y - offset.y;
    (rest, UvTransform { offset, rotation_radians: 0.0, scale }, wrap)
}
