//! The clips that `run --clips` stores: one for each scene, with its methods side by side.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::ResultsError;
use crate::folder::{CLIP_FILES, CLIPS, read_inside, read_list, replace_file, safe_stem, write_json};

const GIF_SIGNATURE: &[u8] = b"GIF89a";

/// The clip of one scene.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredClip {
    /// The scene's name.
    pub scene: String,
    /// The methods that it shows, in order.
    pub methods: Vec<String>,
    /// The adapter that drew it.
    pub drawn_by: String,
    /// How much of the scene it shows, from the start.
    pub seconds: f64,
    /// Its name in the clips folder.
    pub file: String,
    /// The file's contents.
    #[serde(skip)]
    pub gif: Vec<u8>,
}

pub(crate) fn write(folder: &Path, mut all: Vec<StoredClip>) -> Result<(), ResultsError> {
    for (index, clip) in all.iter_mut().enumerate() {
        clip.file = format!("{index}-{}.gif", safe_stem(&clip.scene));
        replace_file(&folder.join(CLIP_FILES).join(&clip.file), &clip.gif)?;
    }
    write_json(&folder.join(CLIPS), &all)
}

/// What is damaged or has gone is left out with a warning.
pub(crate) fn read(folder: &Path, warnings: &mut Vec<String>) -> Vec<StoredClip> {
    let mut all: Vec<StoredClip> = read_list(folder, CLIPS, "clips", warnings);
    all.retain_mut(|clip| {
        clip.gif = read_inside(&folder.join(CLIP_FILES), &clip.file);
        let is_gif = clip.gif.starts_with(GIF_SIGNATURE);
        if !is_gif {
            warnings.push(format!("The clip {CLIP_FILES}/{} is missing or is not a GIF file.", clip.file));
        }
        is_gif
    });
    all
}
