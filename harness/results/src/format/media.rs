//! Stills and clips: a JSON list, and a folder of the files that it names.
//!
//! The measurements depend on neither, so what is damaged or has gone is left out with a warning.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::format::folder::{parse_json, read_bytes, read_text, replace_file};
use crate::{Damage, ResultsError};

/// The file layout of one kind of media: stills or clips.
pub(crate) struct Media {
    pub list: &'static str,
    pub subfolder: &'static str,
    /// What one file is called in a warning.
    pub noun: &'static str,
    pub extension: &'static str,
    /// The magic bytes that every such file starts with.
    pub signature: &'static [u8],
}

impl Media {
    /// Writes one file, and returns its name. `stem` comes from a user's text, so unsafe characters are replaced.
    pub(crate) fn write_file(&self, folder: &Path, stem: &str, contents: &[u8]) -> Result<String, ResultsError> {
        let file = format!("{}.{}", stem.replace(|c: char| !c.is_ascii_alphanumeric(), "-"), self.extension);
        replace_file(&folder.join(self.subfolder).join(&file), contents).map(|()| file)
    }

    pub(crate) fn read_list<T: DeserializeOwned>(&self, folder: &Path, damage: &mut Vec<Damage>) -> Vec<T> {
        let path = folder.join(self.list);
        if !path.exists() {
            return Vec::new();
        }
        let complain = |error: &ResultsError| damage.push(Damage::MediaList { file: self.list, cause: error.cause() });
        read_text(&path).and_then(|text| parse_json(&path, &text)).inspect_err(complain).unwrap_or_default()
    }

    pub(crate) fn read_file(&self, folder: &Path, file: &str, damage: &mut Vec<Damage>) -> Option<Vec<u8>> {
        let Self { subfolder, noun, extension, signature, .. } = self;
        // Folders are passed between people, so one must not be able to name a file outside itself.
        let path = folder.join(subfolder).join(Path::new(file).file_name().unwrap_or_default());
        let contents = read_bytes(&path).ok().filter(|contents| contents.starts_with(signature));
        if contents.is_none() {
            damage.push(Damage::MediaFile { noun, path: format!("{subfolder}/{file}"), extension });
        }
        contents
    }
}
