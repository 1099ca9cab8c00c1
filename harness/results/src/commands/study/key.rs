//! What only the person who runs a study may see.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FORMAT, read_json};
use crate::ResultsError;
use crate::format::folder::write_json;

/// One of the five questions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Which looks more real.
    Realism,
    /// Which is more like its material.
    Material,
    /// Which seems to run faster.
    Speed,
    /// Which is liked better. The main question.
    Preference,
    /// Which suits a game.
    Games,
}

impl Question {
    /// In the order that they are asked.
    pub const ALL: [Self; 5] = [Self::Realism, Self::Material, Self::Speed, Self::Preference, Self::Games];

    /// Its name in files and tables.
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

/// Says which clip of a study's page is which.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Key {
    format: u32,
    /// A random id, which the page and every answer file repeat.
    pub study: String,
    /// The clips' names, in the order that tables show them.
    pub names: [String; 2],
    /// The name of the clip that the page calls 1.
    pub clip_1: String,
    /// What breaks in the clips, if the page says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Key {
    /// Both the id and the clips' order in the page come from `random`.
    pub fn new(names: [String; 2], material: Option<String>, random: [u64; 2]) -> Self {
        let clip_1 = names[(random[1] % 2) as usize].clone();
        Self { format: FORMAT, study: format!("{:016x}", random[0]), names, clip_1, material }
    }

    /// For the page's clips 1 and 2, their places in `names`.
    pub fn page_order(&self) -> [usize; 2] {
        if self.clip_1 == self.names[0] { [0, 1] } else { [1, 0] }
    }

    /// A question as viewers read it.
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

    /// Reads and checks it.
    pub fn read(path: &Path) -> Result<Self, ResultsError> {
        let help = "pass --key the file that `study new` wrote beside the study's folder, as it was written";
        let key: Self = read_json(path, "a study's key", help)?;
        if key.names[0] == key.names[1] || !key.names.contains(&key.clip_1) {
            return Err(ResultsError::invalid(path, "the two `names` must differ, and `clip_1` must be one", help));
        }
        Ok(key)
    }

    /// Writes it where there is no file yet: answers cannot be read without their key.
    pub fn write(&self, path: &Path) -> Result<(), ResultsError> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(ResultsError::io("make the folder", folder))?;
        }
        // Of two commands that found the name free, only one gets past this.
        std::fs::File::create_new(path).map_err(ResultsError::io("create", path))?;
        write_json(path, self).inspect_err(|_| drop(std::fs::remove_file(path)))
    }
}
