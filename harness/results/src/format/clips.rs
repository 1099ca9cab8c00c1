//! The clips that `run --clips` stores: one for each scene, with its methods side by side.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::folder::write_json;
use crate::format::media::Media;
use crate::{Damage, ResultsError};

const CLIPS: Media =
    Media { list: "clips.json", subfolder: "clips", noun: "clip", extension: "gif", signature: b"GIF89a" };

/// The clip of one scene.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredClip {
    /// The scene's name.
    pub scene: String,
    /// The methods that the clip shows, in order.
    pub methods: Vec<String>,
    /// The adapter that drew the clip.
    pub drawn_by: String,
    /// The length of scene time that the clip shows, from the start.
    pub seconds: f64,
    /// The file's name in the clips folder.
    pub file: String,
    /// The file's contents.
    #[serde(skip)]
    pub gif: Vec<u8>,
}

pub(crate) fn write(folder: &Path, mut all: Vec<StoredClip>) -> Result<(), ResultsError> {
    for (index, clip) in all.iter_mut().enumerate() {
        clip.file = CLIPS.write_file(folder, &format!("{index}-{}", clip.scene), &clip.gif)?;
    }
    write_json(&folder.join(CLIPS.list), &all)
}

pub(crate) fn read(folder: &Path, damage: &mut Vec<Damage>) -> Vec<StoredClip> {
    let listed: Vec<StoredClip> = CLIPS.read_list(folder, damage);
    let whole = |clip: StoredClip| Some(StoredClip { gif: CLIPS.read_file(folder, &clip.file, damage)?, ..clip });
    listed.into_iter().filter_map(whole).collect()
}
