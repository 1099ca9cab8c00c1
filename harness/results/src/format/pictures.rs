//! The output of a scene's untimed replay: crack patterns, looks, and stills if a renderer could draw them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::folder::write_json;
use crate::format::media::Media;
use crate::{Damage, MeasuredLooks, ResultsError};

const STILLS: Media = Media {
    list: "pictures.json",
    subfolder: "stills",
    noun: "still",
    extension: "png",
    signature: b"\x89PNG\r\n\x1a\n",
};

/// The pictures of one scene with one method.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pictures {
    /// The scene's name.
    pub scene: String,
    /// The method's name.
    pub method: String,
    /// The adapter that drew the stills.
    pub drawn_by: Option<String>,
    /// The first few objects that broke.
    pub objects: Vec<CrackedObject>,
    /// The stills, in order of time.
    pub stills: Vec<Still>,
    /// The figures that describe how the breaks look.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks: Option<MeasuredLooks>,
    /// The reason why measuring the looks failed, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_no_looks: Option<String>,
}

/// The crack pattern on one face of a box that broke. Points are in metres from the centre of its face.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CrackedObject {
    /// The object's name.
    pub name: String,
    /// The width and height of the box's face.
    pub size: [f32; 2],
    /// Each hit, in order.
    pub cracks: Vec<Crack>,
}

/// One hit on a box, and the pieces that it made, as seen on the face that was struck first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crack {
    /// The point of the hit on that face.
    pub hit: [f32; 2],
    /// The outline of each piece that the hit made. The list is empty if the hit broke nothing.
    pub cells: Vec<Vec<[f32; 2]>>,
}

/// One rendered frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Still {
    /// The number of the frame.
    pub frame: u32,
    /// The number of shots fired so far.
    pub shots_fired: u32,
    /// The number of cuts made so far.
    #[serde(default)]
    pub cuts_made: u32,
    /// The number of blasts so far.
    #[serde(default)]
    pub blasts: u32,
    /// The file's name in the stills folder.
    #[serde(default)]
    pub file: String,
    /// The picture. pictures.json leaves it out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub png: Vec<u8>,
}

pub(crate) fn write(folder: &Path, mut all: Vec<Pictures>) -> Result<(), ResultsError> {
    for (index, pictures) in all.iter_mut().enumerate() {
        for still in &mut pictures.stills {
            let stem = format!("{index}-{}-{}-frame-{}", pictures.scene, pictures.method, still.frame);
            still.file = STILLS.write_file(folder, &stem, &std::mem::take(&mut still.png))?;
        }
    }
    write_json(&folder.join(STILLS.list), &all)
}

pub(crate) fn read(folder: &Path, damage: &mut Vec<Damage>) -> Vec<Pictures> {
    let mut all: Vec<Pictures> = STILLS.read_list(folder, damage);
    for Pictures { scene, method, looks, stills, .. } in &mut all {
        if looks.take_if(|looks| !looks.are_in_range()).is_some() {
            damage.push(Damage::Looks { file: STILLS.list, scene: scene.clone(), method: method.clone() });
        }
        let whole = |still: Still| Some(Still { png: STILLS.read_file(folder, &still.file, damage)?, ..still });
        *stills = std::mem::take(stills).into_iter().filter_map(whole).collect();
    }
    all
}
