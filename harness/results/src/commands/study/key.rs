//! A study's key, which says which clip is which and must be kept from the participants.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FORMAT, read_json};
use crate::ResultsError;
use crate::format::folder::write_json;

/// One of the five questions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Which clip looks more realistic.
    Realism,
    /// Which clip breaks more like its material.
    Material,
    /// Which clip seems to run faster.
    Speed,
    /// Which clip the participant prefers. This is the main question.
    Preference,
    /// Which clip would suit a game better.
    Games,
}

impl Question {
    /// Every question, in the order that they are asked.
    pub const ALL: [Self; 5] = [Self::Realism, Self::Material, Self::Speed, Self::Preference, Self::Games];

    /// Returns the question's name in files and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Realism => "realism",
            Self::Material => "material",
            Self::Speed => "speed",
            Self::Preference => "preference",
            Self::Games => "games",
        }
    }
}

/// The key that says which clip of a study's page is which.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Key {
    format: u32,
    /// A random id, which the page and every answer file repeat.
    pub study: String,
    /// The clips' names, in the order that tables show them.
    pub names: [String; 2],
    /// The name of the clip that the page calls 1.
    pub clip_1: String,
    /// The material that breaks in the clips, if the page names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Key {
    /// Makes a key. `random` gives the id and the clips' order in the page.
    pub fn new(names: [String; 2], material: Option<String>, random: [u64; 2]) -> Self {
        let clip_1 = names[(random[1] % 2) as usize].clone();
        Self { format: FORMAT, study: format!("{:016x}", random[0]), names, clip_1, material }
    }

    /// Returns the indices in `names` of the page's clips 1 and 2.
    pub fn page_order(&self) -> [usize; 2] {
        if self.clip_1 == self.names[0] { [0, 1] } else { [1, 0] }
    }

    /// Returns a question as participants read it.
    pub fn wording(&self, question: Question) -> String {
        match (question, &self.material) {
            (Question::Realism, _) => "Which break looks more realistic?".into(),
            (Question::Material, Some(material)) => format!("Which breaks more like real {material}?"),
            (Question::Material, None) => "Which breaks more like the material that it shows?".into(),
            (Question::Speed, _) => "Which seems to run faster, with less stutter?".into(),
            (Question::Preference, _) => "All in all, which do you prefer?".into(),
            (Question::Games, _) => "Which would suit a game better?".into(),
        }
    }

    /// Reads and validates a key.
    pub fn read(path: &Path) -> Result<Self, ResultsError> {
        let help = "pass --key the file that `study new` wrote beside the study's folder, as it was written";
        let key: Self = read_json(path, "a study's key", help)?;
        if key.names[0] == key.names[1] || !key.names.contains(&key.clip_1) {
            return Err(ResultsError::invalid(path, "the two `names` must differ, and `clip_1` must be one", help));
        }
        Ok(key)
    }

    /// Writes the key to a new file. It never overwrites one, because answers cannot be read without their key.
    pub fn write(&self, path: &Path) -> Result<(), ResultsError> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(ResultsError::io("make the folder", folder))?;
        }
        // Creating the file fails if it exists, so only one of two racing commands gets past this.
        std::fs::File::create_new(path).map_err(ResultsError::io("create", path))?;
        write_json(path, self).inspect_err(|_| drop(std::fs::remove_file(path)))
    }
}
