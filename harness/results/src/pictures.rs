//! What the untimed replay of a scene saw: crack patterns, and stills where something could draw.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::ResultsError;
use crate::folder::{PICTURES, STILLS, parse_json, read_bytes, read_text, replace_file, write_json};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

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
    /// Its name in the stills folder.
    #[serde(default)]
    pub file: String,
    /// The picture. pictures.json leaves it out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub png: Vec<u8>,
}

pub(crate) fn write(folder: &Path, mut all: Vec<Pictures>) -> Result<(), ResultsError> {
    for (index, pictures) in all.iter_mut().enumerate() {
        let names =
            format!("{}-{}", pictures.scene, pictures.method).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        for still in &mut pictures.stills {
            still.file = format!("{index}-{names}-frame-{}.png", still.frame);
            replace_file(&folder.join(STILLS).join(&still.file), &std::mem::take(&mut still.png))?;
        }
    }
    write_json(&folder.join(PICTURES), &all)
}

/// What is damaged or has gone is left out with a warning: the measurements do not depend on it.
pub(crate) fn read(folder: &Path, warnings: &mut Vec<String>) -> Vec<Pictures> {
    let path = folder.join(PICTURES);
    if !path.exists() {
        return Vec::new();
    }
    let parsed = read_text(&path).and_then(|text| parse_json(&path, &text));
    let complain = |error: &ResultsError| {
        warnings.push(format!("There are no pictures: {PICTURES} is damaged ({}).", error.cause()))
    };
    let mut all: Vec<Pictures> = parsed.inspect_err(complain).unwrap_or_default();
    for pictures in &mut all {
        pictures.stills.retain_mut(|still| {
            // Folders are passed between people, so one must not be able to name a file outside itself.
            let name = Path::new(&still.file).file_name().unwrap_or_default();
            still.png = read_bytes(&folder.join(STILLS).join(name)).unwrap_or_default();
            let is_png = still.png.starts_with(PNG_SIGNATURE);
            if !is_png {
                warnings.push(format!("The still {STILLS}/{} is missing or is not a PNG file.", still.file));
            }
            is_png
        });
    }
    all
}
