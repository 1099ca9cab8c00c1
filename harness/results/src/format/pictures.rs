//! What the untimed replay of a scene saw: crack patterns, looks, and stills where something could draw.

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
    /// How its breaks look, in numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks: Option<MeasuredLooks>,
    /// Why there are no looks, if they were tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_no_looks: Option<String>,
}

/// How one pane broke. Points are in metres from the centre of its face.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CrackedObject {
    /// The object's name.
    pub name: String,
    /// Its width and height.
    pub size: [f32; 2],
    /// Each hit, in order.
    pub cracks: Vec<Crack>,
}

/// One hit on a pane.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crack {
    /// Where the ball struck.
    pub hit: [f32; 2],
    /// The outline of each piece that it made; none if it only pushed.
    pub cells: Vec<Vec<[f32; 2]>>,
}

/// One rendered frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Still {
    /// The frame that it shows.
    pub frame: u32,
    /// How many shots had been fired.
    pub shots_fired: u32,
    /// How many cuts had been made.
    #[serde(default)]
    pub cuts_made: u32,
    /// How many blasts had gone off.
    #[serde(default)]
    pub blasts: u32,
    /// Its name in the stills folder.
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
